import { type Change, childOf, folderOf, joinPath, memoize, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { type Agent, AGENTS } from './agents.js'
import { type Instructions, type Reader, readExactly, readRoughly } from './instructions.js'

/** What one agent loads when it starts in one folder. */
export interface Load {
  agent: Agent
  folder: string
  /** The bytes that each file adds, by its real path. */
  files: Map<string, number>
  bytes: number
}

const MAX_IMPORT_HOPS = 4
const INSTRUCTION_FILE =
  /(?:^|\/)(?:(?:AGENTS(?:\.override)?|(?:\.claude\/)?CLAUDE|CLAUDE\.local|GEMINI|\.github\/copilot-instructions)\.md$|\.cursorrules$|\.(?:claude|cursor)\/rules\/|\.github\/instructions\/)/
/** Each of those has one of these, which are several times faster to find. */
const MAY_INSTRUCT = /AGENTS|CLAUDE|GEMINI|\.claude|\.cursor|\.github/

/** The paths that may instruct an agent, symlinks too, by the folder that they apply to. */
const instructionFilesOf = oncePer((snapshot: Snapshot) => {
  const homes = new Map<string, string[]>()
  for (const path of snapshot.entries.keys()) {
    const at = MAY_INSTRUCT.test(path) ? path.search(INSTRUCTION_FILE) : -1
    if (at !== -1) homes.set(path.slice(0, at), [...(homes.get(path.slice(0, at)) ?? []), path])
  }
  snapshot.preload([...homes.values()].flat())
  return homes
})

const namedFilesOf = oncePer(
  (snapshot: Snapshot) =>
    new Set([...instructionFilesOf(snapshot).values()].flat().flatMap((path) => snapshot.realPath(path) ?? [])),
)

const loadedFilesBy = oncePer((snapshot: Snapshot) =>
  oncePer((read: Reader) => new Set(loadsOf(snapshot, read).flatMap(({ files }) => [...files.keys()]))),
)

/** Whether an agent is given a file without asking for it. A README stays a manual, even where it is imported. */
export function instructsAgents(path: string, snapshot: Snapshot): boolean {
  if (/(?:^|\/)readme\.\w+$/i.test(path)) return false
  if (namedFilesOf(snapshot).has(path)) return true
  return [readRoughly, readExactly].every((read) => loadedFilesBy(snapshot)(read).has(path))
}

/** Whether a change removes a path, or touches an instruction file or anything that one imports. */
export function mayAlterLoads({ base, head, files, removedPaths }: Change): boolean {
  if (removedPaths.length > 0) return true
  const touched = new Set(files.map(({ path }) => path))
  const reached = new Set([...instructionFilesOf(head).values()].flat())
  for (const path of reached) {
    const real = head.realPath(path)
    if (real === undefined) continue
    // A new symlink is not among a change's files.
    if (touched.has(real) || base.realPath(path) !== real) return true
    for (const imported of importedBy(real, readRoughly(head, real))) reached.add(imported)
  }
  return false
}

function importedBy(path: string, { imports }: Instructions): string[] {
  return imports.flatMap((given) => (given.startsWith('/') ? [] : (joinPath(folderOf(path), given) ?? [])))
}

/** Every agent's load in every folder that gives it instructions, outer folders first. */
export function loadsOf(snapshot: Snapshot, read: Reader): Load[] {
  return [...instructionFilesOf(snapshot).keys()]
    .sort()
    .flatMap((folder) =>
      AGENTS.filter((agent) => startingFiles(snapshot, agent, folder).length > 0).map((agent) =>
        loadOf(snapshot, agent, folder, read),
      ),
    )
}

export function loadOf(snapshot: Snapshot, agent: Agent, folder: string, read: Reader): Load {
  const files = new Map<string, number>()
  let paths = upwardFrom(folder)
    .reverse()
    .flatMap((home) => startingFiles(snapshot, agent, home))
  for (let hops = 0; hops <= MAX_IMPORT_HOPS; hops += 1) {
    paths = paths.flatMap((path) => {
      const real = snapshot.kindOf(path) === 'file' ? snapshot.realPath(path) : undefined
      if (real === undefined || files.has(real)) return []
      const instructions = agent.followsImports ? read(snapshot, real) : undefined
      files.set(real, sizesIn(snapshot)(real) - ((agent.stripsComments && instructions?.commentBytes) || 0))
      return instructions ? importedBy(real, instructions) : []
    })
  }
  return { agent, folder, files, bytes: [...files.values()].reduce((sum, bytes) => sum + bytes, 0) }
}

function startingFiles(snapshot: Snapshot, { files, rules }: Agent, folder: string): string[] {
  const present = instructionFilesOf(snapshot).get(folder) ?? []
  const lists = files.map((names) =>
    names.map((name) => childOf(folder, name)).filter((path) => present.includes(path)),
  )
  const alwaysOn = present.filter(
    (path) =>
      rules &&
      path.startsWith(childOf(folder, `${rules.folder}/`)) &&
      path.endsWith(rules.suffix) &&
      rules.isAlwaysOn(/^---\n[^]*?\n---/.exec(snapshot.peek(path) ?? '')?.[0] ?? ''),
  )
  return [...(lists.find((list) => list.length > 0) ?? []), ...alwaysOn.sort()]
}

const sizesIn = oncePer((snapshot: Snapshot) =>
  memoize((path) => {
    const text = snapshot.peek(path)
    return text === undefined ? (snapshot.sizes([path])[0] ?? 0) : Buffer.byteLength(text)
  }),
)
