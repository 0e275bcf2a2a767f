// A config as the pipeline uses it, so that a setting or an exclusion may move between a flag and the config.
import { type Change, isWithin, oncePer } from '@jidoka/core'
import { allOf, anyOf } from '../config/selector.js'
import type { Pair } from '../config/compare.js'
import type { Reading } from '../config/tool.js'
import { settingsUnder } from '../programs/arguments.js'
import { pipelinesOf } from './entries.js'
import { targetsOf } from './reading.js'
import type { Run } from './run.js'

const runsOf = oncePer((change: Change): Run[][] | undefined =>
  pipelinesOf(change)?.map(({ entries }) => entries.flatMap(({ runs }) => runs)),
)

/** Undefined unless the change edits the pipeline too, and that runs the tool on both sides. */
export function asRun(pair: Pair, change: Change): Pair | undefined {
  const [old = [], now = []] = (runsOf(change) ?? []).map((runs) =>
    runs.filter(
      ({ program, folder }) =>
        program?.configs?.includes(pair.tool) && isWithin(pair.folder, `${folder}/_`.replace(/^\//, '')),
    ),
  )
  if (old.length === 0 || now.length === 0) return undefined
  const { before, after } = pair
  const isPointed = old.every(({ program }) => program?.subjects) && pair.tool.activity !== 'measured for coverage'
  const scope = before.scope && isPointed ? allOf([before.scope, anyOf(old.map(targetsOf))]) : before.scope
  return { ...pair, before: { ...withFlags(before, old), scope }, after: withFlags(after, now) }
}

/** Only a flag that every run has can stand for a setting. */
function withFlags(reading: Reading, [first, ...others]: readonly Run[]): Reading {
  const shared = (first?.options ?? []).filter(({ name, value }) =>
    others.every(({ options }) => options.some((other) => other.name === name && other.value === value)),
  )
  return { ...reading, blocks: [...reading.blocks, ...shared.map((option) => ({ settings: settingsUnder(option) }))] }
}
