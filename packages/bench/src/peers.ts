import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Contender } from './measure.js'

const HOME = join(tmpdir(), 'jidoka-bench-peers')
const PACKAGES = [
  'dependency-cruiser@17',
  'typescript@6',
  'remark-cli@12',
  'remark-validate-links@13',
  'markdownlint-cli2@0.18',
  'fallow@3',
]

/** Installs the peers outside the project, and returns how each checks `cwd`. */
export function peersOn(cwd: string, against: string): Contender[] {
  mkdirSync(HOME, { recursive: true })
  writeFileSync(join(HOME, 'package.json'), '{ "private": true }\n')
  execFileSync('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', '--prefix', HOME, ...PACKAGES], {
    stdio: ['ignore', 'ignore', 'inherit'],
  })
  const cruiserConfig = join(HOME, 'cruiser.json')
  const noCycles = { name: 'no-cycles', severity: 'warn', from: {}, to: { circular: true } }
  writeFileSync(
    cruiserConfig,
    JSON.stringify({ forbidden: [noCycles], options: { doNotFollow: { path: 'node_modules' } } }),
  )

  const installed = (path: string): string => join(HOME, 'node_modules', path)
  const linkChecker = `${installed('remark-validate-links/index.js')}=repository:false`
  const commands: Record<string, Contender['command']> = {
    'dependency-cruiser': [installed('.bin/depcruise'), '--config', cruiserConfig, '.'],
    'remark-validate-links': [
      installed('.bin/remark'),
      '.',
      '--no-config',
      '--quiet',
      '--no-stdout',
      '--use',
      linkChecker,
    ],
    'markdownlint-cli2': [installed('.bin/markdownlint-cli2'), '**/*.md'],
    fallow: [installed('.bin/fallow'), 'dead-code', '--circular-deps', '--no-cache'],
  }
  return Object.entries(commands).map(([name, command]) => ({
    name,
    cwd,
    command,
    against,
    once: true,
    unprobed: name === 'fallow',
  }))
}
