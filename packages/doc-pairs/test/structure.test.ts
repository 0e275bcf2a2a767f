import { rewrite } from '@jidoka/core/engine'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { confirmed, findings, reset } from './helpers.js'

const OTHER = { 'b.md': '# B\n\n## Use\n', 'b.zh.md': '# 乙\n\n## 用法\n', 'b.i18n.yaml': '' }
function compare(en, zh) {
  const files = { ...OTHER, 'a.md': `# A\n\n${en}\n`, 'a.zh.md': `# 甲\n\n${zh}\n`, 'a.i18n.yaml': '' }
  return findings(new TestRepo().write(files), 'structure', { all: true })
}

it.each([
  ['error', '## B', '### 乙', 'the heading "### 乙", where a.md:3'],
  ['error', '```sh\nrun a\n```', '```sh\nrun b\n```', '"run b" where that at a.md:3 has "run a"'],
  ['error', 'Text', '```\nrun\n```', 'the code block "run", which the section at a.md:1 lacks'],
  ['error', '|a|\n|-|\n|b|', '|a|\n|-|', 'a table of 0 rows and 1 column, where a.md:3'],
  ['error', '- a\n- b', '1. a\n2. b', 'a list of 2 numbered items, where a.md:3 has a list of 2 bullets'],
  ['error', '[a][x]\n\n[x]: https://example.com/1', '[a](https://example.com/2)', 'example.com/2, where a.md:3'],
  ['error', '[a](b.md#use)', '[a](b.zh.md#other)', 'b.zh.md#other, where a.md:3'],
  ['warning', '`openDoor()`', '`openGate()`', '`openGate()`, where a.md:3 has `openDoor()`'],
  ['warning', '`SettingsStore`', '`Settings`', '`Settings`, where a.md:3 has `SettingsStore`'],
  ['warning', 'Wait 30 s.', '等 60 秒。', 'the number 60, where a.md:3 has the number 30'],
  ['warning', '![a](a.png)', '![a](b.png)', 'the image b.png, where a.md:3'],
  ['warning', '[b](b.md)', '[b](b.md)', 'b.md here leads out of this language'],
])('gives an %s for %j and %j', (severity, en, zh, says) => {
  expect(compare(en, zh)).toMatchObject([
    { severity, file: 'a.zh.md', line: 3, message: expect.stringContaining(says) },
  ])
})

it('allows what a translation may change', () => {
  const pairs = [
    ['English | [中文](a.zh.md)', ''],
    ['[b](b.md#use), [x](x.ts), [top](#a)', '[顶](#甲)、[x](./x.ts)、[b](b.zh.md#用法)'],
    ['[m](https://example.com/en-US/docs) ![s](s.png)', '[m](https://example.com/zh-CN/docs) ![s](s.zh.png)'],
    ['!!! note "Mind"\n\n    Save first.', '!!! note "注意"\n\n    先保存。'],
    ['Press `Save` or `Open file`.', '按 `保存` 或 `打开文件`。'],
    ['Three of 1,500, or forty.', '1500 中的 3 个，或 40 个。'],
    ['## B\n\nAbout 20,000.', '## 乙\n\n约 2 万。'],
  ]
  expect(compare(...[0, 1].map((side) => pairs.map((pair) => pair[side]).join('\n\n')))).toEqual([])
})

it('copies a code block that changed on one side, keeping the margins of the other', () => {
  const [en, zh] = ['- Run:\n\n  ```sh\n  make\n  ```\n', '-   运行：\n\n    ```sh\n    make\n    ```\n']
  const repo = confirmed({ 'a.md': en, 'a.zh.md': zh })
  const fixed = (path) => rewrite(Buffer.from(repo.read(path)), findings(repo, 'structure')[0].problem.edits).toString()
  repo.write({ 'a.md': en.replace('make', 'make a\n\n    b') })
  expect(fixed('a.zh.md')).toBe(zh.replace('make', 'make a\n\n      b'))
  reset(repo).write({ 'a.zh.md': zh.replace('make', 'just') })
  expect(fixed('a.md')).toBe(en.replace('make', 'just'))
  repo.write({ 'a.md': en.replace('make', 'ninja') })
  expect(findings(repo, 'structure').map(({ problem }) => problem.edits)).toEqual([undefined])
})
