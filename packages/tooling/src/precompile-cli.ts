// Runs the bundled CLI on a small change and saves what V8 compiled for it. That loads in a quarter of the time that
// the whole would take, and anything else is compiled at its first call.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import v8 from 'node:v8'
import { Script } from 'node:vm'

/** `more` is an assertion that the change deletes, and `link` one that it breaks: an agent is mostly met by findings. */
function filesFor(name: string, unit: string, more: string, link: string): Record<string, string> {
  const page = `# Total\n\nCall \`${name}()\` in [\`total.ts\`](${link}) for **${unit}**:\n\n- once\n\n\`\`\`ts\n${name}([])\n\`\`\`\n`
  return {
    'jidoka.json': '{ "extends": "recommended" }',
    '.gitignore': 'dist\n',
    'package.json': '{ "name": "shop", "workspaces": ["lib"], "scripts": { "test": "vitest run" } }',
    'lib/package.json': '{ "name": "@shop/lib", "exports": { ".": "./index.ts" } }',
    'lib/index.ts': 'export const round = Math.round',
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }',
    'vitest.config.ts': "export default { test: { include: ['**/*.test.ts'], setupFiles: ['./test/setup.ts'] } }",
    'test/setup.ts': `import { beforeEach, vi } from 'vitest'
      const names = new Set(['a', 'b'].map((name) => \`\${name}.ts\`))
      class Clock { now = 0; tick() { try { this.now += 1 } finally { names.clear() } } }
      vi.mock('node:fs', () => ({ ...new Clock() }))
      beforeEach(() => { for (const name of names) if (!name) throw new Error(name) })`,
    'AGENTS.md': page,
    'README.md': page,
    'README.zh.md': page,
    'README.i18n.yaml': `/total:\n  en: ${'0'.repeat(16)}\n  zh: ${'0'.repeat(16)}\n`,
    'total.ts': `import { round } from '@shop/lib'
      export interface Line { ${unit}?: number }
      /** The sum. */
      export function ${name}(lines: readonly Line[]): number {
        let sum = 0
        for (const line of lines) if (line.${unit} !== undefined) sum += line.${unit}
        return round(sum)
      }`,
    'total.test.ts': `import { describe, expect, it } from 'vitest'
      import { ${name} } from './total.js'
      describe('total', () => {
        it('is a number', async () => { expect(typeof await ${name}([])).toBe('number') })
        it('adds ${unit}', () => { const lines = [{ ${unit}: 2 }]; expect(${name}(lines)).toEqual(2) })
      })`,
    'lib/index.test.ts': `import { round } from './index.js'
      test('rounds', () => { expect([round(1.2)]).toHaveLength(1); ${more} })`,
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
for (const folder of ['lib', 'test']) mkdirSync(folder)
stage(filesFor('total', 'cents', 'expect(round(2.5)).toBe(3)', 'total.ts'), 'commit --message=Start')
stage(filesFor('sum', 'price', '', 'sum.ts'))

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
