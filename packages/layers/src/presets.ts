import type { Layer } from './layering/layer.js'

const DOMAINS = ['src/<domain>', 'src/{domains,features,modules}/<domain>']

function inEachDomain(name: string, mayImport: string[], hint: string, homes = DOMAINS): Layer {
  return { name, files: homes.flatMap((home) => [`${home}/${name}/**`, `${home}/${name}.*`]), mayImport, hint }
}

const PLAIN = ['config', 'types']

/** In each domain ui, runtime, service, repo, config and types. Cross-cutting code enters only through providers. */
export const domains: { layers: Layer[] } = {
  layers: [
    { name: 'app', files: ['src/app/**', 'src/{main,index,app}.*'], hint: 'The app only wires domains together.' },
    inEachDomain('ui', ['runtime', 'service', 'repo', 'providers', ...PLAIN], 'The ui shows state and sends commands.'),
    inEachDomain('runtime', ['service', 'repo', 'providers', ...PLAIN], 'The runtime starts and schedules services.'),
    inEachDomain('service', ['repo', 'providers', ...PLAIN], 'Services hold the rules of one domain.'),
    inEachDomain('repo', ['providers', ...PLAIN], 'A repo only stores and loads.'),
    inEachDomain('providers', ['shared', ...PLAIN], 'A provider adapts cross-cutting code.', ['src', ...DOMAINS]),
    inEachDomain('config', ['types'], 'Config is values and their parsing.'),
    inEachDomain('types', [], 'Types depend on nothing.'),
    {
      name: 'shared',
      files: ['src/shared/**', 'src/utils/**', 'src/lib/**'],
      hint: 'Cross-cutting code knows no domain.',
    },
  ],
}
