// Runs the bundled CLI on a small change and saves what V8 compiled for it. That loads in a quarter of the time that
// the whole would take, and anything else is compiled at its first call.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import v8 from 'node:v8'
import { Script } from 'node:vm'

function filesFor(name: string, unit: string): Record<string, string> {
  const page = `# Total\n\nCall \`${name}()\` in [\`total.ts\`](total.ts) for **${unit}**:\n\n- once\n\n\`\`\`ts\n${name}([])\n\`\`\`\n`
  return {
    'jidoka.json': '{ "extends": "recommended" }',
    'package.json': '{ "name": "shop" }',
    'tsconfig.json': '{}',
    'AGENTS.md': page,
    'README.md': page,
    'README.zh.md': page,
    'README.i18n.yaml': `/total:\n  en: ${'0'.repeat(16)}\n  zh: ${'0'.repeat(16)}\n`,
    'total.ts': `export interface Line { ${unit}?: number }
      /** The sum. */
      export function ${name}(lines: readonly Line[]): number {
        let sum = 0
        for (const line of lines) if (line.${unit} !== undefined) sum += line.${unit}
        return sum
      }`,
    'total.test.ts': `import { describe, expect, it } from 'vitest'
      import { ${name} } from './total.js'
      describe('total', () => {
        it('is a number', async () => { expect(typeof await ${name}([])).toBe('number') })
        it('adds ${unit}', () => { const lines = [{ ${unit}: 2 }]; expect(${name}(lines)).toEqual(2) })
      })`,
  }
}

/** Without git the checks refuse, and less is compiled. */
function stage(files: Record<string, string>, ...commands: string[]): void {
  for (const [name, text] of Object.entries(files)) writeFileSync(name, text)
  for (const command of ['init', 'add --all', ...commands]) spawnSync('git', command.split(' '))
}

const [filename = '', output = ''] = process.argv.slice(2)
const sample = mkdtempSync(join(tmpdir(), 'jidoka-'))
// A build may run in a git hook, whose variables name another repository.
const person = { GIT_AUTHOR_NAME: 'a', GIT_COMMITTER_NAME: 'a', EMAIL: 'a@example.com' }
process.env = { PATH: process.env.PATH, HOME: sample, GIT_CONFIG_NOSYSTEM: '1', ...person }
process.chdir(sample)
stage(filesFor('total', 'cents'), 'commit --message=Start')
stage(filesFor('sum', 'price'))

// V8 accepts compiled code only under the flags that it was saved with, and the bin loads it before the CLI sets any.
v8.setFlagsFromString = () => undefined
// The wrapper must be the one in the CLI's bin.
const script = new Script(`(function (require, module) {${readFileSync(filename, 'latin1')}\n})`, {
  filename: 'jidoka.cjs',
})
for (const args of [['check', '--staged'], ['check']]) {
  process.argv.splice(2, Infinity, ...args)
  script.runInThisContext()(createRequire(filename), {})
  // A check pauses between its steps.
  while (process.exitCode === undefined) await nextTurn()
  process.exitCode = undefined
}
writeFileSync(output, script.createCachedData())
process.chdir(tmpdir())
process.on('exit', () => rmSync(sample, { recursive: true, force: true }))
process.exitCode = 0
