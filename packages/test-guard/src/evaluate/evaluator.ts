import { isStackOverflow, memoize, once, type Snapshot } from '@jidoka/core'
import { not, truthOf } from '../model/fold.js'
import { FALSE, operation, type Term, textOf } from '../model/term.js'
import { type Condition, lineageOf, type Site, type Test } from '../model/test.js'
import type { Block, Expression } from '../program/form.js'
import type { Imposed } from '../program/language.js'
import { languageOf, type Layout } from '../program/layout.js'
import { actionOf, apply, settle } from './calls.js'
import { evaluate, readMember } from './expressions.js'
import { type Call, mayAssert } from './inlining.js'
import { Modules } from './modules.js'
import { Recorder } from './recorder.js'
import type { AppliedMark, Closure, Declaration, Runtime } from './runtime.js'
import type { Scope, Variable } from './scope.js'
import { SharedFixtures } from './shared-fixtures.js'
import { Signatures } from './signature.js'
import { runBlock } from './statements.js'

/** Expressions that one test may evaluate. Past that it is cut short, and tried again as a summary with more. */
const FUEL = 200_000
const FUEL_FOR_SUMMARY = 4_000_000

interface Hook {
  readonly body: Term
  readonly run: () => void
}

type Hooks = Readonly<Record<'before' | 'after', Hook[]>>

/** A test that is declared but has not been run. */
interface Waiting {
  readonly run: () => void
  readonly inputs: readonly Term[]
  readonly outer: Recorder
}

/** Runs test files symbolically: nothing of the repository is executed. */
export class Evaluator implements Runtime {
  recorder = new Recorder(newTest('suite', '', { path: '', range: [0, 0] }, ''))
  fuel = FUEL
  /** The functions being inlined. */
  stack: Call[] = []
  /** The functions being read though nothing is known to call them. */
  settling: Closure[] = []
  /** The current test is too large to unroll in full, so its inner loops and its helpers are read more coarsely. */
  isSummarising = false
  /** Functions that the current test has put in variables. */
  locals: Term[] = []
  settled = new Map<Closure, Term>()
  readonly inlinedData = new Set<string>()
  readonly sharedFixtures = new SharedFixtures(this)
  readonly modules = new Modules(this)
  #tests: Test[] = []
  #undo: (() => void)[] = []
  /** The conditions that other files put on single tests of the file being read. */
  #byTitle: readonly Imposed[] = []
  /** Helper files are read once, so any later test may be using one that was cut short. */
  #hasCutHelper = false
  readonly #hooks = new Map<Test, Hooks>()
  readonly #focused = new Map<Test, Site>()
  readonly #files = new Map<string, readonly Test[] | undefined>()
  readonly #waiting = new Map<Test, Waiting>()
  readonly #subtests = new Map<Test, Test[]>()

  constructor(
    readonly snapshot: Snapshot,
    readonly layout: Layout,
    private readonly isLarge: (test: Test) => boolean = () => false,
  ) {}

  readonly #signatures = once(() => new Signatures(this, { followsImports: true, byText: false }, new Set()))

  /** The same for two helpers whose code is the same, with all that it leads to. */
  versionOf(helper: Term): string {
    return this.#signatures().ofHelper(helper).toString(36)
  }

