/** Why the failure of a command does not fail its script. */
export type Muting =
  /** `cmd || true` */
  | { readonly by: 'fallback'; readonly handler: string }
  | {
      readonly by:
        | 'pipe' // cmd | tee log
        | 'negation' // ! cmd
        | 'background' // cmd &
        | 'condition' // if cmd; then echo ok; fi
        | 'sequence' // cmd; echo done
        | 'substitution' // echo $(cmd)
        | 'recipe' // -cmd, in a Makefile
        | 'task' // ignore_error, in a Taskfile
        | 'make-flag' // make -i
        | 'turbo-flag' // turbo --dry-run
    }

/** A test that decides whether a command runs. */
export interface Condition {
  readonly text: string
  /** The same, with the variables filled in that hold a number or an exit status. */
  readonly filled: string
  /** False on an `else` branch, and after `||`. */
  readonly holds: boolean
}

/** What surrounds a command. */
export interface Context {
  /** The variables that the script has set. */
  readonly env: ReadonlyMap<string, string>
  readonly conditions: readonly Condition[]
  readonly muted?: Muting
  /** It stands after an `exit`, or on a branch that is never taken. */
  readonly isUnreachable?: boolean
  /** It is the test of an `if`, a loop, `&&` or `||`. */
  readonly isCondition?: boolean
}

/** One run of a program, with launchers such as `env`, `npx` and `sh -c` taken off. */
export interface Call extends Context {
  /** Its bare name. Empty for a line of only assignments or redirections. */
  readonly program: string
  /** The word that names it, such as `./bin/check`. */
  readonly written: string
  readonly args: readonly string[]
  /** The words of each launcher, outermost first. */
  readonly launchers: readonly (readonly string[])[]
  /** The files that `>` replaces, and those that `>>` extends. */
  readonly overwrites: readonly string[]
  readonly appends: readonly string[]
  /** The folders that earlier commands went into, in order. */
  readonly cd: readonly string[]
  /** Where it stands in the script. Undefined inside a string that `eval` or a shell runs. */
  readonly range?: readonly [start: number, end: number]
}

export interface ShellOptions {
  /** `set -e` */
  errexit?: boolean
  pipefail?: boolean
}

/** The first cause counts. */
export function mute<Some extends Context>(context: Some, muted: Muting | false): Some {
  return muted === false || context.muted ? context : { ...context, muted }
}
