import { type Option, optionGroup } from '../rule/option.js'
import type { Plugin } from '../rule/plugin.js'
import type { Level, Rule } from '../rule/rule.js'
import { globMatcher } from '../text/globs.js'
import { isRecord } from '../text/jsonc.js'
import { isWithin } from '../text/paths.js'
import type { RuleEntries } from './schema.js'
import type { Source } from './sources.js'

interface Block {
  covers(path: string): boolean
  rules: RuleEntries
}

/** A config with its presets and parents merged. */
export class Config {
  readonly rules: readonly Rule[]
  readonly #blocks: Block[]
  readonly #defaults = new Map<Rule, { covers(path: string): boolean; options: object }[]>()
  readonly #isIgnored: (path: string) => boolean
  readonly #settings = new Map<Option<unknown>, unknown>()

  constructor(
    /** The project's folder in the repository. */
    readonly root: string,
    readonly plugins: readonly Plugin[],
    /** Weakest first; empty where there is no config file. */
    readonly sources: readonly Source[] = [],
  ) {
    this.rules = plugins.flatMap(({ rules }) => rules)
    this.#isIgnored = globMatcher(
      sources.flatMap(({ content }) => content.ignore ?? []),
      root,
    )
    const everywhere = (): boolean => true
    const allErrors = Object.fromEntries(this.rules.map(({ id }) => [id, 'error' as const]))
    this.#blocks = [
      ...sources.map(({ preset, content }) => ({
        covers: everywhere,
        rules: preset === 'strict' ? allErrors : (content.rules ?? {}),
      })),
      ...sources
        .flatMap(({ content }) => content.overrides ?? [])
        .map(({ files, rules }) => ({ covers: globMatcher(files, root), rules })),
    ]
  }

  /** The path of the project's own config file, if there is one. */
  get file(): string | undefined {
    return this.sources.at(-1)?.path
  }

  /** Under `strict`, an advised review is required too. */
  get isStrict(): boolean {
    return this.sources.findLast(({ preset }) => preset !== undefined)?.preset === 'strict'
  }

  /** The last day of the report-only stage, as YYYY-MM-DD. It may be past. */
  get reportOnlyUntil(): string | undefined {
    return this.sources.findLast(({ content }) => content.reportOnly)?.content.reportOnly?.until
  }

  /** The rules and top-level keys that one of its presets locks. */
  get locked(): string[] {
    return [...new Set(this.sources.flatMap((source) => this.lockedBy(source)))]
  }

  /** With each prefix, such as `tests/`, spelt out as its rules. */
  lockedBy({ content }: Source): string[] {
    const ids = this.rules.map(({ id }) => id)
    return (content.locked ?? []).flatMap((name) =>
      name.endsWith('/') ? ids.filter((id) => id.startsWith(name)) : name,
    )
  }

  /** Whether a file is in the project and not ignored. */
  covers(path: string): boolean {
    return isWithin(this.root, path) && !this.#isIgnored(path)
  }

  /** Whether the rule is on for any file at all. */
  enables({ id, level }: Rule): boolean {
    const general = this.#blocks.slice(0, this.sources.length).findLast(({ rules }) => rules[id])?.rules[id] ?? level
    const overridden = this.#blocks.slice(this.sources.length).flatMap(({ rules }) => rules[id] ?? [])
    return [general, ...overridden].flat().some((entry) => entry === 'error' || entry === 'warn')
  }

  levelOf({ id, level }: Rule, path: string): Level {
    const entry = this.#blocks.findLast(({ covers, rules }) => rules[id] && covers(path))?.rules[id] ?? level
    return typeof entry === 'string' ? entry : entry[0]
  }

  optionsOf<Values>(rule: Rule<Values>, path: string): Values {
    const options = {}
    for (const defaults of this.#defaultsOf(rule)) if (defaults.covers(path)) Object.assign(options, defaults.options)
    for (const { covers, rules } of this.#blocks) {
      const entry = rules[rule.id]
      if (typeof entry === 'object' && covers(path)) Object.assign(options, entry[1])
    }
    return options as Values
  }

  /** Whether an option's value for a file was chosen. To choose `strict` is to choose every default. */
  sets({ id }: Rule, path: string, option: string): boolean {
    const isIn = (entry: RuleEntries[string] | undefined): boolean =>
      typeof entry === 'object' && option in (entry[1] ?? {})
    return (
      this.sources.some(({ preset }) => preset === 'strict') ||
      this.#blocks.some(({ covers, rules }) => isIn(rules[id]) && covers(path))
    )
  }

  /** A plugin's top-level key. Objects merge key by key over the default; any other value replaces. */
  settings<Value>(settings: Option<Value>): Value {
    if (!this.#settings.has(settings)) {
      const prefix = this.plugins.find((plugin) => plugin.settings === settings)?.prefix
      const written = prefix === undefined ? [] : this.sources.map(({ content }) => content[prefix])
      const merged = written.reduce(
        (value, next) => (isRecord(value) && isRecord(next) ? { ...value, ...next } : (next ?? value)),
        settings.default,
      )
      this.#settings.set(settings, merged)
    }
    return this.#settings.get(settings) as Value
  }

  #defaultsOf(rule: Rule): { covers(path: string): boolean; options: object }[] {
    const known = this.#defaults.get(rule) ?? [
      { covers: () => true, options: optionGroup(rule.id, rule.options ?? {}).default },
      ...(rule.defaultsFor ?? []).map(({ files, options }) => ({ covers: globMatcher(files, this.root), options })),
    ]
    this.#defaults.set(rule, known)
    return known
  }
}
