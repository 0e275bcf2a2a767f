import { createContext, Script } from 'node:vm'
import { Refusal } from '../errors.js'
import { once } from '../memo.js'
import { excerpt } from './quote.js'

const MOST_MILLISECONDS = 1000

const timer = once(() => ({ script: new Script('match()'), context: createContext({}) }))

/** Runs a match that may backtrack without end, and refuses its pattern by name if it does. */
export function withinTimeLimit<Value>(pattern: string, match: () => Value): Value {
  const { script, context } = timer()
  context.match = match
  try {
    return script.runInContext(context, { timeout: MOST_MILLISECONDS }) as Value
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
    throw new Refusal(`The pattern "${excerpt(pattern, 60)}" takes more than a second to match. Simplify it.`)
  }
}
