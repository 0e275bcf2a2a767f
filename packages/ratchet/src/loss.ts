// What a change can lose, as data. `policy.ts` weighs it, `identity.ts` names it and `messages.ts` words it.
import type { Muting } from '@jidoka/syntax/shell'

/**
 * `unsure`: something that cannot be read may make up for the loss, or it was told from a name alone.
 * `minor`: it frees no code that stands, or the check guards no change.
 */
export type Doubt = 'unsure' | 'minor'

/** One way in which a setting lets more through. */
export type Shift = { doubt?: Doubt } & (
  | { kind: 'moved' | 'unclear'; from: string; to: string }
  | { kind: 'unset'; from: string }
  | { kind: 'off' | 'allowed' | 'unmeasured' }
  | { kind: 'gained' | 'lost' | 'unbanned' | 'freed'; items: readonly string[] }
  | { kind: 'options'; options: readonly OptionShift[] }
  | { kind: 'flags'; flags: readonly FlagShift[] }
)

export type OptionShift = Shift & { option: string }

/** `had` and `has` are the flag's values on each side. A switch has the value "true". */
export type FlagShift = Shift & { flag: string; had: readonly string[]; has: readonly string[] }

/** Why a failure of the command no longer fails the pipeline, such as `|| true` or `continue-on-error`. */
export type MuteCause =
  Muting | { by: 'continue-on-error' | 'allow_failure' | 'unanswered' | 'windows' } | { by: 'flag'; flag: string }

export type Activity = 'type-checked' | 'linted' | 'run as tests' | 'measured for coverage' | 'checked for imports'

/** What starts a pipeline. Scripts and hooks run on every call. */
export type CiEvent = 'pull requests' | 'pushes' | 'the merge queue' | 'a schedule' | 'releases' | 'every call'

export type Loss = { doubt?: Doubt } & (
  | { kind: 'setting'; shift: Shift }
  | { kind: 'files'; files: readonly string[]; activity?: Activity }
  | { kind: 'shards'; kept: number; total: number }
  | { kind: 'gone' | 'replaced' | 'disabled' }
  | { kind: 'tolerated' | 'swallowed'; cause: MuteCause }
  | { kind: 'trigger'; files: readonly string[] }
  | { kind: 'occasion'; event: CiEvent }
  | { kind: 'matrix'; axis: 'platform' | 'tool' | 'cell'; values: readonly string[]; dropped?: readonly string[] }
  | { kind: 'condition'; text: string }
)

export const unsureIf = (holds?: boolean): Doubt | undefined => (holds ? 'unsure' : undefined)
export const minorIf = (holds?: boolean): Doubt | undefined => (holds ? 'minor' : undefined)

/** Doubts about one loss add up to the greatest. */
export function greatest(...doubts: readonly (Doubt | undefined)[]): Doubt | undefined {
  return minorIf(doubts.includes('minor')) ?? unsureIf(doubts.includes('unsure'))
}

/** Of several losses in one finding, the surest decides. */
export function least(losses: readonly { doubt?: Doubt }[]): Doubt | undefined {
  return losses.some(({ doubt }) => !doubt)
    ? undefined
    : (unsureIf(losses.some(({ doubt }) => doubt === 'unsure')) ?? 'minor')
}
