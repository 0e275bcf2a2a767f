import type { Loosening } from '../config/compare.js'
import type { Upgrade } from '../config/pins.js'
import type { Change } from '../snapshot/change.js'
import type { Facts } from '../snapshot/facts.js'
import type { Snapshot } from '../snapshot/snapshot.js'
import type { EvidenceKind } from './evidence.js'
import type { Option, Options } from './option.js'
import type { Problem, Wording } from './problem.js'

export type Level = 'error' | 'warn' | 'off'

/** Paths and their text; `null` deletes a file. */
export type Files = Readonly<Record<string, string | null>>

/** A small repository, a change to it that the rule reports, and one that it lets through. */
export interface Example {
  base: Files
  failing: Files
  passing: Files
}

export interface Context<Values = unknown> {
  /** The files being judged. For a rule on changes, the state after the change. */
  readonly snapshot: Snapshot
  /** The change that led to `snapshot`, where one is being judged. Use it for a better fix, not to decide what stands. */
  readonly change?: Change
  /** The project's folder, which the config's globs are relative to; '' for the repository's root. */
  readonly root: string
  /** This rule's options for a file. */
  options(path: string): Values
  /** Another rule's options for a file. */
  optionsOf<Other>(rule: Rule<Other>, path: string): Other
  /** Whether the config sets a rule's option for a file. The `strict` preset counts as setting every one. */
  isSet<Other>(rule: Rule<Other>, path: string, option: keyof Other & string): boolean
  /** The value of a plugin's top-level key in the config. */
  settings<Value>(settings: Option<Value>): Value
  /** Whether this rule is on for a file. Problems in other files are dropped, so this only saves work. */
  judges(path: string): boolean
  /** The path under which the config knows a file: its old one, if the change renames it and edits the config. */
  configPath(path: string): string
  /** Why the config forbids one file to import another, as a sentence. A fix must not ask for such an import. */
  importBar(from: string, to: string): string | undefined
  /** What `jidoka prove` found out about the change. A plain check has none. */
  evidence?<Value>(kind: EvidenceKind<Value>): Value | undefined
}

export interface ChangeContext<Values = unknown> extends Context<Values> {
  /** What the change does to jidoka's own config. */
  readonly config: {
    /** The config file on each side; undefined where there is none, or in the base a broken one. */
    readonly before: string | undefined
    readonly after: string | undefined
    /** The base's plugins that are files of the repository. */
    readonly localPlugins: readonly string[]
    loosenings(): readonly Loosening[]
    /** The base's presets whose version or pin the change moves. */
    readonly upgrades: readonly Upgrade[]
    /** Where the new versions are installed: what they let through that the base's config without them does not. */
    presetLoosenings(): readonly Loosening[]
  }
}

export interface Rule<Values = unknown> {
  /** `prefix/name`. */
  readonly id: string
  /** The level under the `recommended` preset. */
  readonly level: Level
  /** What the rule finds, in one sentence. */
  readonly summary: string
  /** Why that matters, in one sentence. Every finding carries it. */
  readonly why: string
  /** Markdown for `jidoka explain` and the rule's page: what counts, what does not, and the limits. */
  readonly details?: string
  readonly example: Example
  readonly options?: Options<Values>
  /** Other defaults for some files. Options in the config win over them. */
  readonly defaultsFor?: readonly { files: readonly string[]; options: Partial<NoInfer<Values>> }[]
  /** Rules with the same concern give one finding for a file: the most severe, else that of the rule listed first. */
  readonly concern?: string
  /** It reports what `jidoka prove` found out, and nothing in a plain check. */
  readonly needsRuns?: boolean
  /** Its findings count outside the project's folder too, as those on a CI workflow must. */
  readonly reachesOutside?: boolean
  /** It judges jidoka's own config: no `ignore` hides its findings, and waiving them lets the new config apply. */
  readonly guardsConfig?: boolean

  /** The files that `checkFile` gets. For other rules, the files that it may report on. */
  selects?(path: string): boolean
  /** What it reads of each selected file, so that the engine can parse that once for all rules. */
  readonly facts?: readonly Facts<unknown>[]
  /** Frees a file from `checkFile`. A change cannot earn this for a file that it edits. */
  exempts?(path: string, context: Context<NoInfer<Values>>): boolean
  /** The problems that stand in one file. */
  checkFile?(path: string, context: Context<NoInfer<Values>>): Problem[]
  /** Words a problem of `checkFile` that a change adds or makes larger, or returns undefined to let the change pass. */
  judgeGrowth?(problem: Problem, change: Change, context: Context<NoInfer<Values>>): Wording | undefined
  /** Whether options only make room for a file as it stands. A first config may set those without a warning. */
  recordsAsItStands?(path: string, snapshot: Snapshot, options: NoInfer<Values>): boolean
  /** Untouched files in which a change may have caused a problem. */
  affected?(change: Change, context: Context<NoInfer<Values>>): Iterable<string>
  /** The problems that stand in the whole snapshot. */
  checkSnapshot?(context: Context<NoInfer<Values>>): Problem[]
  /** The problems that a change introduces. Where present it alone judges changes, and the other two serve `--all`. */
  checkChange?(change: Change, context: ChangeContext<NoInfer<Values>>): Problem[]
}

/** Declares a rule. It must be synchronous and deterministic, and read nothing but its arguments. */
export function defineRule<Values = Record<string, never>>(rule: Rule<Values>): Rule<Values> {
  if (!/^[a-z][a-z\d-]*\/[a-z][a-z\d-]*$/.test(rule.id)) {
    throw new TypeError(`The rule id "${rule.id}" must have the form prefix/name, in lower case.`)
  }
  if (!rule.checkFile && !rule.checkSnapshot && !rule.checkChange) {
    throw new TypeError(`The rule ${rule.id} needs checkFile, checkSnapshot or checkChange.`)
  }
  return rule
}
