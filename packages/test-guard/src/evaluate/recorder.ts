import { type Claim, claimId, claimsOf } from '../model/claims.js'
import { all, not, truthOf } from '../model/fold.js'
import { hash } from '../model/hash.js'
import { implies } from '../model/implication.js'
import { ABSENT, FALSY, PRESENT, TRUTHY } from '../model/relations.js'
import {
  FALSE,
  holdsTerm,
  list,
  named,
  operation,
  rewriter,
  accessChainOf,
  type Term,
  thrown,
  TRUE,
} from '../model/term.js'
import {
  type Check,
  type Condition,
  type ConditionKind,
  lineageOf,
  neverHolds,
  type Site,
  type Test,
  type Vacuity,
} from '../model/test.js'
import { holdsAsWritten, vacuityOf } from '../model/vacuity.js'

const TYPE_TEST = /[.-](test-d|spec-d|tst|types?)[.-]/

/** Something that `return`, `break` or `continue` leaves. */
export interface Frame {
  readonly kind: 'function' | 'loop' | 'round'
  /** How many guards were open when it began. */
  readonly guards: number
  /** What must hold to get past the ways out so far. */
  readonly exits: Condition[]
  readonly results: (readonly [when: Term, value: Term])[]
}

export type CheckTraits = Pick<
  Partial<Check>,
  'isImplicit' | 'isStatic' | 'isPrinted' | 'store' | 'vacuity' | 'equality'
> & {
  /** It is a promise, and counts only if the test waits for it. */
  isAsync?: boolean
}

/** Writes down what one test checks, and tracks the conditions that hold at the point of evaluation. */
export class Recorder {
  site: Site
  /** The call in the test's own code that is being inlined. */
  via: Site | undefined
  steps: Term[]
  lastCall: Term | undefined
  /** Open branches and callbacks. A variable that is assigned inside one may keep its old value. */
  depth = 0
  callbacks = 0
  /** Open `try` blocks that have a handler, and functions that are expected to throw. */
  catchers = 0
  /** Checks that count only if something waits for them. */
  pending: Check[] = []
  /** Pending checks in variables that nothing has read yet, with what that means for them. */
  readonly unread = new Map<readonly Check[], Condition>()
  /** What the named functions that were inlined have returned. */
  readonly helperResults = new Set<number>()
  /** Implicit checks that are the point of their call, if nothing is done with its result. */
  readonly lookUps = new Map<Term, Check>()
  /** By the term that stands for it, the version of each helper that was called but not inlined. */
  readonly unfollowed = new Map<number, () => string>()
  /** The rows of the loops that are being unrolled. */
  readonly rows: Term[] = []
  /** By its place, the list of each loop that was read once for all its rows. */
  readonly summarised = new Map<string, number>()
  isDeferred = false
  readonly stubs: Stub[]
  readonly guards: Condition[] = []
  readonly frames: Frame[] = []
  #effects = 0
  readonly #failed = new Set<Condition>()
  readonly #throws = new Set<Site>()
  readonly #seen = new Set<number>()

  constructor(
    readonly test: Test,
    outer?: Recorder,
  ) {
    this.site = test.site
    this.steps = test.steps
    this.stubs = [...(outer?.stubs ?? [])]
  }

  get conditions(): readonly Condition[] {
    const { test, guards, frames } = this
    if (guards.length === 0 && frames.every(({ exits }) => exits.length === 0)) return test.conditions
    return [...test.conditions, ...guards, ...frames.flatMap(({ exits }) => exits)]
  }

  /** The code being evaluated cannot be reached. */
  get isDead(): boolean {
    const kills = (condition: Condition): boolean => neverHolds(condition) && condition.kind !== 'caught'
    return this.guards.some(kills) || this.frames.some(({ exits }) => exits.some(kills))
  }

  condition(kind: ConditionKind, when: Term = FALSE): Condition {
    return { kind, when: truthOf(when) === false ? FALSE : when, site: this.site }
  }

  /** Runs `body` under a condition. Says whether that always ends in failure. */
  under(condition: Condition, body: () => void): boolean {
    this.guards.push(condition)
    this.depth += 1
    body()
    this.depth -= 1
    this.guards.pop()
    return this.#failed.has(condition)
  }

  inFrame(kind: Frame['kind'], body: () => void): Frame {
    const frame: Frame = { kind, guards: this.guards.length, exits: [], results: [] }
    this.frames.push(frame)
    body()
    this.frames.pop()
    return frame
  }

