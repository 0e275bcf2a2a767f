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

function placementOf(snapshot: Snapshot, doc: string, entries: readonly string[]): Placement | undefined {
  const folders = upwardFrom(folderOf(doc))
  const placements = folders.map(
    (folder): Placement =>
      (entry) =>
        joinPath(folder, entry),
  )
  // The top line may be the project's name, or a folder that lies deeper.
  const [first = ''] = entries
  const top = first.endsWith('/') ? first : `${first}/`
  const isOneTree = entries.length > 1 && entries.slice(1).every((entry) => entry.startsWith(top))
  const homes = isOneTree ? [...pathsEndingIn(snapshot, top).slice(0, 20), ...folders] : []
  placements.push(
    ...homes.map(
      (home): Placement =>
        (entry) =>
          joinPath(home, entry.slice(top.length)),
    ),
  )

  const scored = placements.map((place, index) => {
    const judged = index < folders.length ? entries : entries.slice(1)
    const paths = judged.map(place).filter((path) => isPath(path) && !snapshot.isGitIgnored(path))
    const found = paths.filter((path) => isPath(path) && exists(snapshot, path)).length
    // Any project has a few of the usual names, so a tree under another name must fit well.
    const isRenamed = index >= placements.length - folders.length && isOneTree
    return {
      place,
      found,
      fits: found >= (index < folders.length || isRenamed ? 2 : 1) && found >= (isRenamed ? 0.7 : 0.5) * paths.length,
    }
  })
  return scored.filter(({ fits }) => fits).sort((a, b) => b.found - a.found)[0]?.place
}

function isPath(path: string | undefined): path is string {
  return path !== undefined && path !== ''
}
