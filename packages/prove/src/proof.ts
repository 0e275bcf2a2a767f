// What the runs showed of one change. It is plain data, so that rules stay synchronous and it can be kept on disk.
import type { Evidence, EvidenceKind } from '@jidoka/core'
import { type Observation, testRuns } from '@jidoka/test-guard/proof'

export interface Place {
  readonly file: string
  readonly line: number
}

export interface NamedTest extends Place {
  readonly title: string
}

/** What became of an old test. The place is that of its successor, if it has one. */
export interface Observed extends Observation, NamedTest {
  /** The keys under which the test judge knows it. */
  readonly keys: readonly string[]
  /** The test judge has a verdict on it, and its finding gives the witness. */
  readonly isJudged: boolean
}

export interface Survivor extends Place {
  /** The function that it is in; '' for the top of a file. */
  readonly owner: string
  /** "`>=` to `>`" */
  readonly mutation: string
  readonly isExecuted: boolean
}

export interface HiddenFailure extends Place {
  /** Such as "the test script". */
  readonly name: string
  readonly command: string
  /** The planted test never ran. */
  readonly skipsTests: boolean
  /** It hands something to later steps, which may fail in its place. */
  readonly mayPassOn: boolean
}

/** An edit of the source that turns a red test green, and may do no more than that. */
export interface Fitted extends Place {
  readonly title: string
  /** The test's input that the source now spells out. Undefined where it swallows an error instead. */
  readonly input?: string
}

/** A block of a document that type-checks against the base only. The place is that of its first error. */
export interface BrokenExample extends Place {
  readonly statement: string
  readonly error: string
}

export interface Proof {
  readonly observed: Observed[]
  /** Mutants of changed lines that no test notices. */
  readonly survivors: Survivor[]
  /** New tests of changed source that pass on the old source too. */
  readonly alwaysGreen: (NamedTest & { readonly source: string })[]
  readonly fitted: Fitted[]
  readonly hiddenFailures: HiddenFailure[]
  readonly flakes: NamedTest[]
  readonly brokenExamples: BrokenExample[]
  /** What did not run or finish, in sentences. */
  readonly gaps: string[]
}

export const emptyProof = (): Proof => ({
  observed: [],
  survivors: [],
  alwaysGreen: [],
  fitted: [],
  hiddenFailures: [],
  flakes: [],
  brokenExamples: [],
  gaps: [],
})

export const proofKind: EvidenceKind<Proof> = { name: 'proof' }

export function evidenceOf(proof: Proof): Evidence {
  // Of a test's several rows, the first observation counts, and the gravest come first.
  const runs = new Map(proof.observed.toReversed().flatMap((one) => one.keys.map((key) => [key, one] as const)))
  return new Map<EvidenceKind<unknown>, unknown>([
    [proofKind, proof],
    [testRuns, runs],
  ])
}
