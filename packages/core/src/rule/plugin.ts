import type { Change } from '../snapshot/change.js'
import type { Snapshot } from '../snapshot/snapshot.js'
import type { Option } from './option.js'
import type { Context, Files, Rule } from './rule.js'

/** A change that a rule must block. `jidoka drill` commits `base`, then `change`, through the installed hooks. */
export interface Defect {
  rule: Rule
  /** Paths are relative to the repository's root. */
  base: Files
  change: Files
}

/** Something new in a change that is no fault, but that a reviewer will want to know of. */
export interface Addition {
  /** The heading under which the digest lists it, such as "New dependencies". */
  kind: string
  file: string
  line?: number
  text: string
}

export interface Plugin {
  /** The package's name. */
  readonly name: string
  /** The package's version, so that ESLint's cache ends with an upgrade. */
  readonly version?: string
  /** What each rule's id starts with, without the slash. */
  readonly prefix: string
  readonly rules: readonly Rule[]
  /** The top-level key of the config that is named by the prefix. */
  readonly settings?: Option<unknown>
  /** Configs that a `jidoka.json` can extend as `prefix/name`. */
  readonly presets?: Readonly<Record<string, object>>
  /** Why this plugin's settings forbid one file to import another. Other plugins ask through their context. */
  importBar?(from: string, to: string, context: Pick<Context, 'settings' | 'root'>): string | undefined
  /** Defects that fit the config in `context`, best first. Without it, the drill tries the rules' examples. */
  defects?(context: Context): Defect[]
  /** What the pull request digest should list. `contextOf` gives a rule's context on either side of the change. */
  additions?(change: Change, contextOf: (rule: Rule, snapshot: Snapshot) => Context): Addition[]
}

export function definePlugin(plugin: Plugin): Plugin {
  const foreign = plugin.rules.find(({ id }) => !id.startsWith(`${plugin.prefix}/`))
  if (foreign) throw new TypeError(`The rule ${foreign.id} does not start with its plugin's prefix, ${plugin.prefix}/.`)
  return plugin
}
