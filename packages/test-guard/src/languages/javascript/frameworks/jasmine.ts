import { native, type Runtime } from '../../../evaluate/runtime.js'
import { ABSENT, constraintOf, negate, PRESENT } from '../../../model/relations.js'
import { argOf, literal, type Term, thrown, UNDEFINED } from '../../../model/term.js'
import { action, EXPECT } from '../styles/expect.js'
import { stubMember } from '../styles/mocks.js'
import type { Framework } from './framework.js'

/** What a matcher of `expectAsync` claims: the subject and the constraint. */
function claimFor(word: string, promise: Term, args: readonly Term[]): readonly [Term, Term] {
  if (word === 'toBeResolvedTo') return [promise, args[0] ?? UNDEFINED]
  if (word === 'toBeResolved') return [thrown(promise), ABSENT]
  if (word === 'toBeRejected') return [thrown(promise), PRESENT]
  if (word === 'toBeRejectedWith') return [thrown(promise), args[0] ?? UNDEFINED]
  if (word === 'toBeRejectedWithError') return [promise, constraintOf('throws', args)]
  return [promise, constraintOf('custom', [literal(word), ...args])]
}

function asyncChain(promise: Term, isNegated: boolean): Term {
  const member = (word: string): Term => {
    if (word === 'not' || word === 'already') return asyncChain(promise, isNegated !== (word === 'not'))
    if (word === 'withContext') return native(word, { call: () => asyncChain(promise, isNegated) })
    return action(word, (runtime: Runtime, args) => {
      const [subject, constraint] = claimFor(
        word,
        promise,
        args.map((arg) => runtime.settle(arg)),
      )
      runtime.recorder.check(subject, isNegated ? negate(constraint) : constraint, { isAsync: true })
    })
  }
  return native('assertion', { member })
}

export const jasmine: Framework = {
  word(name, specifier) {
    if (specifier !== undefined) return undefined
    if (name === 'pending') return action(name, ({ recorder }) => recorder.skip())
    return name === 'expectAsync'
      ? native(name, { call: ([promise = UNDEFINED]) => asyncChain(promise, false) })
      : undefined
  },
  // `jasmine.any(Number)` and its kin are those of `expect`.
  member: (of, name, runtime) =>
    of.kind === 'name' && of.name === 'jasmine' && /^(any|anything|\w+Containing|stringMatching)$/.test(name)
      ? EXPECT.native?.member?.(name, runtime)
      : undefined,
  calls: [
    [
      /^(returnValue|resolveTo|callFake)$/,
      (callee, _, runtime) => {
        const spy = argOf(argOf(callee))
        if (argOf(callee).name === 'and' && argOf(spy).name === 'spyOn') stubMember(spy.args.slice(1), runtime)
        return undefined
      },
    ],
  ],
  config: { name: /^(karma\.conf\.\w+|jasmine\.(json|m?js))$/ },
}
