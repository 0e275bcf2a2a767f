import { withinTimeLimit } from './time-limit.js'

/** The native engine tries this many ways to match in about a millisecond. */
const MOST_WAYS = 300_000

export interface SafeRegExp {
  test(text: string): boolean
  /** The match, then its groups. */
  exec(text: string): readonly (string | undefined)[] | null
}

/**
 * A regular expression from the repository, which cannot stall a run: a match that takes a second is refused by name.
 * `written` is the glob that it was made from, if any. Throws as `new RegExp` does.
 */
export function safeRegExp(source: string, written = source): SafeRegExp {
  const native = new RegExp(source)
  // The timer costs a hundred times as much as an ordinary match.
  const longest = longestSafeText(source, written)
  const exec: SafeRegExp['exec'] = (text) =>
    text.length <= longest ? native.exec(text) : withinTimeLimit(written, () => native.exec(text))
  return { exec, test: (text) => (text.length <= longest ? native.test(text) : exec(text) !== null) }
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
