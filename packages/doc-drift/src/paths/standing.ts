import { extensionOf, folderOf, nameOf, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { isCode } from '../code/language.js'
import { toneAt, toneOfLine } from '../docs/tone.js'
import { namedOutsideDocs } from '../elsewhere.js'
import { isBareName, isInline, isRoute, type Mention } from './mentions.js'
import { candidatesOf, exists, moduleAt, pathsEndingIn, resolveMention } from './resolve.js'

/** Why a mention is taken for a path that does not exist. */
export interface DeadPath {
  /** `change`: it was there in the base. `history`: it was there once. `guess`: it starts in a real folder. */
  evidence: 'change' | 'history' | 'guess'
  path: string
  destination?: string
  doubtful: boolean
}

/** Every project may have these, so that naming one says little about this one. */
export const COMMON_NAME =
  /^(?:\.[^/]*|(?:index|main|app|server|config|settings|test|utils?)\.\w+|.*\.config\.\w+|[jt]sconfig\.json|package(?:-lock)?\.json|.*\.lock|.*-lock\.yaml|setup\.(?:py|cfg)|requirements\.txt|pyproject\.toml|Dockerfile|(?:src|lib|dist|build|bin|tests?|docs?|public)\/)$/

const PLACEHOLDER = /(?:^|\/)(?:path\/to|foo|bar|baz|xxx+|x|X+|NAME|N{2,}|YYYY|your|my|some)(?:[-_./]|$)/

/** A mention that is false in a snapshot, with history as the evidence if it has any. */
export function deadIn(snapshot: Snapshot, doc: string, mention: Mention): DeadPath | undefined {
  if (isBareName(mention) && COMMON_NAME.test(mention.text)) return undefined
  if (resolveMention(snapshot, doc, mention) !== undefined) return undefined
  const path = candidatesOf(snapshot, doc, mention).find((candidate) => onceHeld(snapshot).has(candidate))
  if (path === undefined) return guessed(snapshot, doc, mention)
  if (isExcused(snapshot, doc, mention)) return undefined
  if (isBareName(mention) && isKnownToCode(snapshot, mention, path)) return undefined
  if (mention.isInCommand)
    return startsInFolder(snapshot, path, mention) ? { evidence: 'history', path, doubtful: true } : undefined
  const tone = mention.tree === undefined ? toneAt(snapshot.text(doc) ?? '', mention) : undefined
  if (tone === 'example') return undefined
  const isSupposed = tone === 'supposed'
  // With its first folder gone too, the path may as well be one in the reader's project.
  const isAdrift = mention.tree === undefined && !startsInFolder(snapshot, path, mention)
  return isAdrift && isSupposed ? undefined : { evidence: 'history', path, doubtful: isAdrift || isSupposed }
}

function startsInFolder(snapshot: Snapshot, path: string, { text }: Mention): boolean {
  const depth = depthOf(text)
  return depth > 1 && snapshot.kindOf(upwardFrom(path)[depth - 1] ?? '') === 'folder'
}

function depthOf(text: string): number {
  return text.split('/').filter((name) => !/^\.*$/.test(name)).length
}

const onceHeld = oncePer(({ history }: Snapshot) => {
  const files = [...history.removedPaths()]
  return new Set([...files, ...[...new Set(files.map(folderOf))].flatMap(upwardFrom)])
})

/** Reasons for a mention to be true although nothing is at its path. */
export function isExcused(snapshot: Snapshot, doc: string, mention: Mention): boolean {
  const candidates = candidatesOf(snapshot, doc, mention)
  if (candidates.length === 0 || candidates.some((path) => snapshot.isGitIgnored(path))) return true
  if (mention.isImport) return false
  // Of a tree's missing branch, only the top is reported.
  if (mention.tree !== undefined) return isBelowListedFolder(snapshot, doc, mention)
  if (isRoute(mention)) return true
  return pathsEndingIn(snapshot, mention.text).length > 0 || toneAt(snapshot.text(doc) ?? '', mention) === 'past'
}

function isBelowListedFolder(snapshot: Snapshot, doc: string, mention: Mention): boolean {
  const parent = mention.text.slice(0, mention.text.length - (mention.end - mention.start))
  const [folder] = parent === '' ? [] : candidatesOf(snapshot, doc, { ...mention, text: parent })
  return folder !== undefined && !exists(snapshot, folder)
}

/** Most words with a slash are no path, so the cheap tests come first. */
export function guessed(snapshot: Snapshot, doc: string, mention: Mention): DeadPath | undefined {
  const path = likelyPathOf(snapshot, doc, mention)
  if (path === undefined || isExcused(snapshot, doc, mention)) return undefined
  const text = snapshot.text(doc) ?? ''
  const isExplained = isInline(mention)
    ? toneAt(text, mention) !== undefined || isKnownToCode(snapshot, mention, path)
    : mention.tree !== undefined && toneOfLine(text, mention) !== undefined
  return isExplained ? undefined : { evidence: 'guess', path, doubtful: true }
}

function likelyPathOf(snapshot: Snapshot, doc: string, mention: Mention): string | undefined {
  const { text, tree, isImport } = mention
  if (mention.isInCommand || PLACEHOLDER.test(text)) return undefined
  const candidates = candidatesOf(snapshot, doc, mention)
  if (tree !== undefined || (isImport && extensionOf(text) === '.md')) return candidates[0]
  if (depthOf(text) < 2 || /[[(]/.test(text)) return undefined
  const isCompiled = (path: string): boolean =>
    isCode(path) && moduleAt(snapshot, path.slice(0, -extensionOf(path).length)) !== undefined
  if (candidates.some(isCompiled)) return undefined
  // Without an extension, words with slashes are as often an event, a route, a branch or a package.
  if (/^\.[a-z]/.test(extensionOf(text)) || text.endsWith('/'))
    return candidates.find((path) => startsInFolder(snapshot, path, mention))
  return depthOf(text) > 2 ? candidates.find((path) => snapshot.kindOf(folderOf(path)) === 'folder') : undefined
}

/** Code that names a file may create it, or look for it in its users' projects. */
export function isKnownToCode(snapshot: Snapshot, { text }: Mention, path: string): boolean {
  // Only code below the folder that the mention counts from would write it so.
  const home = upwardFrom(path)[depthOf(text)]
  return namedOutsideDocs(snapshot, text.includes('/') ? text.replace(/^\.?\/|\/$/g, '') : nameOf(text), home)
}
