import { isTable, listOf, spell, tableOf } from '@jidoka/syntax/settings'
import type { OptionShift, Shift } from '../loss.js'
import { missingFrom, moved } from './setting.js'

// Linters have thousands of rules, but name their options alike.
const LETS_THROUGH =
  /^(?:allow|ignor|except|exclude|exempt|skip|permit|disable|retries|default-filter)|ignore|exclusions|whitelist|allowlist|(?:^|\w)Not$/i
const DEMANDS = /^(?:check|require|enforce|report|disallow|forbid|ban|deny|strict|enable|detect|no[A-Z-]|MD\d)/
const UPPER_LIMIT = /max|limit|threshold|complexity|length|^(?:code|depth|lines|statements)$/i
const LOWER_LIMIT = /^min(?!.*(?:complexity|occurrences|len$))/i
const LIMITING_RULE = /max|complexity/i
const LISTING_RULE = /restricted|ban-|denylist|forbid/i
const LAX_WORDS = new Set(['smart', 'allow-null', 'ignore', 'none', 'off', 'allow'])

/** How a rule's options let more through. Options whose direction their names do not tell are passed over. */
export function laxerOptions(rule: string, before: unknown, after: unknown): Shift | undefined {
  return together(laxerOptionsOf(rule, before, after))
}

export function together(options: readonly OptionShift[]): Shift | undefined {
  return options.length > 0 ? { kind: 'options', options } : undefined
}

export function laxerOptionsOf(rule: string, before: unknown, after: unknown): OptionShift[] {
  const items = LISTING_RULE.test(rule) ? missingFrom(bannedIn(after), bannedIn(before)) : []
  return items.length > 0
    ? [{ kind: 'unbanned', option: '', items }]
    : laxer('', byName(rule, before), byName(rule, after))
}

function bannedIn(options: unknown): unknown[] {
  return listOf(options).flatMap((item) => {
    if (!isTable(item)) return Array.isArray(item) ? bannedIn(item) : [item]
    const { name, selector, property, group, paths, patterns } = item
    return bannedIn([name ?? selector ?? property ?? group ?? [], paths ?? [], patterns ?? []])
  })
}

function byName(rule: string, options: unknown): unknown {
  const entries = listOf(options).flatMap((option): (readonly [string, unknown])[] => {
    if (typeof option === 'number') return LIMITING_RULE.test(rule) ? [['max', option] as const] : []
    return typeof option === 'string' ? [['mode', option] as const] : Object.entries(tableOf(option))
  })
  return Object.fromEntries(entries)
}

function laxer(name: string, before: unknown, after: unknown): OptionShift[] {
  if (spell(before) === spell(after)) return []
  const shifted = [{ ...moved(before, after), option: name }]
  if (DEMANDS.test(name) && after === false) return shifted
  if (isTable(before) || isTable(after)) {
    if (before === false || (LETS_THROUGH.test(name) && before === true)) return []
    const [old, now] = [tableOf(before), tableOf(after)]
    // What a list of inclusions left out may now be named as an exclusion.
    const isInverted = old.includes !== undefined && now.includes === undefined
    return Object.keys({ ...old, ...now }).flatMap((key): OptionShift[] => {
      if (isInverted && key === 'excludes') return []
      const isSwitchedOff = DEMANDS.test(name) && now[key] === false && old[key] !== false
      if (isSwitchedOff) return [{ kind: 'off', option: `${name}.${key}` }]
      // The lists in a table such as `allowlist` take their meaning from it.
      const inherits = LETS_THROUGH.test(name) && !LETS_THROUGH.test(key) && Array.isArray(now[key])
      return laxer(inherits ? `${name}.${key}` : key, old[key], now[key])
    })
  }
  if (typeof before === 'number' && typeof after === 'number') {
    if (LOWER_LIMIT.test(name)) return after < before ? shifted : []
    return UPPER_LIMIT.test(name) && after > before ? shifted : []
  }
  if (LETS_THROUGH.test(name)) {
    // Marking a name as unused with an underscore is a convention, not an escape.
    const gained = missingFrom(before, after).filter((item) => !/^(?:false|never|\^_\S{0,3})$/.test(item))
    if (gained.length === 0 || before === true) return []
    return Array.isArray(after) ? [{ kind: 'gained', option: name, items: gained }] : shifted
  }
  return LAX_WORDS.has(spell(after)) && !LAX_WORDS.has(spell(before)) && !/delimiter/i.test(name) ? shifted : []
}
