import { dig, entriesOf, isTable, spell, SPREAD, tableOf } from '@jidoka/syntax/settings'
import { globs } from './selector.js'
import type { Flag } from '../programs/program.js'
import { floor, onlyIf, opaque, type Setting, type Settings, settingsNamed, type Surroundings } from './setting.js'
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

/** A floor in a config holds only while coverage is measured. */
function measuring(value: boolean | undefined, stops: (before: unknown, after: unknown) => boolean): Setting {
  const hasFloor = ({ after }: Surroundings): boolean =>
    [...after].some(([name, setting]) => /^the coverage floor|^fail_under$/.test(name) && setting.value)
  return onlyIf(hasFloor, { value, compare: (old, now) => (stops(old, now) ? { kind: 'unmeasured' } : undefined) })
}

/** The flags that switch coverage on and off. */
export const MEASURES: Flag = {
  takes: 'nothing',
  settings: (values) => ({
    'coverage.enabled': measuring(
      values[0] === undefined ? undefined : values.at(-1) !== 'false',
      (old, now) => old === true && now !== true,
    ),
  }),
}
export const SKIPS_MEASURING: Flag = {
  takes: 'nothing',
  settings: (values, name) => ({ [name]: measuring(values.length > 0, (_, now) => now === true) }),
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
