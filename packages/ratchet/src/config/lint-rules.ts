import { dig, entriesOf, isTable, listOf, spell, SPREAD, stringsOf, tableOf, Unknown } from '@jidoka/syntax/settings'
import { minorIf, type Shift, unsureIf } from '../loss.js'
import { laxerOptions } from './options.js'
import { cumulative, moved, type Setting, type Settings, type Surroundings, unclear } from './setting.js'

const LEVELS = ['off', 'warn', 'error']
const LEVEL_OF = new Map([
  ...['0', 'off', 'allow', 'false', 'ignore', 'info'].map((word) => [word, 0] as const),
  ...['1', 'warn', 'on'].map((word) => [word, 1] as const),
  ...['2', 'error', 'deny', 'forbid', 'true'].map((word) => [word, 2] as const),
])
const PRESETS = 'the list of presets'

/** The rules of the common presets that are most often lowered. A preset is installed, so its content cannot be read. */
const USUALLY_ERRORS = new Set(
  `no-unused-vars no-undef no-empty no-explicit-any ban-ts-comment ban-types no-empty-object-type no-require-imports
  no-var-requires no-namespace no-this-alias no-unused-expressions no-useless-escape no-case-declarations no-var
  no-prototype-builtins no-constant-condition no-fallthrough no-redeclare no-unreachable no-debugger prefer-const
  no-floating-promises no-misused-promises no-unsafe-assignment no-unsafe-member-access no-unsafe-call no-unsafe-return
  no-unsafe-argument require-await await-thenable unbound-method restrict-template-expressions rules-of-hooks
  noExplicitAny noUnusedVariables noDoubleEquals`.split(/\s+/),
)

type Given = { level: number | Unknown; options?: unknown[] } | undefined

/** A lint rule, written as a level, as `[level, ...options]` or as `{ level, options }`. */
export function lintRule(written: unknown): Setting {
  const [word, ...options] = isTable(written) ? [written.level, ...listOf(written.options)] : listOf(written)
  const level = word instanceof Unknown ? word : (LEVEL_OF.get(spell(word)) ?? 2)
  return {
    value: { level, ...(options.length > 0 && { options }) },
    join: (earlier, later) => ({ ...tableOf(earlier), ...tableOf(later) }),
    compare: (before, after, around) => compareRule(before as Given, after as Given, around),
  }
}

/** A table of rules. Rules that are spread in from an installed package count as a preset. */
export function lintRules(table: unknown, installed: readonly unknown[] = []): Settings {
  const spread = table instanceof Unknown ? [table] : listOf(tableOf(table)[SPREAD])
  return {
    ...Object.fromEntries(entriesOf(table).map(([name, written]) => [name, lintRule(written)])),
    ...presets([...installed, ...spread]),
  }
}

export function presets(sources: readonly unknown[]): Settings {
  const names = sources.map((source) => (source instanceof Unknown ? source.name : spell(source)))
  const value = names.filter((name) => !/prettier|ignore|disable|globals|flat\.?compat$/i.test(name))
  return { [PRESETS]: cumulative({ value, compare: comparePresets }) }
}

function presetsIn(settings: Surroundings['before']): string[] {
  return stringsOf(settings.get(PRESETS)?.value)
}

function compareRule(before: Given, after: Given, around: Surroundings): Shift | undefined {
  const [old, now] = [before?.level, after?.level]
  if (now instanceof Unknown) return old === 0 ? undefined : unclear(typeof old === 'number' ? LEVELS[old] : old, now)
  if (old instanceof Unknown) return now === 2 ? undefined : unclear(old, LEVELS[now ?? 0])
  const [had, has] = [presetsIn(around.before), presetsIn(around.after)]
  const gainsPreset = has.some((name) => !had.some((other) => covers(other, name)))
  const isUsual = USUALLY_ERRORS.has(lastPart(around.name))
  if (old === 0 || hasSuccessor(around, old ?? 1)) return undefined

  if (old === undefined) {
    if (had.length === 0 || (around.isIntroduced && !isUsual)) return undefined
    const doubt = unsureIf(gainsPreset || around.isUpgrade)
    if (now === 0) return isFromNewPlugin(around.name, had, has) ? undefined : { kind: 'off', doubt }
    if (now === 1 && isUsual) return { ...moved("its preset's error", 'warn'), doubt }
    if (!isUsual) return undefined
  } else if (now === undefined) {
    if (isUsual && has.length > 0) return undefined
    const doubt =
      minorIf(old === 1 && has.length > 0) ?? unsureIf(gainsPreset || around.isUpgrade || swapsPlugin(around))
    return { kind: 'unset', from: spell(LEVELS[old]), doubt }
  } else if (now < old) return moved(LEVELS[old], LEVELS[now])
  return laxerOptions(around.name, before?.options, after?.options)
}

function lastPart(rule: string): string {
  return rule.slice(rule.lastIndexOf('/') + 1)
}

/** A plugin's version of the rule takes over, as `@typescript-eslint/no-shadow` does from `no-shadow`. */
function hasSuccessor({ name, before, after }: Surroundings, level: number): boolean {
  return [...after].some(([other, { value }]) => {
    if (other === name || lastPart(other) !== lastPart(name)) return false
    const [old, now] = [Number(dig(before.get(other)?.value, 'level') ?? 0), Number(dig(value, 'level'))]
    return now >= level && (old < now || !name.includes('/'))
  })
}

/** The rule's plugin goes, and one comes that may do its work under other names. */
function swapsPlugin({ name, before, after }: Surroundings): boolean {
  const pluginOf = (rule: string): string => rule.slice(0, rule.lastIndexOf('/') + 1)
  const [had = [], has = []] = [before, after].map((settings) => [...settings.keys()].map(pluginOf))
  return !has.includes(pluginOf(name)) && has.some((plugin) => !had.includes(plugin))
}

function isFromNewPlugin(rule: string, had: readonly string[], has: readonly string[]): boolean {
  const plugin = sourceOf(rule.slice(0, Math.max(0, rule.lastIndexOf('/'))))
  const supplies = (preset: string): boolean => sourceOf(preset) === plugin
  return has.some(supplies) && !had.some(supplies)
}

const FILLER =
  /^(?:eslint|js|plugin|configs?|flat|rules|default|extends|recommended|strict|all|base|type|checked|requiring|checking|latest)$/

const wordsIn = (preset: string): string[] =>
  (preset.match(/[A-Z]?[a-z]+|[A-Z]/g) ?? []).map((word) => word.toLowerCase())

/** The same for every spelling and strength of a preset. */
function sourceOf(preset: string): string {
  return [...new Set(wordsIn(preset).filter((word) => !FILLER.test(word)))].join(' ')
}

function covers(preset: string, other: string): boolean {
  const strength = (name: string): number => 1 + ['strict', 'all'].findLastIndex((word) => wordsIn(name).includes(word))
  const isTyped = (name: string): boolean => wordsIn(name).some((word) => word === 'type' || word === 'all')
  return (
    sourceOf(preset) === sourceOf(other) && strength(preset) >= strength(other) && (isTyped(preset) || !isTyped(other))
  )
}

function comparePresets(before: unknown, after: unknown, { isUpgrade }: Surroundings): Shift | undefined {
  const [had, has] = [stringsOf(before), stringsOf(after)]
  const lost = [...new Set(had.filter((name) => !has.some((other) => covers(other, name))))]
  const isReplaced = has.some((name) => !had.some((other) => sourceOf(other) === sourceOf(name)))
  return lost.length > 0 ? { kind: 'lost', items: lost, doubt: unsureIf(isReplaced || isUpgrade) } : undefined
}
