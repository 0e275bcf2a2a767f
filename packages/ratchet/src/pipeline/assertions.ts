// A check that is written in the shell itself, such as `if [ "$coverage" -lt 80 ]; then exit 1; fi`.
import type { Condition, ReachedCall } from '@jidoka/syntax/shell'
import { type Option, optionsInEnv } from '../programs/arguments.js'
import { atLeast, atMost } from '../programs/program.js'
import type { Run, Site } from './run.js'

/** The tool of every such run. */
export const ASSERTION = 'a shell condition'

/** Where a program is the condition, that program is the check. */
const IS_TEST = /^!?\s*(?:[[(]|(?:test|grep|echo|diff|cmp|git|awk|jq|curl|cat) )|\b(?:steps|needs|env)\.\S+ *[<>]/
/** These make sure that a check can run, or pass on the status of one. */
const IS_PLUMBING = /\$\?|\$#|PIPESTATUS|command -v|\bwhich\b|-[defxs] |needs[._].*result/
const IS_SET = /-[zn] "?\$\{?(\w+)/
const LIMIT = /(?:(-l[te]|<=?)|-g[te]|>=?) *["']?(\d+(?:\.\d+)?)\b|\b(\d+(?:\.\d+)?)["']? +(?:(-g[te]|>=?)|-l[te]|<=?) /

export function assertionOf(call: ReachedCall, site: Site): Run | undefined {
  const failure = failsIf(call)
  if (!failure) return undefined
  // An `exit 1` after `if TEST; then exit 0; fi` stands under that whole statement.
  const [text = '', filled = ''] = [failure.text, failure.filled].map((one) => /^if (.+?); then/.exec(one)?.[1] ?? one)
  const given = IS_SET.exec(filled)?.[1]
  const isInput = given !== undefined && !/\$\(|`/.test(call.env.get(given) ?? '')
  if (!IS_TEST.test(text) || IS_PLUMBING.test(filled) || isInput) return undefined
  const shape = filled.replace(/[\d.]+/g, '0').replace(/[\s"'{}[\]]+/g, '')
  const conditions = site.conditions.filter((one) => one !== failure)
  const [command, options] = [
    text,
    [...limitIn({ ...failure, filled }), ...optionsInEnv(call.env).filter(({ flag }) => flag.takes === undefined)],
  ]
  return { ...site, conditions, tool: ASSERTION, kind: 'unknown', command, options, operands: [shape] }
}

function failsIf({ program, args, conditions, isCondition }: ReachedCall): Condition | undefined {
  if (/^(?:exit|return|die|fail)$/.test(program))
    return args[0] === '0' || args.length === 0 ? undefined : conditions.at(-1)
  const text = [program, ...args].join(' ')
  const isTest = /^(?:\[\[?|test|diff|cmp|grep -\w*q|git diff .*--(?:exit-code|quiet))(?: |$)/.test(text)
  return isTest && !isCondition ? { text, filled: text, holds: false } : undefined
}

function limitIn({ filled, holds }: Condition): Option[] {
  const [found, below, right, left, mirrored] = LIMIT.exec(filled) ?? []
  if (found === undefined) return []
  const failsBelow = (Boolean(below ?? mirrored) === holds) !== filled.startsWith('!')
  const [name, flag] = failsBelow ? ['its floor', atLeast()] : ['its limit', atMost(Infinity)]
  return [{ name, flag, value: right ?? left ?? '' }]
}
