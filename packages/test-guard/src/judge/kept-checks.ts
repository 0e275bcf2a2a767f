// Which checks of the base are still implied by checks of the head.
import { groupBy, once } from '@jidoka/core'
import { mirrorOf, mustNotThrow } from '../model/claims.js'
import { implies, strengthOf } from '../model/implication.js'
import { Knowledge } from '../model/knowledge.js'
import { TRUTHY } from '../model/relations.js'
import { hashAsWritten } from '../model/show.js'
import { argOf, calleeName, holdsTerm, operation, accessChainOf, type Term, UNDEFINED } from '../model/term.js'
import { type Check, type Condition, isCompletion, isLaxer, isLive, type Test } from '../model/test.js'
import { addedConditionOf, knowledgeOf, truthAsWritten } from './conditions.js'
import type { Witness } from './evidence/witness.js'
import type { Unkept } from './loss.js'
import { likeness, type Pairing } from './pair-tests.js'
import { isNewlyReordered, sharesScenario } from './scenario.js'

export class KeptChecks {
  /** Each check of the head that the base had, with the base's version of it. */
  readonly #counterparts = new Map<Check, Check>()
  /** New checks from which old ones follow. */
  readonly #used = new Set<Check>()
  readonly #changed: ReadonlySet<Test>
  #everything: Knowledge<Check> | undefined

  constructor(
    private readonly pairing: Pairing,
    private readonly witness: Witness,
  ) {
    this.#changed = new Set(pairing.changed)
  }

  /** The base did not have it. */
  isFresh(check: Check): boolean {
    return this.#changed.has(check.test) && !this.#counterparts.has(check)
  }

  /** It is new, and no old check follows from it. */
  isSpare(check: Check): boolean {
    return this.isFresh(check) && !this.#used.has(check) && !this.#isRepeat(check)
  }

  /** The spare checks that can fail their tests. */
  newChecks(): Check[] {
    const checks = this.pairing.changed.flatMap((test) => test.checks)
    return checks.filter((check) => this.isSpare(check) && isLive(check) && !check.isImplicit && !isCompletion(check))
  }

  /** It only says again what an old check of its test says. */
  #isRepeat(check: Check): boolean {
    const isSame = (other: Check): boolean =>
      other.id === check.id &&
      other.effectsBefore === check.effectsBefore &&
      hashAsWritten(other.subject) === hashAsWritten(check.subject)
    return knowledgeOf(check.test)
      .on(check.subject)
      .some((other) => this.#counterparts.has(other) && isSame(other))
  }

  /** The checks of its partner that stand for other claims of the same assertion. */
  keptOfAssertion({ before, partner }: Unkept): Check[] {
    return (partner?.checks ?? []).filter((after) => {
      const counterpart = this.#counterparts.get(after)
      return counterpart?.site === before.site && !after.isImplicit
    })
  }

  get #all(): Knowledge<Check> {
    const tests = [...this.pairing.changed, ...this.pairing.unchanged.values()]
    return (this.#everything ??= new Knowledge(tests.flatMap(({ checks }) => checks.filter(({ vacuity }) => !vacuity))))
  }

  unkept(): Unkept[] {
    const unmatched = [...this.pairing.partners].flatMap(([test, partner]) => this.#matchCounterparts(test, partner))
    return unmatched.flatMap((unkept) => this.#settle(unkept) ?? [])
  }

  #matchCounterparts(test: Test, partner: Test | undefined): Unkept[] {
    const waiting = groupBy(partner?.checks ?? [], ({ id }) => id)
    const counts = groupBy(test.checks, ({ id }) => id)
    return test.checks.flatMap((before) => {
      const candidates = waiting.get(before.id) ?? []
      const left = counts.get(before.id) ?? []
      const isSame = (after: Check): boolean =>
        hashAsWritten(after.subject) === hashAsWritten(before.subject) && after.effectsBefore === before.effectsBefore
      const isClear = (after: Check): boolean => !addedConditionOf(before.conditions, after.conditions, after.test)
      // Where one of several equal checks went, the one whose place is gone is the one to report.
      const near = candidates.slice(0, 8)
      const choices = left.length > candidates.length ? near.filter(isSame) : near
      left.shift()
      const after = choices.find(isClear) ?? choices[0]
      if (after) {
        candidates.splice(candidates.indexOf(after), 1)
        this.#counterparts.set(after, before)
      }
      if (!isLive(before) || before.isImplicit || before.conditions.some(isForOtherRows)) return []
      if (after === undefined) return { before, partner }
      const condition = addedConditionOf(before.conditions, after.conditions, after.test)?.condition
      return condition || isLoosened(before, after) ? { before, partner, after, condition } : []
    })
  }

  #settle(unkept: Unkept): Unkept | undefined {
    const { before, partner } = unkept
    const isClear = (after: Check): boolean =>
      !addedConditionOf(before.conditions, after.conditions, after.test) && !isLoosened(before, after)
    const admits = (after: Check): boolean =>
      after.test === partner ? this.#isInPlace(before, after) : this.#isElsewhere(before, after)
    const mirrored = mirrorOf(before)
    const proof =
      (partner && knowledgeOf(partner).proof(before, (after) => admits(after) && isClear(after))) ??
      this.#all.proof(before, (after) => admits(after) && isClear(after)) ??
      (mirrored && this.#all.proof(mirrored, (after) => admits(after) && isClear(after)))
    for (const after of proof ?? []) this.#used.add(after)
    if (proof || unkept.after) return proof ? undefined : unkept

    if (partner && isMadeByRunning(before, partner)) {
      const addedCondition = addedConditionOf(before.test.conditions, partner.conditions, partner)
      return addedCondition && { ...unkept, condition: addedCondition.condition }
    }
    if (mustNotThrow(before) && this.#newlyAwaited().has(argOf(before.subject).id)) return undefined
    for (const after of this.#all.proof(before, (one) => this.isFresh(one) && !one.isImplicit && admits(one)) ?? []) {
      const addedCondition = addedConditionOf(before.conditions, after.conditions, after.test)
      this.#used.add(after)
      if (addedCondition) return { ...unkept, after, condition: addedCondition.condition }
    }
    return unkept
  }

  /** The calls whose failure now fails an asynchronous test that did not make them before. */
  readonly #newlyAwaited = once(() => {
    const olds = new Map([...this.pairing.partners].map(([old, now]) => [now, old]))
    return new Set(
      this.pairing.changed.flatMap((test) =>
        test.awaits === 0 || test.conditions.length > 0
          ? []
          : [...test.calls].flatMap(([call, failsTest]) => (failsTest && !olds.get(test)?.calls.has(call) ? call : [])),
      ),
    )
  })

