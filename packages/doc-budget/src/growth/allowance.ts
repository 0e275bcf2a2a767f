// How many words a change may add to a document that is over a default limit.
import { type Change, count, oncePer, type PastEdit, withCommas } from '@jidoka/core'
import { countWords } from '../prose/count.js'
import { isCode, wordsOfNewCode } from './added.js'
import type { Kind } from './kind.js'

export interface Allowance {
  words: number
  /** Why it is so many, as a sentence. */
  reason?: string
}

/** The default budget in words. */
export const LONG_DOCUMENT = 1000

/** What one change may add, and what a run of such changes may add together. */
const PACE = {
  instructions: { once: 79, together: 200 },
  other: { once: 300, together: 750 },
}
/** A manual may gain a word for each word of new code, within these bounds. */
const WITH_CODE = { least: 600, most: 2000 }

/** For a folder's short instructions, which the long ones above them take over the limit. */
export const FOR_SHORT_INSTRUCTIONS: Allowance = { words: PACE.other.once }
export const NONE: Allowance = { words: 0 }
/** So few words put a sentence right. They are allowed whatever came before. */
export const CORRECTION: Allowance = { words: 5 }

const newCodeOf = oncePer((change: Change) => wordsOfNewCode(change, WITH_CODE.most))

/** `files` are the paths in the base, and `excess` is how many words they were over the limit there. */
export function allowanceFor(kind: Kind, change: Change, files: readonly string[], excess: number): Allowance {
  if (kind === 'fixed') return { words: Infinity }
  if (kind === 'manual' && newCodeOf(change) > 0) {
    const words = Math.max(WITH_CODE.least, newCodeOf(change))
    return { words, reason: `With this much new code, a long manual may gain ${count(words, 'word')}.` }
  }

  const { once, together } = PACE[kind === 'instructions' ? kind : 'other']
  const edits = excess > together - once ? change.base.history.editsTo(files) : []
  const recent = Math.min(excess, smallAdditions(edits, kind, once))
  if (recent > together - once) {
    const reason = `Recent commits added ${count(recent, 'word')} in small steps, which may add up to ${withCommas(together)}.`
    return { words: Math.max(CORRECTION.words, together - recent), reason }
  }
  const subject = {
    instructions: 'Long instructions for agents',
    plan: 'A long plan or log',
    manual: 'Without new code, a long document',
  }[kind]
  return { words: once, reason: `${subject} may gain ${count(once, 'word')} in one change.` }
}

/** The net growth since the last addition that was no small step: one that a person let in, or that came with code. */
function smallAdditions(newestFirst: readonly PastEdit[], kind: Kind, once: number): number {
  let [sum, most] = [0, 0]
  for (const { added, removed, paths } of newestFirst) {
    const growth = countWords(added.join('\n')) - countWords(removed.join('\n'))
    if (growth > once || (kind === 'manual' && paths.some(isCode))) break
    sum += growth
    // An old cut pays only for the additions before it.
    most = Math.max(most, sum)
  }
  return most
}
