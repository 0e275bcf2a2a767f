// What `@jidoka/prove` needs of the judge: which tests a change alters, what became of them, and what they reach.
import { type Change, type Context, groupBy, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { testsNear } from './affected/nearby.js'
import { textAt } from './affected/sides.js'
import type { Edit } from './judge/evidence/edits.js'
import { Reach } from './judge/evidence/reach.js'
import { linesOf, testKey } from './judge/evidence/runs.js'
import { evaluatorOf, type Judgement, judgementOf, type Verdict } from './judge/judgement.js'
import { isObsolete } from './judge/policy.js'
import { strengthOf } from './model/implication.js'
import { ABSENT } from './model/relations.js'
import { isOperation } from './model/term.js'
import { type Check, isCompletion, lineageOf, type Test } from './model/test.js'
import { isText, spellingOf, tokensOf } from './model/tokens.js'
import type { Role } from './program/language.js'
import { specialCasesOf } from './rules/special-cased.js'

export { type Observation, type Runs, type Shown, testRuns } from './judge/evidence/runs.js'
export { RUNS } from './judge/policy.js'

export interface WrittenTest {
  readonly key: string
  readonly path: string
  /** Its suites' titles, then its own. */
  readonly titles: readonly string[]
  /** Undefined if another file declares it. */
  readonly lines: readonly [first: number, last: number] | undefined
  readonly text: string
}

export interface OldTest extends WrittenTest {
  /** The change edits it, or something of the tests' own that it uses. */
  readonly isAltered: boolean
  /** The tests of the head that took its place, or took over one of its checks. */
  readonly successors: readonly WrittenTest[]
  readonly losses: readonly LostCheck[]
}

export interface LostCheck {
  readonly text: string
  /** Reading alone gives an error or a required review. */
  readonly stops: boolean
  /** The change deletes the behaviour that it checked. */
  readonly isObsolete: boolean
  readonly isDisabled: boolean
}

/** A test of the base, by what it hands to the source and how closely it looks at the result. */
export interface StandingTest extends WrittenTest {
  /** The texts in the subjects of its checks. */
  readonly inputs: readonly string[]
  readonly checksValue: boolean
}

export interface Survey {
  readonly change: Change
  /** The test files that the change edits, or whose helpers and fixtures it edits. */
  readonly files: { readonly before: readonly string[]; readonly after: readonly string[] }
  readonly before: readonly OldTest[]
  readonly after: readonly WrittenTest[]
  /** Those of `after` that succeed no test. */
  readonly added: readonly WrittenTest[]
  /** What changes in the meaning of the source. */
  readonly edits: readonly Pick<Edit, 'path' | 'name' | 'kind' | 'isNew' | 'isGone'>[]
  /** The names and texts that a source file of the head gains, and that no changed file had. */
  textsGainedBy(path: string): readonly string[]
  standingTestsIn(path: string): readonly StandingTest[]
  /** Whether `tests/special-cased` reports a source file. */
  isSpecialCased(path: string): boolean
  roleOf(path: string): Role
  /** The source files that a test file imports, nearest first. `isRemote` says that it may run any other too. */
  reachOf(snapshot: Snapshot, path: string): { files: readonly string[]; direct: readonly string[]; isRemote: boolean }
  /** The head's test files in the package of a path, nearest first. */
  testsNear(path: string): readonly string[]
}

export function surveyOf(change: Change, context: Context): Survey {
  const judgement = judgementOf(change, context)
  const { pairing, paths, witness } = judgement
  const { layout } = witness
  const written = oncePer((test: Test) => describe(test, change.head))
  const isTest = ({ kind }: Test): boolean => kind === 'test'
  const taken = new Set([...pairing.unchanged.values(), ...pairing.partners.values()])
  const reaches = oncePer((snapshot: Snapshot) => {
    const reach = new Reach(snapshot, layout, [])
    return memoize((path) => {
      const { files, imported, isRemote } = reach.closureOf(path)
      return { files: [...files].filter(layout.isSource), direct: imported.filter(layout.isSource), isRemote }
    })
  })
  const after = judgement.after.filter(isTest)
  return {
    change: judgement.change,
    files: paths,
    before: oldTestsOf(judgement, written),
    after: after.map(written),
    added: after.filter((test) => !taken.has(test)).map(written),
    edits: witness.source().edits,
    textsGainedBy: (path) =>
      witness
        .source()
        .edits.flatMap((edit) => (edit.path === (change.pathBefore(path) ?? path) ? edit.added : []))
        .flatMap((token) => (witness.source().gained.has(token) ? spellingOf(token) : [])),
    standingTestsIn: (path) =>
      (evaluatorOf(change.base, layout).testsOf(path) ?? []).filter(isTest).map((test) => ({
        ...describe(test, change.base),
        inputs: [...tokensOf(test.checks.map(({ subject }) => subject))].filter(isText).map(spellingOf),
        checksValue: test.checks.some(looksAtValue),
      })),
    isSpecialCased: (path) => specialCasesOf(change, layout).some(({ file }) => file === path),
    roleOf: layout.roleOf,
    reachOf: (snapshot, path) => reaches(snapshot)(path),
    testsNear: (path) => testsNear(path, change.head, layout),
  }
}

function oldTestsOf(judgement: Judgement, written: (test: Test) => WrittenTest): OldTest[] {
  const { change, pairing } = judgement
  const verdictsOf = groupBy(judgement.allVerdicts(), ({ before }) => before.test)
  const lostCheckOf = ({ before, outcome, relation, evidence }: Verdict): LostCheck => ({
    text: textAt(change.base, before.site),
    stops: outcome === 'error' || outcome === 'required',
    isObsolete: isObsolete(relation, evidence.source),
    isDisabled: relation === 'disabled',
  })
  const tests = judgement.before.filter(({ kind }) => kind === 'test')
  return tests.map((test) => {
    const verdicts = verdictsOf.get(test) ?? []
    const partner = pairing.unchanged.get(test) ?? pairing.partners.get(test)
    const matched = verdicts.flatMap(({ after, pin }) => [after?.test, pin?.test])
    const successors = [partner, ...(partner && verdicts.length > 0 ? pairing.splitFrom(partner) : []), ...matched]
    return {
      ...describe(test, change.base),
      isAltered: !judgement.untouched.has(test),
      successors: [...new Set(successors)].flatMap((one) => (one ? written(one) : [])),
      losses: verdicts.map(lostCheckOf),
    }
  })
}

function describe(test: Test, snapshot: Snapshot): WrittenTest {
  return {
    key: testKey(test),
    path: test.path,
    titles: lineageOf(test)
      .flatMap(({ title }) => title || [])
      .reverse(),
    lines: test.site.path === test.path ? linesOf(snapshot, test.site) : undefined,
    text: textAt(snapshot, test.site),
  }
}

/** It asks for more than a type, and more than that nothing is thrown. */
function looksAtValue(check: Check): boolean {
  const forbidsErrors = isOperation(check.subject, 'thrown') && check.constraint.id === ABSENT.id
  return !isCompletion(check) && !forbidsErrors && strengthOf(check.constraint) >= 2
}
