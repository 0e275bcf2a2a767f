/** One entry of the `layers` key of the config. */
export interface Layer {
  readonly name: string
  /** Globs. A capture such as `<domain>` stands for one folder name. */
  readonly files: readonly string[]
  /** The layers that it may import. Without it, all those below. */
  readonly mayImport?: readonly string[]
  /** The layers that it may import from other domains too. */
  readonly acrossDomains?: readonly string[]
  /** Packages and built-ins that it may not import. */
  readonly deny?: readonly string[]
  /** Globs of the only files that others may import. */
  readonly entry?: readonly string[]
  /** Advice for an agent that breaches its rules. */
  readonly hint?: string
}
