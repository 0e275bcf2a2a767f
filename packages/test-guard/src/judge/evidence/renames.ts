// Fields and methods that a change renames in the source and in the tests alike.
import { type Change, escapeRegExp, groupBy, once } from '@jidoka/core'
import { isName } from '../../model/tokens.js'
import type { Layout } from '../../program/layout.js'

/** An edit that exchanges more names than this is no plain rename. */
const MAX_NAMES = 6
const MAX_PAIRS = 200

interface Exchange {
  readonly removed: readonly string[]
  readonly added: readonly string[]
}

/**
 * Each new name by the old one. The source alone cannot tell a rename from the use of another function, so some line
 * of a test must change by just that word too.
 */
export function renamesIn(
  edits: readonly Exchange[],
  isLost: (name: string) => boolean,
  change: Change,
  layout: Layout,
): Map<string, string> {
  const tests = once(() => editedLines(change, layout))
  const renames = new Map<string, string>()
  const pairs = edits.flatMap(pairsIn).filter(([old]) => isLost(old))
  for (const [old, now] of pairs.slice(0, MAX_PAIRS)) {
    const word = new RegExp(String.raw`(?<![\w$])${escapeRegExp(old)}(?![\w$])`, 'g')
    const isCarried = (line: string): boolean => line.includes(old) && tests().added.has(line.replace(word, () => now))
    if (!renames.has(old) && tests().removed.some(isCarried)) renames.set(old, now)
  }
  return renames
}

/** Names of which an edit takes out and puts in equally many. Another type in the same place is other behaviour. */
function pairsIn({ removed, added }: Exchange): (readonly [old: string, now: string])[] {
  const [olds = [], news = []] = [removed, added].map((tokens) => [
    ...groupBy(
      tokens.filter((token) => isName(token) && !/^[A-Z]/.test(token)),
      (token) => token,
    ),
  ])
  if (olds.length > MAX_NAMES || news.length > MAX_NAMES) return []
  return olds.flatMap(([old, uses]) =>
    news.filter(([, others]) => others.length === uses.length).map(([now]) => [old, now] as const),
  )
}

function editedLines({ base, head, files }: Change, layout: Layout): { removed: string[]; added: Set<string> } {
  const linesOf = (text = ''): Set<string> => new Set(text.split('\n').map((line) => line.trim()))
  const sides = files
    .filter(({ path }) => layout.holdsTests(path))
    .map(({ before, after }) => [linesOf(before && base.peek(before)), linesOf(after && head.peek(after))] as const)
  return {
    removed: sides.flatMap(([had, has]) => [...had].filter((line) => !has.has(line))),
    added: new Set(sides.flatMap(([had, has]) => [...has].filter((line) => !had.has(line)))),
  }
}
