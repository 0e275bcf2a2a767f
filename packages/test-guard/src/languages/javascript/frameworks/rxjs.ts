import { native } from '../../../evaluate/runtime.js'
import { list, operation } from '../../../model/term.js'
import { action } from '../styles/expect.js'
import type { CallHandler, Framework } from './framework.js'

/** `expectObservable(stream).toBe(marbles, values, error)` */
const expectMarbles: CallHandler = (callee, given, runtime) => {
  const subject = operation(callee.name, ...given.map((arg) => runtime.settle(arg)))
  return native('assertion', {
    member: (word) =>
      action(word, ({ recorder }, args) => recorder.check(subject, list(args.map((arg) => runtime.settle(arg))))),
  })
}

export const rxjs: Framework = { calls: [[/^expect(Observable|Subscriptions)$/, expectMarbles]] }
