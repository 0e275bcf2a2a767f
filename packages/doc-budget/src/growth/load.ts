import { type Change, isWithin, type Snapshot } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { instructsAgents, type Load } from '../agents/loads.js'
import { countWords } from '../prose/count.js'
import { sectionsIn, wordsIn } from '../prose/sections.js'
import { paddingIn } from './added.js'
import { allowanceFor, CORRECTION, FOR_SHORT_INSTRUCTIONS, LONG_DOCUMENT } from './allowance.js'
import { type Growth, type Overrun, overrunOf } from './overrun.js'

/** Few words are longer, so more bytes than this for each are bulk of another kind. */
const BYTES_PER_WORD = 20

/** What a change must give back of a load that is over the default limit. Its files count as one set of instructions. */
export function overrunOfLoad(load: Load, before: Load, limit: number, change: Change): Overrun | undefined {
  const { base, head } = change
  // A manual that was loaded already answers to its own budget.
  const isManual = (path: string): boolean =>
    load.files.has(path) && before.files.has(path) && !instructsAgents(path, head)
  const [now, old] = [sizeOf(load, head, isManual), sizeOf(before, base, isManual)]
  const inBytes: Growth = { unit: 'byte', size: load.bytes, limit, added: now.bytes - old.bytes }
  const wordsPerByte = now.words / Math.max(1, now.bytes)
  const inWords: Growth = {
    unit: 'word',
    size: now.words,
    limit: now.words - Math.ceil((load.bytes - limit) * wordsPerByte),
    added: now.words - old.words,
  }
  if (!overrunOf(inWords, CORRECTION) && !overrunOf(inBytes, CORRECTION, BYTES_PER_WORD)) return undefined
  const files = [...before.files.keys()].filter((path) => !isManual(path))
  const isOuter = (path: string): boolean => !isWithin(load.folder, path)
  const isInner = (path: string): boolean => !isOuter(path) || isManual(path)
  const isOnlyShortGrowth =
    load.folder !== '' &&
    sizeOf(load, head, isOuter).words <= LONG_DOCUMENT &&
    sizeOf(load, head, isInner).words - sizeOf(before, base, isInner).words <= CORRECTION.words
  const allowance = isOnlyShortGrowth
    ? FOR_SHORT_INSTRUCTIONS
    : allowanceFor('instructions', change, files, old.words - inWords.limit)
  return overrunOf(inWords, allowance) ?? overrunOf(inBytes, allowance, BYTES_PER_WORD)
}

function sizeOf(
  { files }: Load,
  snapshot: Snapshot,
  skips: (path: string) => boolean,
): Record<'words' | 'bytes', number> {
  const size = { words: 0, bytes: 0 }
  for (const [path, bytes] of files) {
    if (skips(path)) continue
    const text = snapshot.peek(path) ?? ''
    size.words += isMarkdown(path) ? wordsIn(sectionsIn(snapshot, path)) : countWords(text)
    size.bytes += bytes - paddingIn(text)
  }
  return size
}
