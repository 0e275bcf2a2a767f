import { native } from '../../../evaluate/runtime.js'
import type { Term } from '../../../model/term.js'
import { CONTEXT, runnerWord } from '../styles/runner.js'
import type { Framework } from './framework.js'

/** tap and tape. */
export const tap: Framework = {
  module(specifier) {
    if (specifier !== 'tap') return specifier === 'tape' ? runnerWord('test') : undefined
    const root: Term = native('t', {
      member: (name, runtime) => (name === 'default' || name === 't' ? root : CONTEXT.native?.member?.(name, runtime)),
    })
    return root
  },
}
