import { isDeepStrictEqual } from 'node:util'
import { groupBy } from '../memo.js'
import { type Comparison, optionGroup } from '../rule/option.js'
import type { Level, Rule } from '../rule/rule.js'
import type { Change } from '../snapshot/change.js'
import { vendoredFolderOf } from '../text/kinds.js'
import { relativePath } from '../text/paths.js'
import { inWords } from '../text/quote.js'
import type { Config } from './config.js'
import type { ConfigPair } from './load.js'

/** One way in which a change's config lets more through than its base's. */
export interface Loosening {
  /** A rule's id, or a top-level key. */
  subject: string
  /** Such as "max rises from 500 to 5000". It names no file unless an option's own comparison does. */
  how: string
  /** The files that it frees; empty where it is not a matter of single files. */
  files: readonly string[]
}

const STRICTNESS = { off: 0, warn: 1, error: 2 }
/** Stands for files yet to be written, so that a general setting counts before any file falls under it. */
const FUTURE_FILE = '\0'

/** Compares effective settings on the files that exist, never the config's text. `only` narrows the rules. */
export function findLoosenings(
  { before, after }: Pick<ConfigPair, 'before' | 'after'>,
  change: Pick<Change, 'head' | 'pathBefore'>,
  only: (rule: Rule) => boolean = () => true,
): Loosening[] {
  if (before === after) return []
  const formerPath = (path: string): string => change.pathBefore(path) ?? path
  const comparison: Comparison = { snapshot: change.head, root: after.root, formerPath }
  const judged = change.head.files.filter((path) => before.covers(formerPath(path)))
  // A first config may describe the repository as it stands, as the one from `jidoka init` does.
  const isFirst = before.file === undefined
  const isVendored = (path: string): boolean => vendoredFolderOf(relativePath(after.root, path)) !== undefined
  const isRecorded = (rule: Rule, path: string): boolean =>
    isFirst &&
    after.levelOf(rule, path) === before.levelOf(rule, path) &&
    rule.recordsAsItStands?.(path, change.head, after.optionsOf(rule, path)) === true
  const ignored = judged.filter((path) => !after.covers(path) && !(isFirst && isVendored(path)))
  const kept = judged.filter((path) => after.covers(path))

  const dropped = before.plugins.filter(({ prefix }) => !after.plugins.some((plugin) => plugin.prefix === prefix))
  const remaining = before.plugins.filter((plugin) => !dropped.includes(plugin))
  const { locked } = after
  const unlocked = before.locked.filter((name) => !locked.includes(name))
  const loosenings = [
    ...stageLoosenings(before.reportOnlyUntil, after.reportOnlyUntil),
    ...(unlocked.length > 0
      ? [{ subject: 'locked', how: `loses ${inWords(unlocked, 'and', Infinity)}`, files: [] }]
      : []),
    ...(ignored.length > 0 ? [{ subject: 'ignore', how: 'covers more files', files: ignored }] : []),
    ...dropped.map(({ name }) => ({ subject: 'plugins', how: `loses ${name}`, files: [] })),
    ...remaining
      .flatMap(({ rules }) => rules.filter(only))
      .flatMap((rule) => ruleLoosenings(rule, before, after, kept, comparison, isRecorded)),
    ...remaining.flatMap(({ prefix, settings }) => {
      if (!settings || isDeepStrictEqual(before.settings(settings), after.settings(settings))) return []
      const ways = settings.loosenings(before.settings(settings), after.settings(settings), comparison)
      return ways.map((how) => ({ subject: prefix, how, files: [] }))
    }),
  ]
  // Where no rule's level shows it, advised reviews are still no longer required.
  const dropsStrict = loosenings.length === 0 && before.isStrict && !after.isStrict
  return dropsStrict ? [{ subject: 'extends', how: 'loses "strict"', files: [] }] : loosenings
}

export function describeLoosening({ subject, how, files }: Loosening): string {
  return `${subject} ${how}${files.length > 0 ? ` (${inWords(files, 'and', 3)})` : ''}`
}

function stageLoosenings(before: string | undefined, after: string | undefined): Loosening[] {
  if (after === undefined || after <= (before ?? '')) return []
  const how = before === undefined ? `lets findings pass until ${after}` : `is extended from ${before} to ${after}`
  return [{ subject: 'reportOnly', how, files: [] }]
}

function ruleLoosenings(
  rule: Rule,
  before: Config,
  after: Config,
  files: string[],
  comparison: Comparison,
  isRecorded: (rule: Rule, path: string) => boolean,
): Loosening[] {
  const settingIn = (
    config: Config,
    path: string,
  ): { level: Level; options: Record<string, unknown>; exact: string[] } => ({
    level: config.levelOf(rule, path),
    options: config.optionsOf(rule, path) as Record<string, unknown>,
    exact: Object.keys((rule.judgeGrowth && rule.options) ?? {}).filter((name) => config.sets(rule, path, name)),
  })
  const cases = [
    { path: FUTURE_FILE, old: settingIn(before, FUTURE_FILE), now: settingIn(after, FUTURE_FILE) },
    ...files
      .filter((path) => rule.selects?.(path) ?? true)
      .map((path) => ({ path, old: settingIn(before, comparison.formerPath(path)), now: settingIn(after, path) })),
  ]
  const freed = [...groupBy(cases, ({ old, now }) => JSON.stringify([old, now])).values()].flatMap((alike) => {
    const [{ old, now }] = alike as [(typeof cases)[number]]
    if (old.level === 'off') return []
    const lowered = STRICTNESS[now.level] < STRICTNESS[old.level] ? [`goes from ${old.level} to ${now.level}`] : []
    const ways = [
      ...lowered,
      ...old.exact
        .filter((name) => !now.exact.includes(name) && old.options[name] === now.options[name])
        .map((name) => `${name} is no longer exact`),
      ...optionGroup<object>(rule.id, rule.options ?? {}).loosenings(old.options, now.options, comparison),
    ]
    const paths = ways.length > 0 ? alike.map(({ path }) => path).filter((path) => !isRecorded(rule, path)) : []
    return ways.flatMap((how) => paths.map((path) => ({ how, path })))
  })
  return [...groupBy(freed, ({ how }) => how)].map(([how, group]) => {
    const paths = group.map(({ path }) => path)
    return { subject: rule.id, how, files: paths.includes(FUTURE_FILE) ? [] : paths }
  })
}
