import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ROOT } from './workspace.js'

// Starts a rule and its test, and registers it. The rule works as it is: it reports a marker word.

function stop(message: string): never {
  console.error(message)
  process.exit(2)
}

const [id = '', root = ROOT] = process.argv.slice(2)
const [, prefix, name] =
  /^([a-z]+)\/([a-z][a-z\d]*(?:-[a-z\d]+)*)$/.exec(id) ?? stop('Usage: npm run new-rule -- PREFIX/NAME')
const variable = `${name}-rule`.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase())
const indexOf = (folder: string): string => join(folder, 'src/index.ts')
const plugin =
  readdirSync(join(root, 'packages'))
    .map((folder) => join(root, 'packages', folder))
    .find(
      (folder) => existsSync(indexOf(folder)) && readFileSync(indexOf(folder), 'utf8').includes(`prefix: '${prefix}'`),
    ) ?? stop(`No plugin has the prefix "${prefix}".`)

const files = {
  [join(plugin, `src/rules/${name}.ts`)]: `import { defineRule } from '@jidoka/core'

export const ${variable} = defineRule({
  id: '${id}',
  level: 'warn',
  summary: 'What it finds, in one sentence.',
  why: 'Why that matters, in one sentence.',
  example: { base: {}, failing: { 'a.txt': 'SLOP\\n' }, passing: { 'a.txt': 'fine\\n' } },

  selects: (path) => path.endsWith('.txt'),
  checkFile(file, { snapshot }) {
    if (!snapshot.text(file)?.includes('SLOP')) return []
    return [{ file, key: 'SLOP', message: 'What is wrong here.', fix: 'What to do about it.' }]
  },
})
`,
  [join(plugin, `test/${name}.test.ts`)]: `import { ruleTester } from '@jidoka/core/testing'
import { it } from 'vitest'
import plugin from '../src/index.js'

const tester = ruleTester(plugin, '${id}')

it('reports what the change introduces, and no lookalike', () => {
  tester.run({
    change: { 'a.txt': 'SLOP\\n', 'b.txt': 'slope\\n' },
    findings: [{ file: 'a.txt', line: 1, severity: 'warning' }],
  })
})
`,
}

const taken = Object.keys(files).find((file) => existsSync(file))
if (taken !== undefined) stop(`${taken} exists already.`)
for (const [file, text] of Object.entries(files)) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
}
const registered = readFileSync(indexOf(plugin), 'utf8')
  .replace(/^(?=import .* from '\.\/rules\/)/m, `import { ${variable} } from './rules/${name}.js'\n`)
  .replace(/rules: \[([^\]]*\w)[,\s]*\]/, `rules: [$1, ${variable}]`)
writeFileSync(indexOf(plugin), registered)
console.log(
  `Wrote ${Object.keys(files).join(' and ')}.\nWhen the rule is done, run \`npm run format\` and \`npm run docs\`.`,
)
