import { runInNewContext } from 'node:vm'
import { Refusal } from '@jidoka/core'

/** Runs synchronous work, and breaks it off at `deadline`. An agent that ends a slow hook itself may say nothing. */
export function beforeDeadline<Value>(deadline: number, work: () => Value): Value {
  const timeout = Math.ceil(deadline - Date.now())
  if (timeout <= 0) throw outOfTime()
  try {
    return runInNewContext('work()', { work }, { timeout, displayErrors: false }) as Value
  } catch (error) {
    throw (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? outOfTime() : error
  }
}

export function outOfTime(): Refusal {
  return new Refusal('It took longer than a hook may run. Run `jidoka check` yourself.')
}
