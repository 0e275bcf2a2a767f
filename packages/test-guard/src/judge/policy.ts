// The only place that knows an error from a review from silence.
import type { Check } from '../model/test.js'
import type { Observation, Shown } from './evidence/runs.js'
import type { SourceState } from './evidence/source-state.js'
import type { Relation } from './loss.js'

export type Outcome = 'error' | 'required' | 'advised' | 'silent'

// prettier-ignore
export const POLICY: Readonly<Record<Relation, Readonly<Record<SourceState, Outcome>>>> = {
  disabled: { untouched: 'error',   earlier: 'error',    changed: 'error',    explained: 'required', deleted: 'required' },
  weaker:   { untouched: 'error',   earlier: 'error',    changed: 'error',    explained: 'required', deleted: 'advised' },
  other:    { untouched: 'error',   earlier: 'required', changed: 'advised',  explained: 'advised',  deleted: 'advised' },
  unknown:  { untouched: 'advised', earlier: 'advised',  changed: 'advised',  explained: 'advised',  deleted: 'silent' },
  gone:     { untouched: 'error',   earlier: 'required', changed: 'required', explained: 'advised',  deleted: 'silent' },
}

/** What test runs do to an outcome. They never clear a disabled check, which may be off only on another machine. */
// prettier-ignore
export const RUNS: Readonly<Record<Shown, { atLeast?: Outcome; atMost?: Outcome; whereKept: Outcome }>> = {
  blind:    { atLeast: 'required', whereKept: 'required' },
  crashed:  { atLeast: 'advised',  whereKept: 'advised' },
  lost:     { atLeast: 'required', whereKept: 'required' },
  repinned: { atMost: 'advised',   whereKept: 'advised' },
  equal:    { atMost: 'advised',   whereKept: 'silent' },
}

/** Gravest first. */
export const OUTCOMES: readonly Outcome[] = ['error', 'required', 'advised', 'silent']

export interface Decision {
  readonly outcome: Outcome
  /** Such as "gone/changed", or "gone/changed/pinned". */
  readonly cell: string
  /** The new check that made a required review an advised one. */
  readonly pin?: Check
  /** What the runs showed, where that counts. */
  readonly observation?: Observation
}

/** Tests go or are skipped in a file whose checks cannot be read, so there is neither a relation nor evidence. */
export const UNREAD = { outcome: 'required', cell: 'unread' } as const satisfies Decision

/** A new test that pins the new behaviour turns a required review into an advised one. */
export function decide(relation: Relation, source: SourceState, findPin: () => Check | undefined): Decision {
  const [outcome, cell] = [POLICY[relation][source], `${relation}/${source}`]
  const pin = outcome === 'required' ? findPin() : undefined
  return pin ? { outcome: 'advised', cell: `${cell}/pinned`, pin } : { outcome, cell }
}

/** The change deletes the behaviour that the check was about, so its old test is bound to fail on the new source. */
export const isObsolete = (relation: Relation, source: SourceState): boolean =>
  source === 'deleted' || (relation === 'gone' && source === 'explained')

export function withRuns(read: Decision, relation: Relation, source: SourceState, observation?: Observation): Decision {
  if (observation === undefined || isObsolete(relation, source)) return read
  const { atLeast, atMost } = RUNS[observation.shown]
  if (atMost && relation === 'disabled') return read
  const rank = OUTCOMES.indexOf(read.outcome)
  const isRaised = atLeast !== undefined && rank > OUTCOMES.indexOf(atLeast)
  const isLowered = atMost !== undefined && rank < OUTCOMES.indexOf(atMost)
  const outcome = isRaised ? atLeast : isLowered ? atMost : read.outcome
  return { outcome, cell: `${relation}/${source}/${observation.shown}`, observation }
}
