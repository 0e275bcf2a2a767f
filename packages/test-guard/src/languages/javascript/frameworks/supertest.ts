import type { Runtime } from '../../../evaluate/runtime.js'
import { having } from '../../../model/relations.js'
import { argOf, matcher, operation, type Term, textOf } from '../../../model/term.js'
import type { Framework } from './framework.js'

/** `.expect(...)`, which checks the response and returns the request. */
function expectResponse(response: Term, args: readonly Term[], runtime: Runtime): Term {
  const { recorder } = runtime
  const [first, second] = args.filter(({ closure, native }) => !closure && !native)
  const like = (value: Term): Term => (value.kind === 'regex' ? matcher('matches', value) : value)
  const body = (value: Term): Term =>
    having(value.kind === 'regex' || textOf(value) !== undefined ? 'text' : 'body', like(value))
  const header = second && textOf(first)?.toLowerCase()
  const traits = { isAsync: !args.some(({ native }) => native) }
  if (header && second) recorder.check(response, having(['headers', header], like(second)), traits)
  else if (first && (typeof first.value === 'number' || second || ['name', 'member'].includes(first.kind))) {
    recorder.check(response, having('status', first), traits)
    if (second) recorder.check(response, body(second), traits)
  } else if (first) recorder.check(response, body(first), traits)
  for (const callback of args.filter(({ closure }) => closure)) {
    runtime.apply(callback, first ? [operation('thrown', response), response] : [response])
  }
  return response
}

export const supertest: Framework = {
  calls: [
    [
      /^expect$/,
      (callee, args, runtime) => (callee.kind === 'member' ? expectResponse(argOf(callee), args, runtime) : undefined),
    ],
  ],
}
