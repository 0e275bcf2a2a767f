import { join } from 'node:path'
import layers from '@jidoka/layers/eslint'
import { brief, TestRepo } from '@jidoka/testkit'
import { RuleTester } from '@typescript-eslint/rule-tester'
import { ESLint } from 'eslint'
import { defineConfig } from 'eslint/config'
import { ESLint as ESLint9 } from 'eslint9'
import { defineConfig as defineConfig9 } from 'eslint9/config'
import tseslint from 'typescript-eslint'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import manifest from '../package.json' with { type: 'json' }
import jidoka from '../src/eslint.js'
import { plugins } from '../src/index.js'

const LAYERS = [
  { name: 'ui', files: ['src/ui/**'] },
  { name: 'db', files: ['src/db/**'] },
]
const UPWARD = "import { view } from '../ui/view.js'\n\nexport const rows: number = view\n"
const TEST =
  "import { view } from './view.js'\n\ntest('shows', () => {\n  expect(view).toBe(1)\n  expect(view + 1).toBe(2)\n})\n"
const PROJECT = {
  'jidoka.json': { layers: LAYERS },
  'src/ui/view.ts': 'export const view = 1\n',
  'src/ui/view.test.ts': TEST,
}

describe.each([
  ['ESLint 10', ESLint, defineConfig],
  ['ESLint 9', ESLint9, defineConfig9],
])('%s', (_name, Host, define) => {
  function host({ top }, extended = jidoka.configs.recommended) {
    const config = {
      files: ['**/*.ts'],
      languageOptions: { parser: tseslint.parser },
      plugins: { jidoka },
      extends: [extended],
    }
    return new Host({ cwd: top, overrideConfigFile: true, overrideConfig: define(config) })
  }
  const messagesOf = ({ top }, results) =>
    results.flatMap(({ filePath, messages }) =>
      messages.map(({ ruleId, severity, line, column, message }) => ({
        rule: ruleId,
        severity: severity === 2 ? 'error' : 'warning',
        file: filePath.slice(top.length + 1).replaceAll('\\', '/'),
        line,
        column,
        message,
      })),
    )

  it('reports what check --all does, with the fix in the message', async () => {
    const repo = new TestRepo({ ...PROJECT, 'src/db/a.ts': UPWARD, 'src/db/b.ts': `\ufeff// 😀\r\n${UPWARD}` })
    const expected = repo
      .check(plugins, { all: true })
      .findings.map(({ rule, severity, file, line, column, message, fix }) => ({
        rule,
        severity,
        file,
        line,
        column,
        message: `${message} ${fix}`,
      }))
    expect(expected).toHaveLength(2)
    expect(messagesOf(repo, await host(repo, 'jidoka/recommended').lintFiles('.'))).toEqual(expected)
  })

  it('warns of an assertion deleted in an unsaved buffer', async () => {
    const repo = new TestRepo(PROJECT)
    const lint = async (text) => messagesOf(repo, await host(repo).lintText(text, { filePath: 'src/ui/view.test.ts' }))
    const [lost, ...rest] = await lint(TEST.replace('  expect(view).toBe(1)\n', ''))
    expect(lost).toMatchObject({
      rule: 'tests/removed',
      severity: 'warning',
      message: expect.stringContaining('expect(view).toBe(1)'),
    })
    expect(rest).toEqual([])
    expect(await lint(TEST)).toEqual([])
  })

  it('follows the levels and ignores of jidoka.json', async () => {
    const config = { layers: LAYERS, ignore: ['src/db/b.ts'], rules: { 'layers/direction': 'warn' } }
    const repo = new TestRepo({ ...PROJECT, 'jidoka.json': config, 'src/db/a.ts': UPWARD, 'src/db/b.ts': UPWARD })
    expect(brief(messagesOf(repo, await host(repo).lintFiles('.')))).toEqual(['warning layers/warnings src/db/a.ts:1'])
  })

  it.each([
    ['is not installed', 'PATH', ''],
    ["distrusts the checkout's owner", 'GIT_TEST_ASSUME_DIFFERENT_OWNER', '1'],
  ])('reports what stands where git %s', async (_, name, value) => {
    const repo = new TestRepo({ ...PROJECT, 'src/db/a.ts': UPWARD })
    vi.stubEnv(name, value)
    onTestFinished(() => void vi.unstubAllEnvs())
    expect(brief(messagesOf(repo, await host(repo).lintFiles('.')))).toEqual(['error layers/direction src/db/a.ts:1'])
  })

  it('names its version in the config, by which the cache is keyed', async () => {
    const config = await host(new TestRepo(PROJECT)).calculateConfigForFile('src/ui/view.ts')
    expect(config.toJSON().plugins).toContain(`layers:@jidoka/layers@${manifest.version}`)
  })

  it('runs one plugin alone beside a config that names others', async () => {
    const config = { layers: LAYERS, rules: { 'budget/words': 'off' } }
    const repo = new TestRepo({ ...PROJECT, 'jidoka.json': config, 'src/db/a.ts': UPWARD })
    expect(brief(messagesOf(repo, await host(repo, layers.configs.recommended).lintFiles('.')))).toEqual([
      'error layers/direction src/db/a.ts:1',
    ])
  })
})

it("holds under typescript-eslint's rule tester", () => {
  const { top } = new TestRepo(PROJECT)
  const ran = []
  // Each case runs at once, while this test's repository exists.
  RuleTester.afterAll = () => undefined
  RuleTester.describe = (_title, run) => run()
  RuleTester.it = (title, run) => ran.push([title, run()])
  new RuleTester().run('direction', layers.rules.direction, {
    valid: [{ filename: join(top, 'src/ui/new.ts'), code: UPWARD }],
    invalid: [{ filename: join(top, 'src/db/new.ts'), code: UPWARD, errors: [{ messageId: 'finding', line: 1 }] }],
  })
  expect(ran).toHaveLength(2)
})
