import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'

const CLI = join(CHECKOUT, 'packages/cli')
const FILES = { 'a.md': '[b](b.md)\n', 'a.ts': "import './b.js'\n" }

/** What a check prints to stderr with a script loaded before it. */
function probe(repo, script, bin = join(CLI, 'bin/jidoka.js')) {
  writeFileSync(join(repo.home, 'probe.cjs'), script)
  return repo.run(process.execPath, ['--require', join(repo.home, 'probe.cjs'), bin, 'check', '--all'])
}

it('starts from the code that the build compiled', () => {
  const { stderr } = probe(
    new TestRepo(FILES),
    `const vm = require('node:vm')
     vm.Script = class extends vm.Script {
       constructor(...args) { super(...args); console.error(this.cachedDataRejected) }
     }`,
  )
  expect(stderr).toBe('false\n')
})

const LIST_PARSERS = `process.on('exit', () => console.error(Object.keys(require.cache).filter((file) => /(satteri|oxc-parser).*index\\.js$/.test(file)).length))`

it('loads the JavaScript of an installed parser only where that is another version than the bundled one', () => {
  const repo = new TestRepo(FILES)
  const usual = probe(repo, LIST_PARSERS)
  expect(usual).toMatchObject({ status: 1, stderr: '0\n' })

  for (const folder of ['bin', 'dist']) cpSync(join(CLI, folder), join(repo.home, 'cli', folder), { recursive: true })
  symlinkSync(join(CHECKOUT, 'node_modules'), join(repo.home, 'node_modules'), 'junction')
  const other = join(repo.home, 'cli/node_modules/oxc-parser')
  mkdirSync(other, { recursive: true })
  cpSync(join(CHECKOUT, 'node_modules/oxc-parser'), other, { recursive: true, dereference: true })
  const manifest = JSON.parse(readFileSync(join(other, 'package.json'), 'utf8'))
  writeFileSync(join(other, 'package.json'), JSON.stringify({ ...manifest, version: '0.0.1' }))
  expect(probe(repo, LIST_PARSERS, join(repo.home, 'cli/bin/jidoka.js'))).toMatchObject({
    stdout: usual.stdout,
    stderr: '1\n',
  })
})
