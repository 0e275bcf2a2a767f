import { TestRepo } from '@jidoka/testkit'
import { remark } from 'remark'
import { expect, it } from 'vitest'
import budget from '../src/index.js'
import recommended from '../src/remark.js'

it.each(budget.rules)('runs $id through remark, as check --all does', async ({ id, example }) => {
  const repo = new TestRepo({ ...example.base, ...example.failing })
  const [{ file, message, fix, severity }] = repo
    .check(budget, { all: true })
    .findings.filter(({ rule }) => rule === id)
  const { messages } = await remark()
    .use(recommended)
    .process({ cwd: repo.top, path: file, value: repo.read(file) })
  expect(messages.filter(({ ruleId }) => ruleId === id)).toMatchObject([
    { reason: `${message} ${fix}`, fatal: severity === 'error' },
  ])
})