  leave(kind: Frame['kind'], value?: Term): void {
    const frame = this.frames.findLast((open) => open.kind === kind)
    const guards = this.guards.slice(frame?.guards)
    if (this.isDead || guards.some((guard) => this.#failed.has(guard))) return
    const when = all(guards.map((guard) => guard.when))
    if (value) frame?.results.push([when, value])
    const exit = this.condition('return', not(when))
    if (frame) frame.exits.push(exit)
    else this.restrict(exit)
  }

  /** Skips the rest of the test where `when` and the open guards hold. */
  skip(when: Term = TRUE, kind: ConditionKind = 'skip'): void {
    if (this.isDead) return
    const passed = [...this.guards, ...this.frames.flatMap(({ exits }) => exits)]
    const isSkipped = all([...passed.map((condition) => condition.when), when])
    if (truthOf(isSkipped) !== false) this.restrict(this.condition(kind, not(isSkipped)))
  }

  /** Lets the test, or those of the suite, run again after a failure. */
  retry(times: Term): void {
    if (!this.isDead && truthOf(times) !== false) this.restrict(this.condition('retried', operation('eventually')))
  }

  restrict(condition: Condition): void {
    this.test.conditions = [...this.test.conditions, condition]
  }

  /** Getting here fails the test: so the condition that leads here must not hold. */
  fail(traits: CheckTraits = {}): void {
    if (this.isDead) return
    const frame = this.frames.findLast(({ kind }) => kind === 'function')
    const guard = this.guards.length > (frame?.guards ?? 0) || !frame?.exits.length ? this.guards.at(-1) : undefined
    const isInTry = this.catchers > 0 && this.lastCall !== undefined
    if (guard && guard.kind !== 'caught') {
      this.#failed.add(guard)
      this.#record(claimsOf(guard.when, FALSY), traits, guard)
    } else if (frame?.exits.length) {
      const exit = frame.exits.at(-1)
      this.#record(claimsOf(exit?.when ?? TRUE, FALSY), traits, exit)
    } else if (isInTry && this.lastCall) this.#record(claimsOf(thrown(this.lastCall), PRESENT), traits, guard)
    else this.#record([{ subject: operation('reached'), constraint: FALSY }], { ...traits, isImplicit: true })
  }

  throw(): void {
    this.#throws.add(this.site)
    this.fail({ isImplicit: true })
  }

  /** An error that is thrown on: the innermost branch does not end normally, though nothing is checked. */
  abort(): void {
    const guard = this.guards.at(-1)
    if (guard && !this.isDead) this.#failed.add(guard)
  }

  assert(condition: Term): void {
    this.check(condition, TRUTHY)
  }

  check(subject: Term, constraint: Term, traits: CheckTraits = {}): void {
    const claims = claimsOf(subject, constraint)
    if (claims.length === 0) return
    if (claims.some((claim) => vacuityOf(claim) === 'impossible')) this.fail(traits)
    else this.#record(claims, traits)
  }

  #record(claims: readonly Claim[], traits: CheckTraits, without?: Condition): void {
    const { test, site, via } = this
    const open = without ? this.conditions.filter((condition) => condition !== without) : this.conditions
    for (const claim of claims.map((one) => this.#withVersions(one))) {
      const guard = this.guards.at(-1)
      const failsGuard = guard !== undefined && passesOtherwise(claim, guard)
      if (failsGuard) this.#failed.add(guard)
      const conditions = failsGuard ? open.filter((one) => one !== guard) : open
      const id = claimId(claim)
      // A loop that makes the same check in every round makes it once.
      const key = hash('', [id, site.range[1], via?.range[1] ?? 0, conditions.length])
      if (this.#seen.has(key)) continue
      this.#seen.add(key)
      const vacuity = traits.vacuity ?? (traits.isStatic ? undefined : this.#vacuityOf(claim))
      const stub = this.stubs.find(({ replaces }) => replaces(claim.subject, claim.constraint))
      const check: Check = {
        subject: claim.subject,
        constraint: claim.constraint,
        id,
        test,
        site,
        via,
        conditions: stub
          ? [...conditions, { kind: stub.kind ?? 'mocked', when: stub.when ?? FALSE, site: stub.site }]
          : conditions,
        step: test.steps.length,
        effectsBefore: this.#effects,
        vacuity,
        isNested: this.depth > 0,
        isImplicit: traits.isImplicit,
        isStatic: traits.isStatic,
        isPrinted: traits.isPrinted,
        store: traits.store,
        equality: traits.equality,
      }
      test.checks.push(check)
      if (traits.isAsync || this.isDeferred) this.pending.push(check)
    }
  }

  /** What a helper gives as the expected value may change with its code, also where we do not follow that. */
  #withVersions(claim: Claim): Claim {
    const { subject, constraint } = claim
    if (this.unfollowed.size === 0 || !holdsTerm(constraint, ({ id }) => this.unfollowed.has(id))) return claim
    const withVersion = (part: Term): Term => {
      const version = this.unfollowed.get(part.id)
      return version && !holdsTerm(subject, ({ id }) => id === part.id) ? named(`${part.name}@${version()}`) : part
    }
    return { subject, constraint: rewriter(withVersion)(constraint) }
  }

  #vacuityOf(claim: Claim): Vacuity | undefined {
    const vacuity = vacuityOf(claim)
    if (vacuity === undefined && holdsAsWritten(claim) && this.#hasCalledNothing(claim)) return 'data'
    if (vacuity === undefined || vacuity === 'impossible') return undefined
    const isOnHelper = vacuity !== 'self' && holdsTerm(claim.subject, ({ id }) => this.helperResults.has(id))
    return isOnHelper ? 'helper' : vacuity
  }

  /** Nothing can have changed the claim's subject since it was written. */
  #hasCalledNothing({ subject }: Claim): boolean {
    if (this.test.calls.size > 0 || this.test.kind === 'suite' || this.depth > 0) return false
    const holder = accessChainOf(subject).at(-1)
    return lineageOf(this.test).every(({ steps }) => !holdsTerm(list(steps), ({ id }) => id === holder?.id))
  }

  close(): void {
    const { test } = this
    if (test.kind === 'test' && !test.isCounted)
      for (const [checks, condition] of this.unread) this.burden(checks, condition)
    const isTypeTest =
      test.kind === 'test'
        ? test.checks.every((check) => check.isImplicit || check.isStatic)
        : TYPE_TEST.test(test.path)
    // Beside checks of behaviour, an expected type error mostly just lets a bad input through.
    if (isTypeTest) for (const check of test.checks) if (check.isStatic && !check.via) check.isImplicit = false
    if (test.kind !== 'test' || test.hasChildren || test.checks.some((check) => !check.isImplicit)) return
    // With no framework to assert with, a `throw` in the test itself is the assertion.
    const byHand = test.checks.filter(
      (check) => this.#throws.has(check.site) && !check.via && check.subject.name !== 'reached',
    )
    for (const check of byHand) check.isImplicit = false
    if (byHand.length > 0) return
    // A test with no assertion still checks that it runs to its end.
    const subject = operation('completes', test.steps.at(-1) ?? operation('nothing'))
    const claim = { subject, constraint: TRUTHY }
    const { site, conditions } = test
    test.checks.push({
      ...claim,
      id: claimId(claim),
      test,
      site,
      conditions,
      step: test.steps.length,
      effectsBefore: this.#effects,
    })
  }

  /** Takes over what another recorder wrote down, as if that had happened here. */
  copyChecks(other: Recorder): void {
    const { test } = this
    for (const check of other.test.checks) {
      const conditions = [...this.conditions, ...check.conditions]
      test.checks.push({
        ...check,
        test,
        conditions,
        step: check.step + test.steps.length,
        effectsBefore: check.effectsBefore + this.#effects,
      })
    }
    test.steps.push(...other.test.steps)
    this.#effects += other.#effects
    for (const [call, failsTest] of other.test.calls) test.calls.set(call, test.calls.get(call) || failsTest)
  }

  /** Takes over what holds for the rest of the test: skips, mocks, and what is known of helpers. */
  copyState(other: Recorder): void {
    const { test } = this
    for (const condition of other.test.conditions) this.restrict(condition)
    this.stubs.push(...other.stubs)
    for (const id of other.helperResults) this.helperResults.add(id)
    for (const [id, version] of other.unfollowed) this.unfollowed.set(id, version)
    test.awaits += other.test.awaits
    test.isCutShort ||= other.test.isCutShort
  }

  /** Adds a condition to checks that are already written down. */
  burden(checks: readonly Check[], condition: Condition): void {
    for (const check of checks) check.conditions = [...check.conditions, condition]
  }

  called(call: Term): void {
    if (this.isDead) return
    this.lastCall = call
    this.test.calls.set(call.id, this.test.calls.get(call.id) || this.catchers === 0)
  }

  step(action: Term, isKept = false): void {
    if (this.isDead || this.steps.at(-1) === action || isLogging(action)) return
    this.steps.push(action)
    if (!isKept && this.steps === this.test.steps) this.#effects += 1
  }
}

/** As in `if (error) assert.ifError(error)`, the check holds wherever the guard keeps it from being made. */
function passesOtherwise({ subject, constraint }: Claim, { kind, when }: Condition): boolean {
  if (kind !== 'guard' || when.id !== subject.id || subject.name !== 'thrown') return false
  return implies(ABSENT, constraint)
}

const isLogging = (action: Term): boolean =>
  action.kind === 'call' &&
  accessChainOf(action).some(({ name }) => /^(console|print|println|Println|Printf|Logf?)$/.test(name))

export interface Stub {
  readonly kind?: ConditionKind
  readonly site: Site
  /** Whether a subject is the stub's answer rather than the program's. */
  replaces(subject: Term, constraint: Term): boolean
  /** Under what condition the check may still count. */
  readonly when?: Term
  /** A function that it adds to a framework, where it replaces nothing. */
  readonly command?: { readonly name: string; readonly body: Term; readonly takesSubject: boolean }
}
