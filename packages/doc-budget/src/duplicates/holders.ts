import {
  childOf,
  type Context,
  folderOf,
  isGenerated,
  isVendored,
  MANIFEST_NAMES,
  memoize,
  oncePer,
  type Snapshot,
} from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { isJournal, isLanguage, isChangelogOrLicence, isSpecimen, isTranslation } from '../exemptions.js'
import { fingerprintsOf } from './prose.js'
import { eachWord, shinglesOf } from './tokens.js'

const COPY_BY_DESIGN =
  /(?:^|\/)(?:(?:versioned_docs|i18n|l10n|locales?|translations?|tests?|reports|exports)\/|code[-_]of[-_]conduct\.)/i
/** A prompt is loaded alone, so it cannot link to what it needs. */
const PROMPT = /(?:^|\/)\.[\w-]+\/(?:commands|agents|skills|prompts)\//
const README = /(?:^|\/)readme\.[a-z]+$/i
const EDITION = /^(?:v\d[\w.-]*|\d+\.[\dx.]+|latest|next|stable|current)$/
const LOCALE = /^([a-z]{2})(?:[-_][a-z]{2,4})?$/i

/** Whether a document should say things that no other says, going by its path. */
export function isOriginal(path: string, snapshot: Snapshot): boolean {
  if (!isMarkdown(path) || isVendored(path) || COPY_BY_DESIGN.test(path) || PROMPT.test(path)) return false
  return !isChangelogOrLicence(path) && !isJournal(path) && !isSpecimen(path) && !isTranslation(path, snapshot)
}

/** Whether two documents may say the same, since no reader has both before them. */
export function mayRepeat(a: string, b: string, snapshot: Snapshot): boolean {
  const isPublishedAlone = (path: string): boolean =>
    folderOf(path) !== '' && MANIFEST_NAMES.some((name) => snapshot.entries.has(childOf(folderOf(path), name)))
  return areEditions(a, b) || (README.test(a) && README.test(b) && [a, b].some(isPublishedAlone))
}

/** Whether two paths are one page in two versions or languages, as `docs/v1/a.md` and `docs/v2/a.md` are. */
function areEditions(a: string, b: string): boolean {
  const isEdition = (folder: string): boolean => {
    const language = LOCALE.exec(folder)?.[1]
    return EDITION.test(folder) || (language !== undefined && isLanguage(language))
  }
  const pageOf = (path: string): string =>
    path.replace(/(?<![^/])([^/]+)\//g, (step, name: string) => (isEdition(name) ? '' : step))
  return pageOf(a) === pageOf(b)
}

function originalsIn(context: Context): string[] {
  return context.snapshot.files.filter((path) => isOriginal(path, context.snapshot) && context.judges(path))
}

const indexesOf = oncePer<Snapshot, Map<string, Map<number, string>>>(() => new Map())

/** The documents that come first among those that share a fingerprint with `path`. */
export function earlierHolders(path: string, context: Context): string[] {
  const { snapshot, root } = context
  const index = indexesOf(snapshot).get(root) ?? firstHolders(context)
  indexesOf(snapshot).set(root, index)
  const holders = new Set(snapshot.facts(fingerprintsOf, path)?.map((print) => index.get(print) ?? path))
  return [...holders].filter((holder) => holder !== path)
}

function firstHolders(context: Context): Map<number, string> {
  const index = new Map<number, string>()
  const written = originalsIn(context).filter((path) => !isGenerated(context.snapshot, path))
  for (const [path, prints] of context.snapshot.factsOfAll(fingerprintsOf, written))
    for (const print of prints) if (!index.has(print)) index.set(print, path)
  return index
}

/** Short, since in the source the addresses of links break up a passage's words. */
const PROBE_WORDS = 5
const MIN_PROBES_FOUND = 12

/** For each of some documents, those whose source has many phrases of its given passages. It parses nothing. */
export function likelyHolders(passages: ReadonlyMap<string, number[][]>, context: Context): (path: string) => string[] {
  const { snapshot } = context
  const probesOf = memoize((path) => (passages.get(path) ?? []).flatMap((words) => shinglesOf(words, PROBE_WORDS)))
  const wanted = new Set([...passages.keys()].flatMap(probesOf))
  const originals = originalsIn(context)
  snapshot.preload(originals)
  const suspects = originals.flatMap((holder) => {
    const words: number[] = []
    eachWord(snapshot.peek(holder) ?? '', (word) => words.push(word))
    const found = new Set(shinglesOf(words, PROBE_WORDS).filter((probe) => wanted.has(probe)))
    return found.size >= MIN_PROBES_FOUND && !isGenerated(snapshot, holder) ? [{ holder, found }] : []
  })
  return (path) =>
    suspects
      .filter(({ holder, found }) => holder !== path && countIn(found, probesOf(path)) >= MIN_PROBES_FOUND)
      .map(({ holder }) => holder)
}

function countIn(found: ReadonlySet<number>, probes: readonly number[]): number {
  return probes.reduce((sum, probe) => sum + Number(found.has(probe)), 0)
}
