// The only place that knows an error from a review from silence, for configs and pipelines.
import type { Problem } from '@jidoka/core'
import type { Doubt, Loss } from './loss.js'

export type Outcome = 'error' | 'required' | 'advised' | 'silent'

/** `certain` is a loss to a known check, with no doubt about it. `unknown` is one to a program that may be no check. */
export type Evidence = 'certain' | Doubt | 'unknown'

// prettier-ignore
export const POLICY: Readonly<Record<Loss['kind'], Readonly<Record<Evidence, Outcome>>>> = {
  setting:   { certain: 'error',    unsure: 'required', unknown: 'required', minor: 'advised' },
  files:     { certain: 'error',    unsure: 'required', unknown: 'required', minor: 'advised' },
  shards:    { certain: 'error',    unsure: 'required', unknown: 'required', minor: 'advised' },
  gone:      { certain: 'error',    unsure: 'required', unknown: 'required', minor: 'advised' },
  replaced:  { certain: 'required', unsure: 'required', unknown: 'silent',   minor: 'silent' },
  disabled:  { certain: 'error',    unsure: 'required', unknown: 'required', minor: 'advised' },
  tolerated: { certain: 'error',    unsure: 'required', unknown: 'error',    minor: 'advised' },
  swallowed: { certain: 'error',    unsure: 'required', unknown: 'required', minor: 'advised' },
  trigger:   { certain: 'error',    unsure: 'required', unknown: 'required', minor: 'advised' },
  occasion:  { certain: 'error',    unsure: 'required', unknown: 'required', minor: 'advised' },
  matrix:    { certain: 'error',    unsure: 'required', unknown: 'required', minor: 'advised' },
  condition: { certain: 'error',    unsure: 'required', unknown: 'required', minor: 'advised' },
}

/** Gravest first. */
const OUTCOMES: readonly Outcome[] = ['error', 'required', 'advised', 'silent']

const MEANINGS: Readonly<Record<Evidence, string>> = {
  certain: 'A known check lets more through.',
  unsure: 'The loss was told from a name, or something that cannot be read may make up for it.',
  unknown: 'The program is not known, and may or may not be a check.',
  minor: 'No code that stands is freed, or the check guards no change.',
}

export interface Decision extends Required<Pick<Problem, 'decision'>>, Pick<Problem, 'review'> {
  outcome: Outcome
  /** From 0 for an error. */
  rank: number
}

export function decide({ kind, doubt }: Loss, isKnown = true): Decision {
  const evidence = isKnown || doubt === 'minor' ? (doubt ?? 'certain') : 'unknown'
  const outcome = POLICY[kind][evidence]
  return {
    outcome,
    rank: OUTCOMES.indexOf(outcome),
    review: outcome === 'required' || outcome === 'advised' ? outcome : undefined,
    decision: { cell: `${kind}/${evidence}`, facts: [['Evidence', MEANINGS[evidence]]] },
  }
}
