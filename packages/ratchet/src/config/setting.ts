import { listOf, spell, Unknown, unknownsIn } from '@jidoka/syntax/settings'
import { type Shift, unsureIf } from '../loss.js'

/** All the settings that hold for the same files, on each side. */
export interface Surroundings {
  name: string
  before: ReadonlyMap<string, Setting>
  after: ReadonlyMap<string, Setting>
  /** The change brings another version of a tool, or another format of config, and with it other defaults. */
  isUpgrade?: boolean
  /** The change gives the setting one new value for some files, and another for others. */
  isIntroduced?: boolean
}

export interface Setting {
  /** Undefined where the config leaves it to the default. */
  value: unknown
  /** Called with two values that differ. */
  compare(before: unknown, after: unknown, surroundings: Surroundings): Shift | undefined
  /** How a later block's value joins an earlier one. Without it, the later one wins. */
  join?(earlier: unknown, later: unknown): unknown
}

export type Settings = Readonly<Record<string, Setting>>

export function moved(before: unknown, after: unknown): Shift {
  return { kind: 'moved', from: spell(before), to: spell(after) }
}

export function unclear(before: unknown, after: unknown): Shift {
  return { kind: 'unclear', from: spell(before), to: spell(after), doubt: 'unsure' }
}

/** A value that `strictness` puts in order, from `loosest` up. */
function scale(value: unknown, usual: unknown, strictness: (value: unknown) => number, loosest = 0): Setting {
  return {
    value,
    compare(old, now) {
      const [before, after] = [old ?? usual, now ?? usual]
      if (after instanceof Unknown)
        return !(before instanceof Unknown) && strictness(before) === loosest ? undefined : unclear(before, after)
      if (before instanceof Unknown) return strictness(after) > strictness(usual) ? undefined : unclear(before, after)
      return strictness(after) < strictness(before) ? moved(before, after) : undefined
    },
  }
}

export function isOn(value: unknown): boolean {
  return /^(?:true|yes|on|1)$/i.test(spell(value))
}

/** A switch that checks more when it is on. */
export function strictWhenOn(value: unknown, usual = false): Setting {
  return scale(value, usual, (state) => Number(isOn(state)))
}

/** A switch that checks less when it is on. */
export function looseWhenOn(value: unknown, usual = false): Setting {
  return scale(value, usual, (state) => -Number(isOn(state)), -1)
}

/** A number that must be reached. */
export function floor(value: unknown, usual = 0): Setting {
  return scale(value, usual, (amount) => Number.parseFloat(spell(amount)))
}

/** A number that must not be passed. */
export function ceiling(value: unknown, usual = 0): Setting {
  return scale(value, usual, (amount) => -Number.parseFloat(spell(amount)), -Infinity)
}

/** One of some words, given from the loosest to the strictest. */
export function ranked(value: unknown, order: readonly string[], usual: string): Setting {
  return scale(value, usual, (word) => (order.includes(spell(word)) ? order.indexOf(spell(word)) : Number.NaN))
}

export function missingFrom(list: unknown, items: unknown): string[] {
  const present = new Set(listOf(list).map(spell))
  return [...new Set(listOf(items).map(spell))].filter((item) => !present.has(item))
}

/** A list of what is let through. */
export function allowed(value: unknown): Setting {
  return {
    value,
    compare(before, after) {
      const gained = missingFrom(before, after)
      const doubt = unsureIf(missingFrom(unknownsIn(before), unknownsIn(after)).length >= gained.length)
      return gained.length > 0 ? { kind: 'gained', items: gained, doubt } : undefined
    },
  }
}

/** A list of what is demanded. */
export function required(value: unknown): Setting {
  return {
    value,
    compare(before, after) {
      const lost = missingFrom(after, before)
      const doubt = unsureIf(missingFrom(unknownsIn(before), unknownsIn(after)).length > 0)
      return lost.length > 0 ? { kind: 'lost', items: lost, doubt } : undefined
    },
  }
}

/** A setting that counts only in some surroundings. */
export function onlyIf(counts: (around: Surroundings) => boolean, setting: Setting): Setting {
  return { ...setting, compare: (old, now, around) => (counts(around) ? setting.compare(old, now, around) : undefined) }
}

/** One finding on `strict` says it for all the flags that it implies. */
export const impliedByStrict = (value: unknown): Setting =>
  onlyIf(
    ({ before, after }) => !isOn(before.get('strict')?.value) || isOn(after.get('strict')?.value),
    strictWhenOn(value),
  )

/** Makes the lists of successive blocks add up. */
export function cumulative(setting: Setting): Setting {
  return { ...setting, join: (earlier, later) => [...new Set([...listOf(earlier), ...listOf(later)])] }
}

/** The same kind of setting for each of some names, which are separated by white space. */
export function settingsNamed(names: string, make: (name: string) => Setting): Settings {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, make(name)]))
}

/** The settings of successive blocks, as they add up. */
export function effective(blocks: readonly Settings[]): Map<string, Setting> {
  const settings = new Map<string, Setting>()
  for (const [name, setting] of blocks.flatMap((block) => Object.entries(block))) {
    const earlier = settings.get(name)
    if (earlier && setting.value === undefined) continue
    const value = earlier && setting.join ? setting.join(earlier.value, setting.value) : setting.value
    settings.set(name, { ...setting, value })
  }
  return settings
}

/** How one setting lets more through than before, whether a config or a flag gave it. */
export function shiftOf(around: Surroundings, order?: Setting): Shift | undefined {
  const [old, now] = [around.before.get(around.name), around.after.get(around.name)]
  return spell(old?.value) === spell(now?.value)
    ? undefined
    : (order ?? now ?? old)?.compare(old?.value, now?.value, around)
}

/** A part of a config that cannot be evaluated, and may hold anything. */
export function opaque(value: unknown): Setting {
  const parts = listOf(value).filter((part) => part instanceof Unknown)
  return { value: parts.length > 0 ? parts : undefined, compare: unclear }
}
