// The declarations and files whose last user a change may have taken away, or never given.
import { type Change, childOf, defineFacts, folderOf, type Snapshot } from '@jidoka/core'
import { type Declaration, declarationsIn, languageOf } from '@jidoka/syntax/languages'
import { codeLinesOf, isComment, mayDeclare, wordsIn } from '../source/declared.js'
import { isProduct } from '../source/kinds.js'
import { stemOf } from './mentions.js'

export interface Candidate extends Declaration {
  file: string
}

/** The declaration, and a call of itself. */
const MOST_OWN_MENTIONS = 2

/** The declarations that their own file does not use. Its body and its comment do not count for one. */
export const lonelyOf = defineFacts<readonly Declaration[]>({
  name: 'code/lonely',
  version: 1,
  extract(file) {
    return declarationsIn(file).filter((one) => isJudged(one, file.extension) && !isUsedIn(file.text, one))
  },
})

function isJudged({ kind, isExported, isImplicitlyUsed, inTest }: Declaration, extension: string): boolean {
  if (isImplicitlyUsed || inTest) return false
  return kind === 'method' ? extension === '.java' && !isExported : kind === 'function' || isExported
}

function isUsedIn(text: string, { name, range: [start, end] }: Declaration): boolean {
  for (let at = text.indexOf(name); at !== -1 && name !== ''; at = text.indexOf(name, at + name.length)) {
    if (at >= start && at < end) continue
    const isWhole = !/[\p{L}\p{N}_$]/u.test(text.charAt(at - 1) + text.charAt(at + name.length))
    if (isWhole && !isComment(text.slice(text.lastIndexOf('\n', at) + 1, at + 1))) return true
  }
  return false
}

export function lonelyIn(snapshot: Snapshot, file: string): Candidate[] {
  return /\.d\.[cm]?ts$/.test(file) ? [] : (snapshot.facts(lonelyOf, file) ?? []).map((one) => ({ ...one, file }))
}

export function candidatesOf(change: Change): { declarations: Candidate[]; files: string[] } {
  const { base, head } = change
  const sources = change.files.filter(({ path }) => languageOf(path))
  const [befores, afters] = [sources.flatMap(({ before }) => before ?? []), sources.flatMap(({ after }) => after ?? [])]
  base.preload(befores)
  head.preload(afters)
  const [old, now] = [countsIn(base, befores), countsIn(head, afters)]
  const gained = new Set([...now].flatMap(([word, times]) => (old.has(word) || times > MOST_OWN_MENTIONS ? [] : word)))
  // One that is left may be the declaration.
  const lost = new Set([...old].flatMap(([word, times]) => ((now.get(word) ?? 0) < Math.min(times, 2) ? word : [])))
  const losers = befores.filter((file) => wordsIn(base.peek(file)).some((word) => lost.has(word)))
  const reached = [
    ...new Set(losers.flatMap((file) => reachedFrom(base, file, lost)).flatMap((file) => change.pathAfter(file) ?? [])),
  ].filter(isProduct)
  const named = (words: ReadonlySet<string>, files: readonly string[]): Candidate[] =>
    files
      .filter((file) => holdsLonely(head, file, words))
      .flatMap((file) => lonelyIn(head, file))
      .filter(({ name }) => words.has(name))
  head.preload(reached)
  const isDropped = (file: string): boolean =>
    !afters.some((other) => other !== file && head.peek(other)?.includes(stemOf(file)))
  const added = sources.flatMap(({ before, after }) => (before === undefined && after) || [])
  return {
    declarations: [...named(gained, afters.filter(isProduct)), ...named(lost, reached)],
    files: [...added, ...reached.filter((file) => !afters.includes(file) && isDropped(file))].filter(isProduct),
  }
}

function countsIn(snapshot: Snapshot, files: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const file of files)
    for (const word of codeLinesOf(snapshot.peek(file)).flatMap(wordsIn)) counts.set(word, (counts.get(word) ?? 0) + 1)
  return counts
}

/** Whether a file may declare one of some words, and hardly mentions it again. */
function holdsLonely(snapshot: Snapshot, file: string, words: ReadonlySet<string>): boolean {
  const declared = codeLinesOf(snapshot.peek(file))
    .flatMap(mayDeclare)
    .filter((word) => words.has(word))
  const counts = declared.length === 0 ? undefined : countsIn(snapshot, [file])
  return declared.some((word) => (counts?.get(word) ?? 0) <= MOST_OWN_MENTIONS)
}

/** The files whose declarations a file can name: itself, those that it imports, and in Go the rest of its package. */
function reachedFrom(snapshot: Snapshot, file: string, lost: ReadonlySet<string>): string[] {
  const language = languageOf(file)
  const imported = ((language && snapshot.facts(language.imports, file)) || []).flatMap((one) => {
    const mayTake =
      language?.name === 'javascript' ||
      one.names.some((name) => lost.has(name) || (name === '*' && one.kind !== 'part'))
    const to = mayTake ? language?.resolve(snapshot, file, one) : undefined
    return to?.kind === 'file' ? (to.files ?? to.path) : []
  })
  const folder = folderOf(file)
  const siblings = language?.cycles === 'packages' ? snapshot.children(folder).map((name) => childOf(folder, name)) : []
  return [file, ...imported, ...siblings]
}
