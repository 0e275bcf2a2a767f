import { TestRepo } from '@jidoka/testkit'
import { remark } from 'remark'
import { expect, it } from 'vitest'
import pairs from '../src/index.js'
import recommended from '../src/remark.js'
import { contextOf } from './helpers.js'

it.each(pairs.rules)('runs $id through remark, as check --all does', async ({ id, example }) => {
  const repo = new TestRepo(example.base).write(example.failing)
  const [{ file, message, fix, severity }] = repo.check(pairs, { all: true }).findings.filter(({ rule }) => rule === id)
  const { messages } = await remark()
    .use(recommended)
    .process({ cwd: repo.top, path: file, value: repo.read(file) })
  expect(messages.filter(({ ruleId }) => ruleId === id)).toMatchObject([
    { reason: `${message} ${fix}`, fatal: severity === 'error' },
  ])
})

it.each(['en', 'zh'])('gives the drill a defect that blocks when the default locale is %s', (defaultLocale) => {
  const config = { 'jidoka.json': { pairs: { defaultLocale } } }
  const [{ base, change }] = pairs.defects(contextOf(new TestRepo().write(config)))
  const repo = new TestRepo({ ...config, ...base })
  expect(repo.check(pairs, { all: true }).findings).toEqual([])
  expect(repo.write(change).check(pairs).findings).toMatchObject([{ rule: 'pairs/fresh', severity: 'error' }])
})
