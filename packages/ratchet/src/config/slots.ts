import { type Change, childOf, folderOf, nameOf, once, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { isScript } from '@jidoka/syntax/javascript'
import { manifestsAbove, resolveImport } from '@jidoka/syntax/resolve'
import { Reader } from '@jidoka/syntax/settings'
import { looksForeign } from '../files.js'
import { type Reading, sectionOf, type Tool } from './tool.js'
import { TOOLS } from '../programs/index.js'

/** A place where a tool finds a config: a folder, under any of the usual names, or one file of another name. */
export interface Slot {
  tool: Tool
  folder: string
  variant?: string
}

export interface Loaded {
  path: string
  reading: Reading
  reader: Reader
}

export function slotsOf(path: string): Slot[] {
  const [folder, name] = [folderOf(path), nameOf(path)]
  return TOOLS.flatMap((tool) => {
    if (tool.configs.includes(name) || tool.companions?.includes(name)) return { tool, folder }
    return tool.variants?.test(name) ? { tool, folder, variant: name } : []
  })
}

function read(tool: Tool, path: string, reader: Reader): Reading | undefined {
  const content = once(() => sectionOf(path, reader, tool.sections))
  if (tool.sections?.[nameOf(path)] && content() === undefined) return undefined
  return tool.read({
    path,
    folder: folderOf(path),
    reader,
    get content() {
      return content()
    },
  })
}

export function load({ tool, folder, variant }: Slot, snapshot: Snapshot): Loaded | undefined {
  for (const name of variant === undefined ? tool.configs : [variant]) {
    const [path, reader] = [childOf(folder, name), new Reader(snapshot)]
    const reading = reader.has(path) ? read(tool, path, reader) : undefined
    if (reading || reader.failed) return { path, reading: reading ?? { blocks: [] }, reader }
  }
  return undefined
}

/** What the tool does in a folder that has no config. */
export function loadDefaults({ tool, folder, variant }: Slot, snapshot: Snapshot): Loaded {
  const [path, reader] = [childOf(folder, variant ?? 'no-config.json'), new Reader(snapshot)]
  return { path, reading: read(tool, path, reader) ?? { blocks: [] }, reader }
}

export function loadAbove({ tool, folder }: Slot, snapshot: Snapshot): Loaded | undefined {
  for (const home of upwardFrom(folder).slice(1)) {
    const loaded = load({ tool, folder: home }, snapshot)
    if (loaded) return loaded
  }
  return undefined
}

export const configsIn = oncePer(({ files }: Snapshot): string[] => {
  const names = new Set(TOOLS.flatMap(({ configs }) => configs))
  const variants = new RegExp(TOOLS.flatMap(({ variants }) => variants?.source ?? []).join('|'))
  return files.filter((path) => (names.has(nameOf(path)) || variants.test(nameOf(path))) && !looksForeign(path))
})

const SHARED_SETTINGS = /config|lint|preset|rules|biome|ruff|vitest|jest|coverage|base\.json/i
const MANIFESTS = /(?:^|\/)(?:package\.json|Cargo\.toml)$/

/** The slots whose readings a change may have altered: its own configs, and those that extend or import its files. */
export function affectedSlots(change: Change): Slot[] {
  const changed = change.files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat())
  const edited = change.files.flatMap(({ before, after }) => (before === after && after) || [])
  const paths = new Set([...changed, ...importersOf(edited, change.head), ...extendersOf(edited, change.head)])
  const slots = [...paths].filter((path) => !looksForeign(path)).flatMap(slotsOf)
  return [...new Map(slots.map((slot) => [`${slot.tool.name}\0${slot.folder}\0${slot.variant}`, slot])).values()]
}

/** The scripted configs above the edited files that reach one of them by relative imports. It parses nothing. */
function importersOf(edited: readonly string[], snapshot: Snapshot): string[] {
  const targets = new Set(edited.filter((path) => isScript(path) || path.endsWith('.json')))
  const folders = new Set([...targets].flatMap((path) => upwardFrom(folderOf(path))))
  const configs = [...folders]
    .flatMap((folder) => snapshot.children(folder).map((name) => childOf(folder, name)))
    .filter(
      (path) => /(?:config|rc|cruiser|workspace)\b[^/]*$/.test(path) && isScript(path) && slotsOf(path).length > 0,
    )
  snapshot.preload(configs)
  const reaches = (path: string, depth: number): boolean =>
    [...(snapshot.peek(path) ?? '').matchAll(/(?:from |require\()['"](\.[^'"\n]*)/g)].some(([, specifier = '']) => {
      const found = resolveImport(snapshot, path, specifier)
      return found.kind === 'file' && (targets.has(found.path) || (depth > 1 && reaches(found.path, depth - 1)))
    })
  return configs.filter((path) => reaches(path, 2))
}

/** The configs anywhere that name an edited file of shared settings, or its package. */
function extendersOf(edited: readonly string[], snapshot: Snapshot): string[] {
  // A config that is read in its own right needs no second report from each that extends it.
  const shared = edited.filter(
    (path) => SHARED_SETTINGS.test(path) && /\.(?:[cm]?[jt]s|jsonc?|ya?ml|toml)$/.test(path) && !MANIFESTS.test(path),
  )
  const isOnlyShared = (path: string): boolean => slotsOf(path).length === 0 || /config/.test(nameOf(folderOf(path)))
  const sources = shared.filter((path) => isOnlyShared(path) && !/(?:^|\/)(?:tests?|\.github)\//.test(path))
  if (sources.length === 0) return []
  const needles = sources.flatMap((path) => {
    const stem = nameOf(path).replace(/\.\w+$/, '')
    const home = manifestsAbove(snapshot, folderOf(path))[0]?.name ?? ''
    const name = stem === 'index' ? nameOf(folderOf(path)) : stem
    const endings = ["'", '"', '.'].map((ending) => `/${name}${ending}`)
    return [...endings, `"${nameOf(path)}"`, ...(/config|lint/.test(home) ? [home] : [])]
  })
  const candidates = configsIn(snapshot).filter((path) => !MANIFESTS.test(path))
  const needsScripts = sources.every(isScript)
  const likely = needsScripts ? candidates.filter((path) => !/[jt]sconfig/.test(nameOf(path))) : candidates
  return snapshot.mentioning(needles, likely)
}
