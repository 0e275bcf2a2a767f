import {
  extensionOf,
  folderOf,
  groupBy,
  joinPath,
  memoize,
  nameOf,
  oncePer,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { type Mention, mentionsOf } from './mentions.js'

const AGENT_INSTRUCTIONS = /(?:^|\/)(?:CLAUDE|AGENTS?|GEMINI|QWEN)(?:\.local)?\.md$|(?:^|\/)\.claude\//
const MODULE_EXTENSION = /^\.(?:[cm]?[jt]s|[jt]sx|vue|svelte|py|go|rs|java)$/

/** The paths that a mention may stand for, the likeliest first. */
export function candidatesOf(snapshot: Snapshot, doc: string, { text, tree, isImport }: Mention): string[] {
  if (tree !== undefined) return [treesOf(snapshot)(doc).get(tree)?.(text)].filter(isPath)
  if (isImport && !AGENT_INSTRUCTIONS.test(doc)) return []
  const folders = text.startsWith('/') ? [''] : upwardFrom(folderOf(doc))
  return folders.map((folder) => joinPath(folder, text)).filter(isPath)
}

/** What a mention names: a file, a folder, or a module that is written without its extension. */
export function resolveMention(snapshot: Snapshot, doc: string, mention: Mention): string | undefined {
  const candidates = candidatesOf(snapshot, doc, mention)
  return (
    candidates.find((path) => exists(snapshot, path)) ??
    (mention.text.endsWith('/') ? undefined : candidates.map((path) => moduleAt(snapshot, path)).find(isPath))
  )
}

export function exists(snapshot: Snapshot, path: string): boolean {
  return snapshot.entries.has(path) || snapshot.kindOf(path) !== undefined
}

export function moduleAt(snapshot: Snapshot, stem: string): string | undefined {
  const name = nameOf(stem)
  const file = snapshot
    .children(folderOf(stem))
    .find((child) => child.startsWith(name) && MODULE_EXTENSION.test(child.slice(name.length)))
  return file && stem + extensionOf(file)
}

const pathsByName = oncePer((snapshot: Snapshot) => {
  const folders = new Set([...new Set(snapshot.files.map(folderOf))].flatMap(upwardFrom))
  return groupBy([...snapshot.entries.keys(), ...folders], nameOf)
})

/** The files and folders anywhere whose path ends with these words, as writers often shorten one. */
export function pathsEndingIn(snapshot: Snapshot, text: string): string[] {
  const tail = joinPath('', text)
  return tail ? (pathsByName(snapshot).get(nameOf(tail)) ?? []).filter((path) => `/${path}`.endsWith(`/${tail}`)) : []
}

type Placement = (entry: string) => string | undefined

/** Where each tree of a doc lies in the repository. A tree that mostly lies nowhere is an illustration, and has no place. */
const treesOf = oncePer((snapshot: Snapshot) =>
  memoize((doc) => {
    const entries = (snapshot.facts(mentionsOf, doc) ?? []).filter(({ tree }) => tree !== undefined)
    const trees = [...groupBy(entries, ({ tree }) => tree)]
    return new Map(
      trees.map(([tree, mentions]) => [
        tree,
        placementOf(
          snapshot,
          doc,
          mentions.map(({ text }) => text),
        ),
      ]),
    )
  }),
)

/** A way to lay a tree over the repository, and how many of its entries must then exist. */
interface Reading {
  place: Placement
  entries: readonly string[]
  least: { count: number; share: number }
}

function placementOf(snapshot: Snapshot, doc: string, entries: readonly string[]): Placement | undefined {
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
  const namesakes = pathsEndingIn(snapshot, top)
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
