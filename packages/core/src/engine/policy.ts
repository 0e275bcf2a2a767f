import type { Config } from '../config/config.js'
import { isRefusal, messageOf, Refusal } from '../errors.js'
import { memoize } from '../memo.js'
import type { Context, Level, Rule } from '../rule/rule.js'
import { foreignFileMatcher } from '../snapshot/attributes.js'
import type { Snapshot } from '../snapshot/snapshot.js'
import { isWithin } from '../text/paths.js'

/** What one config says about each file of one snapshot. */
export class Policy {
  /** Whether a file is the project's own: not ignored, generated or vendored. */
  readonly covers: (path: string) => boolean

  constructor(
    readonly config: Config,
    /** The snapshot whose .gitattributes count. */
    attributes: Snapshot,
    /** The path under which the config knows a file. */
    readonly configPath: (path: string) => string = (path) => path,
  ) {
    const isForeign = foreignFileMatcher(attributes)
    this.covers = memoize((path) => config.covers(configPath(path)) && !isForeign(configPath(path)))
  }

  levelOf(rule: Rule, path: string): Level {
    if (rule.guardsConfig || (rule.reachesOutside && !isWithin(this.config.root, path)))
      return this.config.levelOf(rule, this.configPath(path))
    return this.covers(path) ? this.config.levelOf(rule, this.configPath(path)) : 'off'
  }

  /** `hostOptions` are those given in ESLint or remark, which win there. */
  context(rule: Rule, snapshot: Snapshot, hostOptions?: object): Context {
    const { config, configPath } = this
    const context: Context = {
      snapshot,
      root: config.root,
      configPath,
      options: (path) => ({ ...(config.optionsOf(rule, configPath(path)) as object), ...hostOptions }),
      optionsOf: (other, path) => config.optionsOf(other, configPath(path)),
      isSet: (other, path, option) =>
        (other === rule && option in (hostOptions ?? {})) || config.sets(other, configPath(path), option),
      settings: (settings) => config.settings(settings),
      judges: (path) => this.levelOf(rule, path) !== 'off',
      importBar: (from, to) => config.plugins.map((plugin) => plugin.importBar?.(from, to, context)).find(Boolean),
    }
    return context
  }
}

/** A rule's crash must never look like a pass. */
export function guarded<Result>(rule: Rule, subject: string, run: () => Result): Result {
  try {
    return run()
  } catch (error) {
    if (isRefusal(error)) throw error
    const cure = 'This is a bug in the rule: report it, with the output of a run under JIDOKA_DEBUG=1.'
    throw new Refusal(`The rule ${rule.id} crashed on ${subject}: ${messageOf(error)}\n${cure}`, { cause: error })
  }
}