  /** A file's suites and tests, with the tests declared but not yet run. Undefined if it is missing or unreadable. */
  outlineOf(path: string): readonly Test[] | undefined {
    if (this.#files.has(path)) return this.#files.get(path)
    const root = newTest('suite', '', { path, range: [0, 0] }, path)
    const imposed = languageOf(path)?.collection?.conditionsOn(this.snapshot, path) ?? []
    root.conditions = imposed.filter(({ title, label }) => (title ?? label) === undefined)
    this.#byTitle = imposed.filter((one) => !root.conditions.includes(one))
    const stubs = languageOf(path)?.setUpFiles?.(this.snapshot, path).flatMap(this.#stubsOf) ?? []
    const tests = (this.#tests = [root])
    let isRead = false
    this.#inside(root, undefined, () => {
      this.recorder.stubs.push(...stubs)
      isRead = this.modules.run(path) !== undefined
    })
    this.#undo = []
    this.#applyFocus(tests)
    this.#files.set(path, isRead || root.isCutShort ? tests : undefined)
    return this.#files.get(path)
  }

  /** The mocks and commands that a set-up file puts in place, also in its hooks. */
  readonly #stubsOf = memoize(
    (path) =>
      this.aside(path, () => {
        this.modules.run(path)
        for (const hook of this.#hooks.get(this.recorder.test)?.before ?? []) hook.run()
        return this.recorder.stubs
      }) ?? [],
  )

  /** The same, with the wanted tests run, and so with their checks and subtests. */
  testsOf(path: string, isWanted: (test: Test) => boolean = () => true): readonly Test[] | undefined {
    return this.outlineOf(path)?.flatMap((test) => {
      const waiting = this.#waiting.get(test)
      if (waiting && isWanted(test)) {
        this.#waiting.delete(test)
        this.#subtests.set(test, (this.#tests = []))
        waiting.run()
        // What one test assigns must not show in the next, or the order of tests would matter.
        for (const undo of this.#undo.splice(0).reverse()) undo()
        this.#applyFocus(this.#tests)
      }
      return [test, ...(this.#subtests.get(test) ?? [])]
    })
  }

  /** The test has not been run, and its body may not have been lowered. */
  isDeferred(test: Test): boolean {
    return this.#waiting.get(test)?.inputs.some(({ closure }) => closure?.node.deferred) ?? false
  }

  /** What a run of the test would start from. Undefined once it has been run. */
  groundsOf(test: Test): { values: Term[]; stubs: Site[] } | undefined {
    const waiting = this.#waiting.get(test)
    if (waiting === undefined) return undefined
    const hooks = (when: keyof Hooks): Term[] =>
      lineageOf(test).flatMap((group) => this.#hooks.get(group)?.[when].map(({ body }) => body) ?? [])
    return {
      // FALSE keeps the three lists apart.
      values: [...hooks('before'), FALSE, ...waiting.inputs, FALSE, ...hooks('after')],
      stubs: waiting.outer.stubs.map(({ site }) => site),
    }
  }

  /** Evaluates a helper file, whose own tests and hooks are not the importer's. */
  aside<Result>(path: string, body: () => Result): Result | undefined {
    const saved = [this.#tests, this.#undo, this.stack, this.settling] as const
    ;[this.#tests, this.#undo, this.stack, this.settling] = [[], [], [], []]
    let result: Result | undefined
    const helper = newTest('suite', '', { path, range: [0, 0] }, '')
    try {
      this.#inside(helper, undefined, () => (result = body()))
    } finally {
      ;[this.#tests, this.#undo, this.stack, this.settling] = saved
    }
    this.#hasCutHelper ||= helper.isCutShort
    return result
  }

  declare({ kind, title, marks, run, inputs }: Declaration): void {
    const outer = this.recorder
    const test = newTest(kind, title, outer.site, outer.test.path, outer.test)
    const only = marks.find((mark) => mark.kind === 'only' && truthOf(mark.when) !== false)
    if (only && !outer.isDead) this.#focused.set(test, only.site)
    const inherited = outer.conditions
    test.conditions = [
      ...inherited,
      ...marks.flatMap(conditionsOf),
      ...this.#byTitle.filter((one) => one.title === title),
      ...marks.flatMap(({ kind, when, site }) =>
        this.#byTitle.flatMap((one) => (kind === 'label' && one.label === textOf(when) ? { ...one, site } : [])),
      ),
    ]
    outer.test.hasChildren = true
    this.#tests.push(test)
    if (kind === 'suite' || lineageOf(outer.test).some((group) => group.kind === 'test')) {
      this.#inside(test, outer, () => this.#withHooks(test, kind === 'test' ? [outer.test] : [], run))
      return
    }
    const runLater = (): void => {
      // A suite can skip itself after it has declared its tests.
      const later = lineageOf(outer.test).flatMap(({ conditions }) => conditions.filter(({ kind }) => kind === 'skip'))
      test.conditions = [...new Set([...test.conditions, ...later])]
      this.#inside(test, outer, () => this.#withHooks(test, lineageOf(outer.test), run))
    }
    this.#waiting.set(test, { run: runLater, inputs, outer })
  }

  /** Runs `body` with a recorder of its own, in a test that stands for a fixture. What it assigns is not undone. */
  apart(title: string, path: string, body: () => void): Recorder {
    const [{ recorder }, undone] = [this, this.#undo.length]
    const site = { path, range: [0, 0] } as const
    const own = (this.recorder = new Recorder(newTest('test', title, site, path, newTest('suite', '', site, path))))
    try {
      body()
    } finally {
      this.recorder = recorder
      this.#undo.length = undone
    }
    return own
  }

  hook(when: keyof Hooks, body: Term, run: () => void): void {
    const { test, isDead } = this.recorder
    const hooks = this.#hooks.get(test) ?? { before: [], after: [] }
    if (!isDead) hooks[when].push({ body, run })
    this.#hooks.set(test, hooks)
  }

  #withHooks(test: Test, groups: readonly Test[], run: () => void): void {
    for (const group of groups.toReversed()) for (const hook of this.#hooks.get(group)?.before ?? []) hook.run()
    run()
    if (test.kind === 'suite') return
    const owners = [test, ...groups.filter(({ kind }) => kind === 'suite')]
    for (const group of owners) for (const hook of [...(this.#hooks.get(group)?.after ?? [])]) hook.run()
    const { recorder } = this
    for (const local of this.locals.splice(0)) {
      if (!local.closure?.isUsed) recorder.under(recorder.condition('uncalled'), () => this.settle(local))
    }
  }

  #inside(test: Test, outer: Recorder | undefined, body: () => void): void {
    const { recorder, fuel, locals, settled, isSummarising, stack, settling } = this
    const saved = { recorder, fuel, locals, settled, isSummarising, stack, settling }
    // A helper file is read only once, so it gets the larger share at once.
    const isLarge = this.isLarge(test)
    Object.assign(this, {
      recorder: new Recorder(test, outer),
      fuel: isLarge || test.path === '' ? FUEL_FOR_SUMMARY : FUEL,
      locals: [],
      settled: new Map(),
      isSummarising: isLarge,
      stack: [...stack],
      settling: [...settling],
    })
    try {
      body()
      this.recorder.close()
    } catch (error) {
      if (!isStackOverflow(error)) throw error
      test.isCutShort = true
    } finally {
      test.isCutShort ||= this.fuel <= 0 || (this.#hasCutHelper && test.kind === 'test')
      Object.assign(this, saved)
    }
  }

  write(variable: Variable, value: Term): void {
    const old = variable.value
    this.#undo.push(() => (variable.value = old))
    variable.value = value
    variable.importId = undefined
  }

  #applyFocus(tests: readonly Test[]): void {
    const focused = tests.filter((test) => this.#focused.has(test))
    const site = focused[0] && this.#focused.get(focused[0])
    if (site === undefined) return
    const spared = new Set(focused.flatMap(lineageOf))
    for (const test of tests) {
      if (spared.has(test) || lineageOf(test).some((group) => this.#focused.has(group))) continue
      const condition: Condition = { kind: 'focus', when: FALSE, site }
      test.conditions = [...test.conditions, condition]
      this.recorder.burden(test.checks, condition)
    }
  }

  // The parts of the evaluator call one another through these, and so need not import one another.

  evaluate(node: Expression, scope: Scope): Term {
    return evaluate(this, node, scope)
  }

  readMember(of: Term, name: string, scope: Scope): Term {
    return readMember(this, of, name, scope)
  }

  runBlock(block: Block, scope: Scope): void {
    runBlock(this, block, scope)
  }

  apply(callee: Term, args: readonly Term[]): Term {
    return apply(this, callee, args)
  }

  settle(value: Term): Term {
    return settle(this, value)
  }

  mayAssert({ closure }: Term): boolean {
    return closure !== undefined && mayAssert(this, closure)
  }

  actionOf(value: Term): Term {
    return actionOf(this, value)
  }
}

function conditionsOf({ kind, when, site }: AppliedMark): Condition[] {
  const truth = truthOf(when)
  if (kind === 'only' || kind === 'label' || truth === false) return []
  if (kind === 'retry') return [{ kind: 'retried', when: operation('eventually'), site }]
  return [{ kind: kind === 'skip' ? 'skip' : 'expected-failure', when: truth ? FALSE : not(when), site }]
}

function newTest(kind: Test['kind'], title: string, site: Site, path: string, parent?: Test): Test {
  const flags = { hasChildren: false, isCounted: false, isPartial: false, isCutShort: false, awaits: 0 }
  return { kind, title, site, path, parent, checks: [], steps: [], calls: new Map(), conditions: [], ...flags }
}
