import { dig, entriesOf, isTable, spell, SPREAD, tableOf } from '@jidoka/syntax/settings'
import { globs } from './selector.js'
import type { Flag } from '../programs/program.js'
import { floor, opaque, type Setting, type Settings, settingsNamed } from './setting.js'
import type { Block } from './tool.js'

const METRICS = 'lines statements functions branches'

/** Coverage floors, under the same names for every tool. */
export function floors(thresholds: unknown): Settings {
  const isFull = isTable(thresholds) && thresholds['100'] === true
  const byMetric = settingsNamed(METRICS, (metric) => threshold(isFull ? 100 : dig(thresholds, metric)))
  return Object.fromEntries(
    Object.entries(byMetric).map(([metric, setting]) => [`the coverage floor on ${metric}`, setting]),
  )
}

/** The flag that switches coverage on. A floor in a config holds only while coverage is measured. */
export const MEASURES: Flag = {
  takes: 'nothing',
  settings: (values) => ({
    'coverage.enabled': {
      value: values.length === 0 ? undefined : values.at(-1) !== 'false',
      compare(before, after, around) {
        const hasFloor = [...around.after].some(
          ([name, { value }]) => /^the coverage floor|^fail_under$/.test(name) && value,
        )
        return before === true && after !== true && hasFloor ? { kind: 'unmeasured' } : undefined
      },
    },
  }),
}

/** A negative threshold is the most that may be left uncovered. */
function threshold(value: unknown): Setting {
  const setting = floor(value)
  const compare: Setting['compare'] = (before, after, around) =>
    Number(before) < 0 && after === undefined
      ? { kind: 'unset', from: spell(before) }
      : setting.compare(before, after, around)
  return { value, compare }
}

/** General floors, and those for the files that a glob names. */
export function floorBlocks(folder: string, general: unknown, byGlob: unknown): Block[] {
  const scoped = entriesOf(byGlob).filter(([glob, value]) => glob !== 'global' && isTable(value))
  const settings = { ...floors(general), 'the rest of the thresholds': opaque(tableOf(general)[SPREAD]) }
  return [{ settings }, ...scoped.map(([glob, value]) => ({ files: globs(folder, glob), settings: floors(value) }))]
}
