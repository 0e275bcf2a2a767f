import { childOf, folderOf, isWithin, nameOf, once, pathsBelow, upwardFrom } from '@jidoka/core'
import type { Change, Snapshot } from '@jidoka/core'
import { entriesOf, formatOf, spell, tableOf } from '@jidoka/syntax/settings'
import { handWritten, isSideProject } from '../files.js'
import { greatest, minorIf, unsureIf } from '../loss.js'
import { asRun } from '../pipeline/as-run.js'
import { definesPipeline } from '../pipeline/entries.js'
import { compareReadings, type ConfigLoss } from './compare.js'
import { configsIn, load, loadAbove, loadDefaults, type Loaded, type Slot, slotsOf } from './slots.js'
import type { Tool } from './tool.js'
import { TOOLS } from '../programs/index.js'

export interface PlacedLoss extends ConfigLoss {
  /** The changed file that brought it about. */
  file: string
}

/** What a change loosens in one slot. It follows a config that is renamed, changes format, or gives way to another. */
export function lossesIn(slot: Slot, change: Change): PlacedLoss[] {
  const { base, head } = change
  const [own, current] = [load(slot, base), load(slot, head)]
  if (!own && (!current || isMovedHere(current, change))) return []
  const before = own ?? predecessorOf(slot, base)
  if (!before || before.reader.failed) return []
  const after = current ?? successorOf(slot, before, change)
  if (after?.reader.failed) return []

  const changed = new Set(change.files.flatMap(({ before: old, path }) => [old ?? path, path]))
  const sources = [...(after?.reader.touched ?? []), ...before.reader.touched].filter((path) => changed.has(path))
  const companion = sources.find((path) => slot.tool.companions?.includes(nameOf(path)))
  const [source] = sources
  if (source === undefined) return []
  const isTakenOver = takeover(slot, change, after?.reading.isParent)
  const file = change.pathAfter(source) ?? source
  if (!after) return abandoned(slot, before, change, isTakenOver).map((loss) => ({ ...loss, file }))

  const isMigration = own !== undefined && current !== undefined && stemOf(before.path) !== stemOf(after.path)
  const isUpgrade = (isMigration && slot.tool.activity === 'linted') || upgradesTool(slot, change)
  const folder = after.reading.home ?? (current ? slot.folder : folderOf(change.pathAfter(before.path) ?? before.path))
  const pair = { tool: slot.tool, folder, before: before.reading, after: after.reading, isUpgrade }
  // Settings that went with their file may have moved to where we cannot see them, such as a command line.
  const isUnsure = slot.tool.guessedFor !== undefined || (!current && slot.tool.activity === 'type-checked')
  const doubt = minorIf(isSideProject(`${slot.folder}/`)) ?? unsureIf(isUnsure)
  const losses = compareReadings(pair, change, isTakenOver)
  const run = losses.length > 0 ? asRun(pair, change) : undefined
  const felt = run ? compareReadings(run, change, isTakenOver) : losses
  return losses.flatMap(({ loss, setting, files }) => {
    if (!felt.some((one) => one.setting === setting)) return []
    const home = setting === undefined ? (companion ?? file) : file
    return { setting, files, file: home, loss: { ...loss, doubt: greatest(loss.doubt, doubt) } }
  })
}

function stemOf(path: string): string {
  return nameOf(path).replace(/(?<=.)\.\w+$/, '')
}

function isMovedHere({ path }: Loaded, change: Change): boolean {
  return (change.pathBefore(path) ?? path) !== path
}

function predecessorOf(slot: Slot, base: Snapshot): Loaded | undefined {
  const { tool, folder, variant } = slot
  // Exceptions that arrive with their program take nothing away.
  const program = tool.guessedFor?.(variant)
  if (program !== undefined)
    return base.mentioning([program], base.files.filter(definesPipeline)).length > 0
      ? loadDefaults(slot, base)
      : undefined
  if (variant !== undefined) return undefined
  if (tool.nests) return loadAbove(slot, base)
  // A first config loosens a runner only if the runner was at work before, with its defaults.
  const manifests = ['package.json', 'pyproject.toml'].map((name) => base.peek(childOf(folder, name)) ?? '')
  const wasInUse =
    tool.runsBare &&
    tool.activity === 'run as tests' &&
    manifests.some((text) => text.includes(tool.name.toLowerCase()))
  return wasInUse && !loadAbove(slot, base) ? loadDefaults(slot, base) : undefined
}

