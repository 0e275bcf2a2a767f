// Makes a step safe to run on any machine: all but its tests and its plain shell is taken to succeed.
import type { Snapshot } from '@jidoka/core'
import type { Call } from '@jidoka/syntax/shell'
import { follow, mayRunTests, ownCallsOf } from './calls.js'
import type { Step } from './steps.js'

const PLAIN =
  /^(?:|:|\[|\[\[|true|false|test|set|trap|exit|return|break|continue|wait|export|local|unset|read|cd|pwd|echo|printf|cat|tee|head|tail|grep|cut|tr|wc|sort|uniq|seq|mkdir|touch)$/
const OUTSIDE_THE_COPY = /~|\bHOME\b|[\s>]\/(?!dev\/|tmp\/)\w/

export interface Harmless {
  readonly script: string
  /** Something that might look at the tests' result was left out, or gets it later. */
  readonly mayPassOn: boolean
}

export const runsTests = (call: Call, step: Step, snapshot: Snapshot): boolean =>
  follow(call, step.cwd, snapshot).some(mayRunTests)

/** Undefined where the step cannot be run without what was left out. */
export function harmless(step: Step, snapshot: Snapshot): Harmless | undefined {
  const calls = ownCallsOf(step)
  const isShell = ({ program, args }: Call): boolean =>
    /^(?:ba)?sh$/.test(program) && args.some((word) => /^-\w*c$/.test(word))
  const others = calls.filter((call) => !PLAIN.test(call.program) && !isShell(call) && !runsTests(call, step, snapshot))
  const firstTest = calls.findIndex((call) => runsTests(call, step, snapshot))
  // A wrapper that we do not know may run the tests itself.
  if (others.some(({ range, args }) => !range || args.some((word) => /^(?:test|pytest|vitest|jest)$/.test(word))))
    return undefined

  let [script, at] = ['', 0]
  for (const [start, end] of others.flatMap(({ range }) => (range ? [range] : [])).sort((a, b) => a[0] - b[0])) {
    if (start < at) continue
    script += `${step.script.slice(at, start)}true`
    at = end
  }
  script += step.script.slice(at)
  if (script.includes('${{') || OUTSIDE_THE_COPY.test(script)) return undefined
  return {
    script,
    mayPassOn: /GITHUB_(?:OUTPUT|ENV)/.test(script) || others.some((call) => calls.indexOf(call) > firstTest),
  }
}
