// A check that is a promise counts only if its failure reaches the test.
import { isOperation, operation, accessChainOf, tagged, type Term, thrown, UNDEFINED } from '../model/term.js'
import type { Check } from '../model/test.js'
import { apply } from './calls.js'
import type { Evaluator } from './evaluator.js'
import type { Recorder } from './recorder.js'

export interface PromiseCall {
  readonly receiver: Term
  readonly name: string
  readonly args: readonly Term[]
  /** The checks that the receiver, as a promise, stands for. */
  readonly promised: readonly Check[]
}

/** Handlers that are known to let an error go. */
const SHRUGS = /^(console|noop|Boolean|String)$/

/** What `Promise.all` and its kin do to the checks that they are `handed`. */
export function combinePromises(recorder: Recorder, method: string, handed: readonly Check[]): void {
  if (method === 'allSettled' || method === 'any') recorder.burden(handed, recorder.condition('caught'))
  else if (method === 'race') recorder.burden(handed, recorder.condition('caught', operation('first')))
  else for (const check of handed) recorder.pending.push(check)
}

/** A promise stands for its value, so `then` passes the receiver itself. */
export function chainPromise(evaluator: Evaluator, { receiver, name, args, promised }: PromiseCall): Term | undefined {
  const { recorder } = evaluator
  const [onValue, onError] = name === 'catch' ? [undefined, args[0]] : args
  if (onError && accessChainOf(onError).some((part) => SHRUGS.test(part.name)))
    recorder.burden(promised, recorder.condition('caught'))
  if (!onValue?.closure && !onError?.closure) return undefined
  const { isDeferred } = recorder
  recorder.isDeferred = true
  if (receiver.kind === 'call') recorder.step(receiver)
  let result = receiver
  if (onValue?.closure) {
    if (onError) Object.assign(recorder, { catchers: recorder.catchers + 1, lastCall: receiver })
    const value = apply(evaluator, onValue, name === 'then' ? [receiver] : [])
    if (onError) recorder.catchers -= 1
    // A fixed value still shows that the promise was kept.
    if (name === 'then')
      result = value.kind === 'literal' ? tagged(value, { place: operation('settled', receiver) }) : value
  }
  if (onError?.closure) {
    const error = thrown(receiver)
    let value = UNDEFINED
    const rethrows = recorder.under(
      recorder.condition('guard', error),
      () => (value = apply(evaluator, onError, [error])),
    )
    if (!rethrows) {
      recorder.burden(promised, recorder.condition('caught'))
      recorder.test.calls.set(receiver.id, false)
      result = isOperation(value, 'thrown') ? value : operation('catch', result, evaluator.settle(value))
    }
  }
  recorder.isDeferred = isDeferred
  return result
}