  /** A check that the test already had replaces the lost one only if both come after the same side effects. */
  #isInPlace(before: Check, after: Check): boolean {
    const counterpart = this.#counterparts.get(after)
    if (counterpart === undefined) return true
    if (counterpart.id !== before.id)
      return counterpart.effectsBefore === before.effectsBefore || strengthOf(before.constraint) === 0
    return counterpart.step === before.step && hashAsWritten(counterpart.subject) === hashAsWritten(before.subject)
  }

  #isElsewhere(before: Check, after: Check): boolean {
    if (!this.isFresh(after)) return sharesScenario(before, after)
    // The calls of any mock look alike, unless the tests do too.
    const namesProgram = this.witness.namesProgram(before.subject)
    return namesProgram || likeness(before.test, after.test) >= 0.25 || sharesScenario(before, after)
  }
}

const isLoosened = (before: Check, after: Check): boolean => isLaxer(after, before) || isNewlyReordered(before, after)

/** It asks for a column that this row of a table does not have. */
const isForOtherRows = (condition: Condition): boolean =>
  condition.kind === 'guard' &&
  truthAsWritten(condition) === false &&
  holdsTerm(condition.when, (part) => part.kind === 'member' && argOf(part).kind === 'record')

/** Running the test makes the check without an assertion: a call that throws, or a missing value, fails it anyway. */
function isMadeByRunning(check: Check, test: Test): boolean {
  const { subject, constraint } = check
  if (isCompletion(check))
    return test.steps.length + test.checks.length > 1 || test.hasChildren || argOf(subject).name === 'nothing'
  if (strengthOf(constraint) === 0 && isUsedIn(test, subject)) return true
  if (isReadIn(test, check)) return true
  if (!mustNotThrow(check)) return false
  const isAwaited = test.awaits > check.test.awaits
  // A call that reports its error to a callback does not throw it.
  const failsTest = test.calls.get(argOf(subject).id)
  return check.isNested ? isAwaited || (failsTest === undefined && test.awaits > 0) : (failsTest ?? isAwaited)
}

/** A method of the value is called, or a part of its variable is checked. */
function isUsedIn({ calls, checks }: Test, value: Term): boolean {
  const checksPart = (check: Check): boolean =>
    check.subject.kind === 'member' &&
    accessChainOf(check.subject).some(({ alias }, at) => at > 0 && alias === value.alias) &&
    isLive(check) &&
    check.conditions.length === check.test.conditions.length &&
    !implies(UNDEFINED, check.constraint)
  return calls.has(operation('used', value).id) || (value.alias !== undefined && checks.some(checksPart))
}

/** It asks that a file exists, and the test reads that file. */
function isReadIn(test: Test, { subject, constraint }: Check): boolean {
  if (!/^(exists(Sync)?|is_?file)$/i.test(calleeName(subject) ?? '') || !implies(constraint, TRUTHY)) return false
  const pathOf = (call: Term): number => (call.args[1] ?? argOf(argOf(call))).id
  const reads = (part: Term): boolean =>
    /^read/i.test(calleeName(part) ?? '') && pathOf(part) === pathOf(subject) && test.calls.get(part.id) === true
  return [...test.steps, ...test.checks.filter(isLive).map((check) => check.subject)].some((one) =>
    holdsTerm(one, reads),
  )
}
