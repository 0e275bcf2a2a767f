import { type Change, folderOf, type Snapshot, upwardFrom, withoutExtension } from '@jidoka/core'
import { isCode } from '../code/language.js'
import type { ClaimInChange } from '../docs/claims.js'
import { destinationOf } from '../moves.js'
import { isBareName, isInline, isRoute, type Mention } from './mentions.js'
import { candidatesOf, type Confidence, exists, type Match, modulesAt, onceHeldBy, resolve } from './resolve.js'

/** What shows that a mention is a path of this repository: the base had it, history had it, or only its looks. */
export type Evidence = 'base' | 'history' | 'none'

type Said = ClaimInChange<Mention> & { change: Change }

/** A mention that leads nowhere. Whether that is worth a finding is for the policy to say. */
export interface DeadPath {
  snapshot: Snapshot
  doc: string
  mention: Mention
  /** Set where a change is judged. */
  said?: Said
  path: string
  evidence: Evidence
  confidence: Confidence
  /** Where the change put it. It equals `path` if the doc has moved instead. */
  destination?: string
}

const PLACEHOLDER =
  /(?:^|\/)(?:path\/to|foo|bar|baz|xxx+|x|X+|NAME|N{2,}|YYYY|your|my|some)(?:[-_./]|$)|[-_](?:your|my)[-_]|Here\b/

export function findDeadPath(snapshot: Snapshot, doc: string, mention: Mention, said?: Said): DeadPath | undefined {
  const isUnaffected = said?.former && doc === said.formerDoc && said.change.removedPaths.length === 0
  if (isUnaffected || isRoute(mention)) return undefined
  const now = resolve(snapshot, doc, mention)
  if (now?.confidence === 'exact') return undefined

  // Reading history is too slow for a commit hook, so a newly written path has only its looks.
  const before = said
    ? said.former && resolve(said.change.base, said.formerDoc, said.former)
    : resolve(snapshot, doc, mention, onceHeldBy(snapshot))
  const match = before ?? (said?.former ? undefined : guess(snapshot, doc, mention))
  const [path, another] = match?.paths ?? []
  if (!match || path === undefined || another !== undefined) return undefined
  if (match.confidence !== 'exact' && !mayBeShortened(mention)) return undefined

  const evidence = before ? (said ? 'base' : 'history') : 'none'
  // Another path that ends the same will do, unless the change takes away the one that was written out.
  if (now && !(evidence === 'base' && match.confidence === 'exact' && !isBareName(mention))) return undefined
  if (!exists(snapshot, path) && snapshot.isGitIgnored(path)) return undefined
  if (isBelowDeadEntry(snapshot, mention, path)) return undefined
  const destination = said && before && destinationOf(said.change, path)
  if (destination === path && (doc === said?.formerDoc || !countsFromDoc(mention))) return undefined
  return { snapshot, doc, mention, said, path, evidence, confidence: match.confidence, destination }
}

/** Where a path would be that looks like one and starts in a real folder. */
function guess(snapshot: Snapshot, doc: string, mention: Mention): Match | undefined {
  const { text, tree, isImport } = mention
  if (PLACEHOLDER.test(text) || /[[(]/.test(text)) return undefined
  const isCompiled = (path: string): boolean =>
    isCode(path) && modulesAt(withoutExtension(path)).some((source) => exists(snapshot, source))
  const fits = (path: string): boolean => {
    if (tree !== undefined || (isImport && text.endsWith('.md'))) return true
    if (/\.[a-z][a-z\d]*$|\/$/.test(text)) return startsInFolder(snapshot, path, mention) && !isCompiled(path)
    // Without an extension, words with slashes are as often an event, a branch, or a package and its symbol.
    return depthOf(mention) > 2 && !text.includes('.') && snapshot.kindOf(folderOf(path)) === 'folder'
  }
  const path = candidatesOf(snapshot, doc, mention).find(fits)
  return path === undefined ? undefined : { paths: [path], confidence: 'exact' }
}

/** Of a tree's missing branch, only the top is reported. */
function isBelowDeadEntry(snapshot: Snapshot, { text, tree, start, end }: Mention, path: string): boolean {
  if (tree === undefined || text.length === end - start) return false
  return !exists(snapshot, upwardFrom(path)[depthOf({ text: text.slice(start - end) })] ?? '')
}

/** A command needs the whole path, `./a.ts` says where it starts, and `owner/name` is as often a repository. */
function mayBeShortened({ text, isInCommand }: Mention): boolean {
  return !isInCommand && !/^\.*\//.test(text) && !/^[^/.]+\/[^/.]+$/.test(text)
}

function countsFromDoc(mention: Mention): boolean {
  return mention.isImport ?? (isInline(mention) && !mention.isInCommand && /^\.\.?\//.test(mention.text))
}

export function startsInFolder(snapshot: Snapshot, path: string, mention: Mention): boolean {
  const depth = depthOf(mention)
  return depth > 1 && snapshot.kindOf(upwardFrom(path)[depth - 1] ?? '') === 'folder'
}

export function depthOf({ text }: Pick<Mention, 'text'>): number {
  return text.split('/').filter((name) => !/^\.*$/.test(name)).length
}
