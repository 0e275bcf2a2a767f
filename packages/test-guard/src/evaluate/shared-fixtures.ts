// Thousands of tests may use a fixture of another file, so it is read once.
import { oncePer } from '@jidoka/core'
import { call, idsOf, named, type Term, UNDEFINED } from '../model/term.js'
import type { Test } from '../model/test.js'
import type { Evaluator } from './evaluator.js'
import type { Recorder } from './recorder.js'

/** With more checks and steps than this, a fixture is a harness: it is judged once, and not as part of each test. */
const MAX_COPIED = 40

export class SharedFixtures {
  /** Each harness as a test, by its file and name. */
  readonly harnesses = new Map<string, Test>()
  readonly #calls = oncePer<object, Map<string, { result: Term; effects: Recorder }>>(() => new Map())

  constructor(private readonly evaluator: Evaluator) {}

  apply(name: string, fixture: Term, args: readonly Term[]): Term {
    const { evaluator } = this
    const { closure } = fixture
    // All functions have one id, so a call that gets one is not known by its arguments.
    if (!closure || evaluator.isSummarising || args.some(({ holdsFunction }) => holdsFunction))
      return evaluator.apply(fixture, args)
    const [calls, key, { path }] = [this.#calls(closure.node), idsOf(args).join(), closure.scope.module]
    let known = calls.get(key)
    if (known === undefined) {
      let result = UNDEFINED
      const effects = evaluator.apart(name, path, () => (result = evaluator.apply(fixture, args)))
      known = { result, effects }
      if (evaluator.fuel > 0) calls.set(key, known)
    }
    const { test } = known.effects
    const isHarness = test.checks.length + test.steps.length > MAX_COPIED
    if (isHarness) {
      this.harnesses.set(`${path} ${name}`, test)
      evaluator.recorder.step(call(named(name), []))
    } else evaluator.recorder.copyChecks(known.effects)
    evaluator.recorder.copyState(known.effects)
    return known.result
  }
}
