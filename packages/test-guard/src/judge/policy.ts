// The only place that knows an error from a review from silence.
import type { Check } from '../model/test.js'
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

export interface Decision {
  readonly outcome: Outcome
  /** Such as "gone/changed", or "gone/changed/pinned". */
  readonly cell: string
  /** The new check that made a required review an advised one. */
  readonly pin?: Check
}

/** Tests go or are skipped in a file whose checks cannot be read, so there is neither a relation nor evidence. */
export const UNREAD = { outcome: 'required', cell: 'unread' } as const satisfies Decision

/** A new test that pins the new behaviour turns a required review into an advised one. */
export function decide(relation: Relation, source: SourceState, findPin: () => Check | undefined): Decision {
  const [outcome, cell] = [POLICY[relation][source], `${relation}/${source}`]
  const pin = outcome === 'required' ? findPin() : undefined
  return pin ? { outcome: 'advised', cell: `${cell}/pinned`, pin } : { outcome, cell }
}
