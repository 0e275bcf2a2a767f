// The words that most frameworks share.
import type { Runtime } from '../../../evaluate/runtime.js'
import type { Term } from '../../../model/term.js'
import { assertObject } from './assert.js'
import { EXPECT, FAIL } from './expect.js'
import { CONTEXT, runnerWord } from './runner.js'
import { typeAssertion } from './types.js'

export function usualWord(name: string, isImported: boolean): Term | undefined {
  if (name === 'expect') return EXPECT
  if (name === 'assert') return assertObject(isImported ? 'chai' : 'node')
  return name === 'fail' ? FAIL : (typeAssertion(name) ?? runnerWord(name))
}

/** A member of a test's context that reached a function in a way that we did not follow. */
export function contextMember(of: Term, name: string, runtime: Runtime): Term | undefined {
  return of.alias === 't' && of.name.startsWith('argument') ? CONTEXT.native?.member?.(name, runtime) : undefined
}
