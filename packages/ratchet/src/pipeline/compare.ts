import { type Change, childOf, folderOf, groupBy, isWithin, joinPath, oncePer, type Snapshot } from '@jidoka/core'
import { spell } from '../data/value.js'
import { isSideProject } from '../files.js'
import { mayRunChecks, namesCheck } from './programs.js'
import type { Entry, Run } from './run.js'
import { type Shortfall, shortfallOf } from './shortfall.js'

export interface Lapse extends Shortfall {
  entry: Entry
  run: Run
  /** The runs that stand in its place. */
  successors: readonly Run[]
}

const DEPLOYS = /workflows\/[^/]*(?:release|publish|deploy|pages)/

const signatureOf = oncePer(({ command, folder, muted, occasions, cells, conditions, watches, flags }: Run) =>
  spell([command, folder, muted, occasions, cells, conditions, watches?.signature, [...flags]]),
)

/** Each check that ran and could fail before a change, and does less after it. */
export function findLapses(before: readonly Entry[], after: readonly Entry[], change: Change): Lapse[] {
  const idOf = (file: string, name: string): string => `${file}\0${name}`
  const oldById = new Map(before.map((entry) => [idOf(change.pathAfter(entry.file) ?? entry.file, entry.name), entry]))
  const heirs = new Map(
    after.flatMap((entry) => {
      const old = oldById.get(idOf(entry.file, entry.name))
      return old ? [[old, entry] as const] : []
    }),
  )
  const fresh = new Set(
    after.flatMap(({ file, name, runs }) => {
      const known = new Set(oldById.get(idOf(file, name))?.runs.map(signatureOf))
      return runs.filter((run) => !known.has(signatureOf(run)))
    }),
  )
  const byGroup = groupBy(after, ({ group }) => group)
  const runsIn = (group: Entry['group']): Run[] => (byGroup.get(group) ?? []).flatMap(({ runs }) => runs)

  return before.flatMap((entry) => {
    const heir = heirs.get(entry)
    const kept = new Set(heir?.runs.map(signatureOf))
    const touched = entry.runs.filter(
      (run) => isGuarded(run, entry) && !kept.has(signatureOf(run)) && hasSubject(run, change),
    )
    if (touched.length === 0) return []
    const peers = entry.group === 'agent hook' ? (heir?.runs ?? []) : runsIn(entry.group)
    const scene: Scene = { entry, heir, peers, inCi: runsIn('ci'), fresh, change }
    return touched.flatMap((run) => {
      const lapse = judge(run, scene)
      const isSideline =
        isSideProject(`${entry.file}/${entry.name}`) ||
        run.occasions.every((occasion) => occasion === 'a schedule' || occasion === 'releases')
      // A check that guards a deployment rightly runs as seldom as the deployment does.
      const followsDeployment =
        DEPLOYS.test(entry.file) &&
        !run.occasions.includes('pull requests') &&
        /^(?:never runs|no longer runs on pushes)/.test(lapse?.how ?? '')
      return lapse ? { entry, run, ...lapse, doubtful: lapse.doubtful || isSideline || followsDeployment } : []
    })
  })
}

interface Scene {
  entry: Entry
  /** The same entry after the change. */
  heir: Entry | undefined
  /** The runs of all entries of its group, after the change. */
  peers: readonly Run[]
  inCi: readonly Run[]
  /** The runs that the change adds or alters. */
  fresh: ReadonlySet<Run>
  change: Change
}

function isGuarded({ kind, muted, occasions }: Run, { group, name }: Entry): boolean {
  if (kind === 'unknown' || muted !== undefined || occasions.length === 0) return false
  return group !== 'script' || namesCheck(name) || kind === 'gate' || (kind === 'hooks' && name === 'prepare')
}

