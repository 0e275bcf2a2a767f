import { Refusal } from '../errors.js'
import type { Rule } from '../rule/rule.js'
import type { Snapshot } from '../snapshot/snapshot.js'
import { vendoredFolderOf } from '../text/kinds.js'
import { nearest } from '../text/nearest.js'
import { relativePath } from '../text/paths.js'
import { excerpt } from '../text/quote.js'
import { describeLoosening, findLoosenings, type Loosening } from './compare.js'
import { Config } from './config.js'
import { chainOf, type Source } from './sources.js'

/** A misspelt name would lock nothing. */
export function requireKnownLocks({ sources, rules, plugins }: Config): void {
  const known = [
    ...rules.map(({ id }) => id),
    ...plugins.flatMap(({ prefix, rules, settings }) =>
      [rules.length > 0 ? `${prefix}/` : [], settings ? prefix : []].flat(),
    ),
    'reportOnly',
  ]
  for (const { name, content } of sources) {
    const unknown = content.locked?.find((subject) => !known.includes(subject))
    if (unknown !== undefined)
      throw new Refusal(
        `${name} locks "${excerpt(unknown)}", which is no rule, prefix or key. Did you mean "${nearest(unknown, known, 1)}"?`,
      )
  }
}

/** Refuses a config that lets through more of what a preset locks than that preset does by itself. */
export function enforceLocks(config: Config, snapshot: Snapshot): void {
  for (const preset of config.sources.slice(0, -1).filter(({ content }) => content.locked?.length)) {
    const [breach] = breachesOf(preset, config, snapshot)
    if (breach === undefined) continue
    throw new Refusal(
      `${config.file} loosens what ${preset.name} locks: ${excerpt(describeLoosening(breach), 400)}. Take that setting out, or have the preset's owner change the preset.`,
    )
  }
}

function breachesOf(preset: Source, config: Config, head: Snapshot): Loosening[] {
  const emptied = config.sources.slice(-1).map((own) => ({ ...own, content: {} }))
  const alone = new Config(config.root, config.plugins, [...chainOf(preset, config.sources), ...emptied])
  const locked = new Set(config.lockedBy(preset))
  const others = config.sources.filter((source) => !alone.sources.includes(source)).map(({ content }) => content)
  // Every check loads the config, and comparing a rule visits every file.
  const named = new Set(
    others.flatMap(({ rules = {}, overrides = [] }) =>
      [rules, ...overrides.map((block) => block.rules)].flatMap(Object.keys),
    ),
  )
  const isContested = ({ id }: Rule): boolean => locked.has(id) && named.has(id)

  const hidden = (rule: Rule, files: readonly string[]): string[] =>
    files.filter(
      (path) =>
        (rule.selects?.(path) ?? true) &&
        alone.levelOf(rule, path) !== 'off' &&
        vendoredFolderOf(relativePath(config.root, path)) === undefined,
    )
  const lockedRules = config.rules.filter(({ id, guardsConfig }) => locked.has(id) && !guardsConfig)
  return findLoosenings({ before: alone, after: config }, { head, pathBefore: (path) => path }, isContested).flatMap(
    (loosening) => {
      if (loosening.subject !== 'ignore') return locked.has(loosening.subject) ? loosening : []
      return lockedRules
        .map((rule) => ({
          subject: 'ignore',
          how: `hides files from ${rule.id}`,
          files: hidden(rule, loosening.files),
        }))
        .filter(({ files }) => files.length > 0)
    },
  )
}
