import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import plugin from '../src/index.js'
import { SHOP } from './support.js'

it.each([
  [SHOP, ['layers/direction', 'layers/cycle']],
  [{ 'a.ts': '' }, ['layers/cycle']],
])('offers the drill defects that fit the config, and each is blocked', (files, ids) => {
  const { head: snapshot, config } = new TestRepo(files).check(plugin)
  const defects = plugin.defects({ snapshot, root: '', settings: (settings) => config.settings(settings) })
  const blocked = defects.map(
    ({ base, change }) => new TestRepo({ ...files, ...base }).write(change).check(plugin).findings,
  )
  expect(defects.map(({ rule }) => rule.id)).toEqual(ids)
  expect(blocked).toMatchObject(ids.map((rule) => [{ rule, severity: 'error' }]))
})
