import { folderOf, groupBy, joinPath, memoize, nameOf, once, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { isBareName, isInline, type Mention, mentionsOf } from './mentions.js'

/** `exact`: the whole path from the doc's folder or one above. `shortened`: its end, `jobs/queue.ts`. `bare`: its name alone. */
export type Confidence = 'exact' | 'shortened' | 'bare'

/** Several paths if the mention is the end of each. */
export interface Match {
  paths: readonly string[]
  confidence: Confidence
}

/** The files and folders of one time. */
interface Listing {
  has(path: string): boolean
  byName(): ReadonlyMap<string, readonly string[]>
}

const AGENT_INSTRUCTIONS = /(?:^|\/)(?:CLAUDE|AGENTS?|GEMINI|QWEN)(?:\.local)?\.md$|(?:^|\/)\.claude\//
const MODULE_EXTENSIONS = 'ts tsx mts cts js jsx mjs cjs vue svelte py go rs java'.split(' ')

/** What a mention names in a snapshot, or in the listing of what it once held. */
export function resolve(
  snapshot: Snapshot,
  doc: string,
  mention: Mention,
  listing = presentIn(snapshot),
): Match | undefined {
  const candidates = candidatesOf(snapshot, doc, mention)
  const modules = (): string[] =>
    mention.text.endsWith('/') ? [] : candidates.filter((stem) => listing.has(folderOf(stem))).flatMap(modulesAt)
  const path = candidates.find(listing.has) ?? modules().find(listing.has)
  if (path !== undefined) return { paths: [path], confidence: 'exact' }
  const paths = isInline(mention) ? pathsEndingIn(listing, mention.text) : []
  return paths.length > 0 ? { paths, confidence: isBareName(mention) ? 'bare' : 'shortened' } : undefined
}

/** The paths that a mention may stand for, the likeliest first. */
export function candidatesOf(snapshot: Snapshot, doc: string, { text, tree, isImport }: Mention): string[] {
  if (tree !== undefined) return [treesOf(snapshot)(doc).get(tree)?.(text)].filter(isPath)
  if (isImport && !AGENT_INSTRUCTIONS.test(doc)) return []
  const folders = text.startsWith('/') ? [''] : upwardFrom(folderOf(doc))
  return folders.map((folder) => joinPath(folder, text)).filter(isPath)
}

export function exists(snapshot: Snapshot, path: string): boolean {
  return snapshot.entries.has(path) || snapshot.kindOf(path) !== undefined
}

/** The files that a module may be, when it is written without its extension. */
export function modulesAt(stem: string): string[] {
  return MODULE_EXTENSIONS.map((extension) => `${stem}.${extension}`)
}

const presentIn = oncePer((snapshot: Snapshot): Listing => ({
  has: (path) => exists(snapshot, path),
  byName: once(() => groupBy(withFolders([...snapshot.entries.keys()]), nameOf)),
}))

export const onceHeldBy = oncePer(({ history }: Snapshot): Listing => {
  const paths = new Set(withFolders([...history.removedPaths()]))
  return { has: (path) => paths.has(path), byName: once(() => groupBy([...paths], nameOf)) }
})

function withFolders(files: readonly string[]): string[] {
  return [...files, ...new Set([...new Set(files.map(folderOf))].flatMap(upwardFrom))]
}

function pathsEndingIn(listing: Listing, text: string): string[] {
  const tail = joinPath('', text)
  return tail ? (listing.byName().get(nameOf(tail)) ?? []).filter((path) => `/${path}`.endsWith(`/${tail}`)) : []
}

type Placement = (entry: string) => string | undefined

/** Where each tree of a doc lies in the repository. A tree that mostly lies nowhere is an illustration, and has no place. */
const treesOf = oncePer((snapshot: Snapshot) =>
  memoize((doc) => {
    const entries = (snapshot.facts(mentionsOf, doc) ?? []).filter(({ tree }) => tree !== undefined)
    const trees = [...groupBy(entries, ({ tree }) => tree)]
    return new Map(trees.map(([tree, mentions]) => [tree, placementOf(snapshot, doc, mentions)]))
  }),
)

/** A way to lay a tree over the repository, and how many of its entries must then exist. */
interface Reading {
  place: Placement
  entries: readonly string[]
  least: { count: number; share: number }
}

function placementOf(snapshot: Snapshot, doc: string, mentions: readonly Mention[]): Placement | undefined {
  const entries = mentions.map(({ text }) => text)
  const fitting = readingsOf(snapshot, doc, entries).flatMap(({ place, entries: judged, least }) => {
    const paths = judged
      .map(place)
      .filter(isPath)
      .filter((path) => exists(snapshot, path) || !snapshot.isGitIgnored(path))
    const found = paths.filter((path) => exists(snapshot, path)).length
    return found >= least.count && found >= least.share * paths.length ? { place, found } : []
  })
  return fitting.sort((a, b) => b.found - a.found)[0]?.place
}

function readingsOf(snapshot: Snapshot, doc: string, entries: readonly string[]): Reading[] {
  const folders = upwardFrom(folderOf(doc))
  const asWritten = folders.map((folder): Reading => ({
    place: (entry) => joinPath(folder, entry),
    entries,
    least: { count: 2, share: 0.5 },
  }))
  const [first = '', ...below] = entries
  const top = first.endsWith('/') ? first : `${first}/`
  if (below.length === 0 || !below.every((entry) => entry.startsWith(top))) return asWritten

  const under = (home: string, least: Reading['least']): Reading => ({
    place: (entry) => joinPath(home, entry.slice(top.length)),
    entries: below,
    least,
  })
  const namesakes = pathsEndingIn(presentIn(snapshot), top)
  return [
    ...asWritten,
    // The top line may be a folder that lies deeper, if there is no doubt which.
    ...(namesakes.length === 1 ? namesakes : []).map((home) => under(home, { count: 1, share: 0.5 })),
    // Or it is the project's name. Any project has a few of the usual files, so the rest must fit well.
    ...folders.map((home) => under(home, { count: 2, share: 0.7 })),
  ]
}

function isPath(path: string | undefined): path is string {
  return path !== undefined && path !== ''
}
