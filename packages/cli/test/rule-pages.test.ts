import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { corePlugin } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { CHECKOUT } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { rulePage } from '../src/rule-page.js'

// `npm run docs` rewrites the pages.
const FOLDER = join(CHECKOUT, 'docs/rules')
const HEADER = '<!-- Generated from the rule by `npm run docs`. Do not edit. -->\n\n'
const rules = [...plugins, corePlugin].flatMap(({ rules }) => rules)
const pageOf = ({ id }) => `${id.replace('/', '-')}.md`

it.each(rules)('the page of $id is up to date', async (rule) => {
  await expect(HEADER + rulePage(rule)).toMatchFileSnapshot(join(FOLDER, pageOf(rule)))
})

it('the index lists every rule', async () => {
  const level = { error: 'error', warn: 'warning', off: 'off' }
  const rows = rules.map((rule) => `| [${rule.id}](${pageOf(rule)}) | ${level[rule.level]} | ${rule.summary} |\n`)
  const index = `${HEADER}# Rules\n\n| Rule | Default | Finds |\n|---|---|---|\n${rows.join('')}`
  await expect(index).toMatchFileSnapshot(join(FOLDER, 'README.md'))
})

it('no page outlives its rule', () => {
  const pages = ['README.md', ...rules.map(pageOf)]
  expect(readdirSync(FOLDER).filter((page) => !pages.includes(page))).toEqual([])
})
