import type { Gate } from '../../git-gates/gates.js'
import type { Plan } from '../plan.js'

/** A tool that owns the git hooks of a repository. */
export interface Manager {
  /** Also the name of its program. */
  name: string
  /** Matches the hook files that it writes for git. */
  signature: RegExp
  /** The path of the script that it runs for a hook. */
  scriptOf(hook: string): string
  /** Makes its config run the script. False if that is left to the person, who gets a note. */
  register(gate: Gate): boolean
  unregister(gate: Gate): void
  /** Adds or removes what makes it work in a new worktree. */
  coverWorktrees?(isWanted: boolean): void
  /** The file that it runs from git's hooks folder with the whole input, where its own scripts get only a part. */
  fullInputHook?: { gate: Gate; name: string }
  /** How it is told to write its hook files. */
  installer: { args: readonly string[]; folder: string }
  /** Its installer would put other hooks out of use: those that it writes too, or all. */
  displaces: 'none' | 'same' | 'all'
  /** It points `core.hooksPath` at a folder of its own. The others need that setting unset. */
  setsHooksPath?: boolean
  /** Its hook files hold a copy of the config, and must be written anew when that changes. */
  copiesConfig?: boolean
}

/** Undefined where the repository does not use that manager. */
export type FindManager = (plan: Plan) => Manager | undefined