/** A check goes rightly when all that it checked is gone. */
function hasSubject({ folder, operands, reader }: Run, change: Change): boolean {
  const { head } = change
  if (folder !== '' && head.kindOf(folder) === undefined) return false
  const paths = operands
    .flatMap((word) => joinPath(folder, word.replace(/(?:^|\/)[^/*{]*[*{].*/, '')) ?? [])
    .filter((path) => path !== folder && reader.snapshot.kindOf(path))
  return paths.length === 0 || paths.some((path) => head.kindOf(path) ?? change.pathAfter(path))
}

/** What tells apart two uses of one program. */
function variantOf({ flags, kind, operands, tool }: Run): string {
  const chosen = ['--config', '-c', '--project', '-p', '--package'].flatMap((name) => flags.get(name) ?? [])
  const isByWord = kind === 'custom' || /^(?:tsc|tox|nox)$/.test(tool)
  return [...chosen, ...(isByWord ? operands : [])]
    .map((word) => word.replace(/^\.\//, ''))
    .filter((word) => !/^(?:\.|tsconfig\.json)$/.test(word))
    .join()
}

type Verdict = (Shortfall & Pick<Lapse, 'successors'>) | undefined

function judge(run: Run, scene: Scene): Verdict {
  const { entry, heir, peers, fresh, change } = scene
  const tool = change.pathAfter(run.tool) ?? run.tool
  const isSame = (other: Run): boolean =>
    other.tool === tool &&
    other.kind === run.kind &&
    variantOf(other) === variantOf(run) &&
    (other.folder === run.folder ||
      (fresh.has(other) && run.kind !== 'types' && isWithin(other.folder, run.folder)) ||
      (fresh.has(other) && isWithin(run.folder, other.folder)))
  const holds = (runs: readonly Run[]): boolean => runs.length > 0 && !shortfallOf(run, runs, change)
  const own = heir?.runs.filter(isSame) ?? []
  // Each of jidoka's hooks guards its own moment, so one that was there already makes no other redundant.
  const isOwnGate = run.kind === 'gate' && entry.group === 'git hook'
  const owned = new Set(own)
  const elsewhere = peers.filter((other) => isSame(other) && !owned.has(other) && (!isOwnGate || fresh.has(other)))
  const isScript = entry.group === 'script'
  // A script that is still there answers for itself: another script that nobody calls is no stand-in.
  const moved = isScript && heir ? [] : elsewhere.filter((other) => fresh.has(other))
  if (holds(own) || holds([...own, ...moved])) return undefined

  const altered = own.filter((other) => fresh.has(other))
  const successors = altered.length > 0 ? altered : moved
  const shortfall =
    successors.length > 0 ? shortfallOf(run, [...successors, ...(altered.length > 0 ? moved : [])], change) : undefined
  const isSplit = isScript && holds([...own, ...scene.inCi.filter((other) => isSame(other) && fresh.has(other))])
  if (shortfall && altered.length > 0) {
    const isTidied =
      !/^(?:can no longer fail|never runs)/.test(shortfall.how) && !isScript && holds([...own, ...elsewhere])
    return isTidied
      ? undefined
      : { ...shortfall, successors, doubtful: shortfall.doubtful || isSplit || movesToConfig(shortfall, change) }
  }
  if (isSplit && heir?.runs.some(({ kind }) => kind !== 'unknown')) return undefined
  if (!(isScript && heir) && holds([...own, ...elsewhere])) return undefined
  if (shortfall) return { ...shortfall, successors, doubtful: shortfall.doubtful || isScript }
  return judgeRemoval(run, scene, elsewhere)
}

/** A flag that leaves the command line may have gone into a config that the same change edits. */
function movesToConfig({ how }: Shortfall, { files, base, head }: Change): boolean {
  const word = /^loses -+(?:cov-)?([a-z]+|100)/i.exec(how)?.[1]
  const mentions = (text = ''): number => text.split(word ?? '').length
  const configs = files.filter(({ path }) =>
    /config|rc\b|\.toml$|\.ini$|\.cfg$/.test(path.slice(folderOf(path).length)),
  )
  return (
    word !== undefined &&
    configs.some(
      ({ before, after }) => after !== undefined && mentions(head.peek(after)) > mentions(before && base.peek(before)),
    )
  )
}

const OVERLAPS = new Set(['lint format', 'format lint', 'coverage test'])

function judgeRemoval(
  run: Run,
  { entry, heir, peers, inCi, fresh, change }: Scene,
  elsewhere: readonly Run[],
): Verdict {
  const isScript = entry.group === 'script'
  const known = new Set(entry.runs.map(({ tool, command }) => `${tool} ${command}`))
  const isNew = (other: Run): boolean =>
    fresh.has(other) &&
    other.muted === undefined &&
    other.occasions.length > 0 &&
    !known.has(`${other.tool} ${other.command}`)
  const near = (heir?.runs ?? peers).filter(isNew)
  const added = isScript ? near : peers.filter(isNew)
  const replaces = ({ kind }: Run): boolean => kind === run.kind || OVERLAPS.has(`${run.kind} ${kind}`)
  const standIns = added.filter(replaces)
  const isRetargeted = standIns.some(({ tool }) => tool === run.tool) && run.kind !== 'custom'
  if (run.kind === 'gate')
    return near.some(({ kind }) => kind === 'gate') ? undefined : { how: 'is gone', successors: [] }
  if (standIns.length > 0 && run.kind !== 'custom' && !isRetargeted) return undefined
  // Measuring without a floor fails nothing.
  if (run.kind === 'coverage' && !/check|100|fail-under|at-least/.test(run.command)) return undefined

  const mayBeHidden =
    near.some(({ kind, tool }) => kind === 'custom' || (kind === 'unknown' && mayRunChecks(tool))) ||
    standIns.length > 0
  const ownFiles = [run.tool, joinPath(run.folder, variantOf(run)) ?? '']
  const isRetired = ownFiles.some((path) => run.reader.has(path) && change.pathAfter(path) === undefined)
  // The last step of a migration: the old tool is uninstalled, and the new one already runs beside it.
  const manifest = childOf(run.folder, 'package.json')
  const installs = (snapshot: Snapshot): boolean => snapshot.peek(manifest)?.includes(`"${run.tool}":`) ?? false
  const isPhasedOut = installs(change.base) && !installs(change.head) && heir?.runs.some(replaces) === true
  const staysInCi = isScript && inCi.some(({ tool, muted }) => tool === run.tool && muted === undefined)
  const keepsItsJob = heir?.runs.some(({ kind }) => kind === 'test') === true && run.kind !== 'test'
  const isMinorScript = isScript && !heir && !/^(?:test|lint|check|type-?check|prepare)$/.test(entry.name)
  const isBuild = run.kind === 'types' && /build/.test(run.via.at(-1) ?? '') && !run.flags.has('--noEmit')
  const shortfall = !isScript && elsewhere.length > 0 ? shortfallOf(run, elsewhere, change) : undefined
  if (isBuild && near.length > 0) return undefined
  return {
    ...(shortfall ?? { how: 'is gone' }),
    successors: [],
    doubtful:
      shortfall?.doubtful ||
      mayBeHidden ||
      isRetired ||
      isPhasedOut ||
      isMinorScript ||
      isBuild ||
      (staysInCi && keepsItsJob),
  }
}
