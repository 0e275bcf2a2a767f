import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import drift from '@jidoka/doc-drift/remark'
import { brief, TestRepo } from '@jidoka/testkit'
import { remark } from 'remark'
import { expect, it } from 'vitest'
import { plugins } from '../src/index.js'
import preset, { rules } from '../src/remark.js'

const BUDGET = { rules: { 'budget/words': ['error', { max: 8 }] } }
const SLOPPY = '# Guide\n\nThis is far more than eight words of prose.\n\n[a](gone.md)\n'

async function lint({ top }, path, processor = remark().use(preset), value = readFileSync(join(top, path))) {
  const { messages } = await processor.process({ cwd: top, path, value })
  return messages.map(({ ruleId, fatal, place, reason }) => ({
    rule: ruleId,
    severity: fatal ? 'error' : 'warning',
    file: path,
    line: place?.start.line,
    column: place?.start.column,
    message: reason,
  }))
}

it('reports what check --all does, with the fix in the message', async () => {
  const files = { 'a.md': SLOPPY, 'docs/b.md': '\ufeff[b](../a.md#guid)\r\n', 'docs/c.md': '[c](b.md)\n' }
  const repo = new TestRepo({ 'jidoka.json': BUDGET, ...files })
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
  expect(expected).toHaveLength(3)
  expect((await Promise.all(Object.keys(files).map((path) => lint(repo, path)))).flat()).toEqual(expected)
})

it('obeys <!--lint disable-->, which the CLI ignores', async () => {
  const repo = new TestRepo({ 'a.md': '[a](gone.md)\n\n<!--lint disable drift/link-->\n\n[b](lost.md)\n' })
  expect(brief(await lint(repo, 'a.md'))).toEqual(['error drift/link a.md:1'])
  expect(repo.check(plugins, { all: true }).findings).toHaveLength(2)
})

it('lets the options and severity given in remark win', async () => {
  const repo = new TestRepo({ 'jidoka.json': BUDGET, 'a.md': 'One two three.\n' })
  const withRule = (setting) => lint(repo, 'a.md', remark().use(preset).use(rules['budget/words'], setting))
  expect(brief(await withRule({ max: 2 }))).toEqual(['error budget/words a.md:1'])
  expect(brief(await withRule(['warn', { max: 2 }]))).toEqual(['warning budget/words a.md:1'])
  expect(await withRule({ mx: 2 })).toMatchObject([
    { severity: 'error', message: expect.stringContaining('Did you mean "max"?') },
  ])
})

it('judges the text that it is given, with one plugin alone', async () => {
  const repo = new TestRepo({ 'jidoka.json': BUDGET, 'a.md': '# Fine\n' })
  expect(brief(await lint(repo, 'a.md', remark().use(drift), SLOPPY))).toEqual(['error drift/link a.md:5'])
})

it('fails on a broken config', async () => {
  const repo = new TestRepo({ 'jidoka.json': '{', 'a.md': '# Fine\n' })
  expect((await lint(repo, 'a.md'))[0]).toMatchObject({
    severity: 'error',
    message: expect.stringContaining('jidoka.json'),
  })
})
