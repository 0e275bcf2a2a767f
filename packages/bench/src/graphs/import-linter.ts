// Times jidoka and import-linter on the same layers of one Python package.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type Contender, measure } from '../measure.js'

const [folder, home, ...layers] = process.argv.slice(2)
if (folder === undefined || home === undefined || layers.length < 2) {
  console.error(
    'Usage: npm run linter -- CHECKOUT PACKAGE_FOLDER LAYER LAYER...\nIt writes a jidoka.json into CHECKOUT.',
  )
  process.exit(2)
}

const ROUNDS = 7
const CLI = fileURLToPath(new URL('../../../cli/bin/jidoka.js', import.meta.url))
const [cwd, scratch, name] = [
  resolve(process.env.INIT_CWD ?? '.', folder),
  mkdtempSync(join(tmpdir(), 'jidoka-')),
  basename(home),
]
const contract = join(scratch, 'contract.ini')
const modules = layers.map((layer) => `\n  ${name}.${layer}`).join('')
writeFileSync(
  contract,
  `[importlinter]\nroot_package = ${name}\n[importlinter:contract:1]\nname = layers\ntype = layers\nlayers =${modules}\n`,
)
const config = { layers: layers.map((layer) => ({ name: layer, files: [`${home}/${layer}/**`] })) }
writeFileSync(join(cwd, 'jidoka.json'), JSON.stringify(config), { flag: 'wx' })
process.env.PYTHONPATH = join(cwd, dirname(home))

const ours: Contender['command'] = [process.execPath, CLI, 'check', '--all', '--rule', 'layers/direction']
const theirs: Contender['command'] = ['lint-imports', '--config', contract]
const contenders: Contender[] = [
  { name: 'jidoka, no cache', cwd, command: [...ours, '--no-cache'] },
  { name: 'jidoka, warm', cwd, command: ours },
  { name: 'import-linter, no cache', cwd, command: [...theirs, '--no-cache'], unprobed: true },
  { name: 'import-linter, warm', cwd, command: [...theirs, '--cache-dir', join(scratch, 'cache')], unprobed: true },
]
try {
  for (const one of measure(contenders, ROUNDS, scratch)) console.log(`${one.name}\t${one.seconds.toFixed(2)} s`)
} finally {
  for (const path of [scratch, join(cwd, 'jidoka.json')]) rmSync(path, { recursive: true })
}
