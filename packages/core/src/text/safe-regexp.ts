import { messageOf, Refusal } from '../errors.js'
import { once } from '../memo.js'
import { compileAutomaton } from './automaton.js'
import { excerpt } from './quote.js'

/** The native engine tries this many ways to match in about a millisecond. */
const MOST_WAYS = 300_000

export interface SafeRegExp {
  test(text: string): boolean
  /** The match, then its groups. */
  exec(text: string): readonly (string | undefined)[] | null
}

/**
 * A regular expression from the repository, which cannot stall a run. Where it might backtrack for long, a slower engine
 * that never does gives the answer. `written` is the glob that it was made from, if any. Throws as `new RegExp` does.
 */
export function safeRegExp(source: string, written = source): SafeRegExp {
  const native = new RegExp(source)
  const longest = longestSafeText(source, written)
  const automaton = once(() => compileAutomaton(source))
  const execSlowly: SafeRegExp['exec'] = (text) => {
    try {
      return automaton()(text)
    } catch (error) {
      const reason = error instanceof RangeError && !/call stack/.test(error.message) ? `: ${messageOf(error)}` : ''
      throw new Refusal(`The pattern "${excerpt(written, 60)}" is too intricate to match${reason}. Simplify it.`)
    }
  }
  return {
    test: (text) => (text.length <= longest ? native.test(text) : execSlowly(text) !== null),
    exec: (text) => (text.length <= longest ? native.exec(text) : execSlowly(text)),
  }
}

/** k wildcards can share n characters in about n^k / k! ways, and each choice multiplies that. */
function longestSafeText(source: string, written: string): number {
  if (/\)[*+{]/.test(source.replace(/\\./g, '_'))) return -1
  // A star that is a whole name, or that ends a glob, has only one way to match.
  const open = written.replace(/(?<![^/])\*(?=\/)|\*\*?$/g, '')
  const wildcards = (open.match(/[*+]+|\{\d+,|!\(/g)?.length ?? 0) + Number(!source.startsWith('^'))
  const choices = written.split(/[({]/).reduce((product, part) => product * part.split(/[,|]/).length, 1)
  let ways = MOST_WAYS / choices / 2 ** (written.split(/(?<!\()\?/).length - 1)
  if (ways < 1) return -1
  for (let factor = 2; factor <= wildcards; factor += 1) ways *= factor
  return wildcards > 10 ? -1 : ways ** (1 / Math.max(1, wildcards)) - wildcards
}
