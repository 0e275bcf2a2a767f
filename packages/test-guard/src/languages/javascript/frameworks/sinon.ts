import type { Runtime } from '../../../evaluate/runtime.js'
import { constraintOf } from '../../../model/relations.js'
import { literal, accessChainOf, type Term, UNDEFINED } from '../../../model/term.js'
import { stubAnswer } from '../styles/mocks.js'
import { CHAI_METHODS, CHAI_PROPERTIES, constraintFor } from '../styles/tables.js'
import { type Framework, ownerName } from './framework.js'

const isAssertion = (callee: Term): boolean =>
  ownerName(callee) === 'assert' &&
  accessChainOf(callee).some(({ name, origin }) => (origin?.specifier ?? name) === 'sinon')

/** `sinon.assert.word(spy, ...)`, whose words are those of its Chai plugin. */
function assertOnSpy(word: string, [spy = UNDEFINED, ...rest]: readonly Term[], runtime: Runtime): Term {
  const args = rest.map((arg) => runtime.settle(arg))
  const meaning = CHAI_METHODS.get(word) ?? CHAI_PROPERTIES.get(word)
  runtime.recorder.check(spy, meaning ? constraintFor(meaning, args) : constraintOf('custom', [literal(word), ...args]))
  return UNDEFINED
}

export const sinon: Framework = {
  calls: [
    [/^/, (callee, args, runtime) => (isAssertion(callee) ? assertOnSpy(callee.name, args, runtime) : undefined)],
    [/^(returns|resolves|callsFake)$/, stubAnswer],
  ],
}
