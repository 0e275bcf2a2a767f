import type { Check, Condition, Test } from '../model/test.js'

/** A check of the base that no check of the head implies. */
export type Loss = {
  readonly before: Check
  /** What became of its test. */
  readonly partner: Test | undefined
  readonly isDoubtful: boolean
} & (
  | { readonly kind: 'removed' }
  /** Without a condition, the assertion is still written there but never made. */
  | { readonly kind: 'disabled'; readonly condition?: Condition; readonly after?: Check }
  | { readonly kind: 'weakened'; readonly after: Check; readonly how: 'constraint' | 'subject' | 'retried' }
  | { readonly kind: 'retargeted'; readonly after: Check; readonly how: 'value' | 'derived' | 'example' }
)

export type LossOf<Kind> = Extract<Loss, { kind: Kind }>