function successorOf(slot: Slot, before: Loaded, change: Change): Loaded | undefined {
  const { base, head } = change
  const { tool, folder, variant } = slot
  const moved = change.pathAfter(before.path)
  const renamed = moved === before.path ? undefined : slotsOf(moved ?? '').find((other) => other.tool === tool)
  if (renamed) return load(renamed, head)
  if (variant !== undefined || !pathsBelow(folder, head.files).some((path) => tool.subjects.test(path)))
    return undefined

  const rivals = TOOLS.filter((other) => other !== tool && other.activity === tool.activity && !other.guessedFor)
  const replacement = rivals
    .map((other) => ({ tool: other, folder }))
    .find((other) => load(other, head) && !load(other, base))
  // All coverage tools are read into the same settings, so a floor must survive a change of tool.
  if (replacement) return tool.activity === 'measured for coverage' ? withoutScope(load(replacement, head)) : undefined
  const above = loadAbove(slot, head)
  if (above) return tool.nests ? above : undefined
  return tool.runsBare ? withoutScope(loadDefaults(slot, head)) : undefined
}

function withoutScope(loaded: Loaded | undefined): Loaded | undefined {
  return loaded && { ...loaded, reading: { blocks: loaded.reading.blocks } }
}

/** The config is gone, and nothing stands in its place. */
function abandoned(slot: Slot, before: Loaded, change: Change, isTakenOver: (path: string) => boolean): ConfigLoss[] {
  const { tool, folder, variant } = slot
  if (variant !== undefined || tool.runsBare || loadAbove(slot, change.head)) return []
  const left = pathsBelow(folder, change.head.files).filter(
    (path) => tool.subjects.test(path) && change.pathBefore(path) === path && before.reading.scope?.has(path),
  )
  const files = handWritten(change.head, left).filter((path) => !isTakenOver(path))
  const isReplaced = configsIn(change.head).some(
    (path) =>
      change.pathBefore(path) === undefined && slotsOf(path).some((other) => other.tool.activity === tool.activity),
  )
  return files.length > 0
    ? [{ loss: { kind: 'files', files, activity: tool.activity, doubt: unsureIf(isReplaced) }, files }]
    : []
}

/** Tests whether another config does the same for a file that this one lets go. */
function takeover({ tool, folder, variant }: Slot, change: Change, isParent = false): (path: string) => boolean {
  const isPeer = (other: Slot): boolean =>
    other.tool.activity === tool.activity &&
    !(tool.guessedFor ?? other.tool.guessedFor) &&
    !(other.tool === tool && other.folder === folder && other.variant === variant) &&
    !/base|shared|common|lint|doc/.test(other.variant ?? '')
  const ownText = once(() => change.head.peek(childOf(folder, variant ?? tool.configs[0] ?? '')) ?? '')
  const peers = once(() =>
    configsIn(change.head)
      .flatMap(slotsOf)
      .filter(isPeer)
      .map((peer) => ({ peer, old: once(() => load(peer, change.base)), now: once(() => load(peer, change.head)) })),
  )
  return (path) =>
    peers().some(({ peer, old, now }) => {
      if (!isWithin(peer.folder, path) || !peer.tool.subjects.test(path) || !now()?.reading.scope?.has(path))
        return false
      const isSameWork =
        peer.tool === tool && isWithin(folder, peer.folder) && tool.activity !== 'measured for coverage'
      // A config that only builds does not check in the place of the main one.
      const onlyBuilds = /build|[ce]js|esm/.test(peer.variant ?? '') && !ownText().includes(peer.variant ?? '')
      if (isSameWork && !onlyBuilds && !((tool.nests || isParent) && peer.folder !== folder)) return true
      return !old()?.reading.scope?.has(path)
    })
}

/** Whether the change moves a linter or one of its plugins to a version that may bring new rules. */
function upgradesTool({ tool, folder }: { tool: Tool; folder: string }, { base, head }: Change): boolean {
  if (tool.activity !== 'linted') return false
  const versions = (snapshot: Snapshot, path: string): Map<string, string | undefined> => {
    const manifest = tableOf(snapshot.entries.has(path) ? snapshot.facts(formatOf(path), path) : undefined)
    const all = [...entriesOf(manifest.dependencies), ...entriesOf(manifest.devDependencies)]
    const linters = all.filter(([name]) => /lint|biome|standard/.test(name))
    const lineOf = (name: string): RegExp => (/config/.test(name) ? /(?<!\d)\d+\.\d+/ : /0\.\d+|\d+/)
    return new Map(linters.map(([name, range]) => [name, lineOf(name).exec(spell(range))?.[0]]))
  }
  return upwardFrom(folder).some((home) => {
    const path = childOf(home, 'package.json')
    if (base.entries.get(path)?.id === head.entries.get(path)?.id) return false
    const old = versions(base, path)
    return [...versions(head, path)].some(([name, major]) => old.has(name) && old.get(name) !== major)
  })
}
