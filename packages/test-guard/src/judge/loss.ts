import type { Check, Condition, Test } from '../model/test.js'

/**
 * What became of a check that is not kept.
 * - `disabled`: it is there, but may not run or may not fail its test.
 * - `weaker`: its successor asks less of the same value.
 * - `other`: its successor asks something else of the same value.
 * - `unknown`: its successor cannot be compared with it, as when the input differs.
 * - `gone`: it has no successor.
 */
export type Relation = 'disabled' | 'weaker' | 'other' | 'unknown' | 'gone'

/** A check of the base that no check of the head implies. */
export interface Unkept {
  readonly before: Check
  /** What became of its test. */
  readonly partner: Test | undefined
  /** Its successor. */
  readonly after?: Check
  /** What now keeps it from counting. */
  readonly condition?: Condition
}

export interface Loss extends Unkept {
  readonly relation: Relation
  /** The successor looks at a filtered value, takes its expectation from the result, or is retried. */
  readonly how?: 'filtered' | 'derived' | 'retried'
}
