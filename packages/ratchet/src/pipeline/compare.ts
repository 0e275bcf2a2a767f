// Finds, for each check that ran before a change, the runs that succeed it.
import { type Change, childOf, groupBy, isWithin, joinPath, oncePer, relativePath, type Snapshot } from '@jidoka/core'
import { spell } from '@jidoka/syntax/settings'
import { isSideProject } from '../files.js'
import { type Doubt, greatest, type Loss, minorIf, unsureIf } from '../loss.js'
import { ASSERTION } from './assertions.js'
import { namesCheck } from './names.js'
import { valuesOf } from './reading.js'
import type { Entry, Run } from './run.js'
import { shortfallOf } from './shortfall.js'

export interface Lapse {
  loss: Loss
  entry: Entry
  run: Run
  /** The runs that stand in its place. */
  successors: readonly Run[]
}

const DEPLOYS = /workflows\/[^/]*(?:release|publish|deploy|pages)/
const MAIN_SCRIPT = /^(?:test|lint|check|type-?check|prepare)$/

const signatureOf = oncePer(({ command, folder, muted, occasions, cells, conditions, watches, options }: Run) =>
  spell([
    command,
    folder,
    muted,
    occasions,
    cells,
    conditions,
    watches?.signature,
    options.map(({ name, value }) => [name, value]),
  ]),
)

/** Each check that ran and could fail before a change, and does less after it. */
export function findLapses(before: readonly Entry[], after: readonly Entry[], change: Change): Lapse[] {
  const idOf = ({ noun, name }: Entry, file: string): string => `${file}\0${noun}\0${name}`
  const oldById = new Map(before.map((entry) => [idOf(entry, change.pathAfter(entry.file) ?? entry.file), entry]))
  const heirs = new Map(
    after.flatMap((entry) => {
      const old = oldById.get(idOf(entry, entry.file))
      return old ? [[old, entry] as const] : []
    }),
  )
  const fresh = new Set(
    after.flatMap((entry) => {
      const known = new Set(oldById.get(idOf(entry, entry.file))?.runs.map(signatureOf))
      return entry.runs.filter((run) => !known.has(signatureOf(run)))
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
    const earlier = before.flatMap(({ group, runs }) => (group === entry.group ? runs : []))
    const scene: Scene = { entry, heir, peers, earlier, inCi: runsIn('ci'), fresh, change }
    return touched.flatMap((run) => {
      const { loss, successors = [] } = judge(run, scene) ?? {}
      return loss
        ? { entry, run, successors, loss: { ...loss, doubt: greatest(loss.doubt, doubtAbout(run, entry)) } }
        : []
    })
  })
}

/** A check that guards no change matters less. */
function doubtAbout({ occasions }: Run, { file, name }: Entry): Doubt | undefined {
  const only = (...some: Run['occasions']): boolean => occasions.every((occasion) => some.includes(occasion))
  const guardsDeployment = only('releases') || (DEPLOYS.test(file) && !occasions.includes('pull requests'))
  return minorIf(isSideProject(`${file}/${name}`) || guardsDeployment) ?? unsureIf(only('a schedule', 'releases'))
}

interface Scene {
  entry: Entry
  /** The same entry after the change. */
  heir: Entry | undefined
  /** The runs of all entries of its group, after the change. */
  peers: readonly Run[]
  /** The same before it. */
  earlier: readonly Run[]
  inCi: readonly Run[]
  /** The runs that the change adds or alters. */
  fresh: ReadonlySet<Run>
  change: Change
}

function isGuarded(run: Run, entry: Entry): boolean {
  const [{ kind }, { group, name }] = [run, entry]
  if (run.muted !== undefined || run.occasions.length === 0) return false
  if (kind === 'unknown')
    return (
      group !== 'agent hook' &&
      !doubtAbout(run, entry) &&
      (group !== 'script' || (namesCheck(name) && MAIN_SCRIPT.test(name)))
    )
  return group !== 'script' || namesCheck(name) || kind === 'gate' || (kind === 'hooks' && name === 'prepare')
}

/** A check goes rightly when all that it checked is gone. */
function hasSubject({ folder, operands, snapshot }: Run, change: Change): boolean {
  const { head } = change
  if (folder !== '' && head.kindOf(folder) === undefined) return false
  const paths = operands
    .flatMap((word) => joinPath(folder, word.replace(/(?:^|\/)[^/*{]*[*{].*/, '')) ?? [])
    .filter((path) => path !== folder && snapshot.kindOf(path))
  return paths.length === 0 || paths.some((path) => head.kindOf(path) ?? change.pathAfter(path))
}

/** What tells apart two uses of one program. */
function variantOf(run: Run, renamed = (word: string): string => word): string {
  const isByWord = run.kind === 'custom' || run.tool === ASSERTION || run.program?.isChosenByOperands
  return [...(run.kind === 'unknown' ? [] : valuesOf(run, 'config')), ...(isByWord ? run.operands : [])]
    .map((word) => renamed(word.replace(/^\.\//, '')))
    .filter((word) => !/^(?:\.|tsconfig\.json)$/.test(word))
    .join()
}

type Verdict = { loss: Loss; successors?: readonly Run[] } | undefined

function judge(run: Run, scene: Scene): Verdict {
  const { entry, heir, peers, fresh, change } = scene
  const tool = change.pathAfter(run.tool) ?? run.tool
  const variant = variantOf(run, (word) => {
    const moved = run.reader.has(childOf(run.folder, word)) ? change.pathAfter(childOf(run.folder, word)) : undefined
    return moved === undefined ? word : relativePath(run.folder, moved)
  })
  const isSame = (other: Run): boolean =>
    other.tool === tool &&
    (variantOf(other) === variant ||
      (tool === ASSERTION && fresh.has(other) && limitOf(run) !== undefined && limitOf(other) === limitOf(run))) &&
    (other.folder === run.folder ||
      (fresh.has(other) && run.kind !== 'types' && isWithin(other.folder, run.folder)) ||
      (fresh.has(other) && isWithin(run.folder, other.folder)))
  const earlier = scene.earlier.filter((other) => other.tool === run.tool)
  const lossTo = (runs: readonly Run[]): Loss | undefined => shortfallOf(run, runs, change, earlier)
  const holds = (runs: readonly Run[]): boolean => runs.length > 0 && !lossTo(runs)
  const own = heir?.runs.filter(isSame) ?? []
  // Each of jidoka's hooks guards its own moment, so one that was there already makes no other redundant.
  const isOwnGate = run.kind === 'gate' && entry.group === 'git hook'
  const owned = new Set(own)
  const elsewhere = peers.filter((other) => isSame(other) && !owned.has(other) && (!isOwnGate || fresh.has(other)))
  const isScript = entry.group === 'script'
  // A script that is still there answers for itself: another script that nobody calls is no stand-in.
  const moved = isScript && heir ? [] : elsewhere.filter((other) => fresh.has(other))
  const altered = own.filter((other) => fresh.has(other))
  // Two calls of an unknown program may check different things.
  const twins = run.program ? [] : altered.filter(({ command }) => command === run.command)
  if (
    twins.length > 0 &&
    twins.every(({ muted }) => muted) &&
    !own.some((other) => other.command === run.command && !other.muted)
  )
    return { loss: lossTo(twins) as Loss, successors: twins }
  if (holds(own) || holds([...own, ...moved])) return undefined

  const successors = altered.length > 0 ? altered : moved
  const loss = successors.length > 0 ? lossTo([...altered, ...moved]) : undefined
  const isSplit = isScript && holds([...own, ...scene.inCi.filter((other) => isSame(other) && fresh.has(other))])
  if (loss && altered.length > 0) {
    const isTidied = !/^(?:tolerated|swallowed|disabled)$/.test(loss.kind) && !isScript && holds([...own, ...elsewhere])
    return isTidied ? undefined : { loss: { ...loss, doubt: minorIf(isSplit) ?? loss.doubt }, successors }
  }
  if (isSplit && heir?.runs.some(({ kind }) => kind !== 'unknown')) return undefined
  if (!(isScript && heir) && holds([...own, ...elsewhere])) return undefined
  if (loss) return { loss: { ...loss, doubt: minorIf(isScript) ?? loss.doubt }, successors }
  const removal = judgeRemoval(run, scene)
  const rest = removal?.kind === 'gone' && !isScript && elsewhere.length > 0 ? lossTo(elsewhere) : undefined
  return removal && { loss: rest ? { ...rest, doubt: greatest(rest.doubt, removal.doubt) } : removal }
}

const limitOf = ({ options }: Run): string | undefined => options[0]?.name

const OVERLAPS = new Set(['lint format', 'format lint', 'coverage test'])

function judgeRemoval(run: Run, { entry, heir, peers, inCi, fresh, change }: Scene): Loss | undefined {
  const isScript = entry.group === 'script'
  const known = new Set(entry.runs.map(({ tool, command }) => `${tool} ${command}`))
  // A run that the entry had before, in another form, stands in for itself alone.
  const useOf = (one: Run): string => `${one.tool}\0${one.folder}\0${variantOf(one)}`
  const had = new Set(entry.runs.filter(({ tool }) => tool !== run.tool).map(useOf))
  const isNew = (other: Run): boolean =>
    fresh.has(other) &&
    !had.has(useOf(other)) &&
    other.muted === undefined &&
    other.occasions.length > 0 &&
    !known.has(`${other.tool} ${other.command}`)
  const near = (heir?.runs ?? peers).filter(isNew)
  if (run.kind === 'gate') return near.some(({ kind }) => kind === 'gate') ? undefined : { kind: 'gone' }
  const narrower = near.find(
    (other) => other.tool === ASSERTION && other.conditions.some(({ text }) => text === run.command),
  )
  if (narrower) return { kind: 'condition', text: narrower.command }
  const replaces = ({ kind }: Run): boolean => kind === run.kind || OVERLAPS.has(`${run.kind} ${kind}`)
  const standIns = (isScript ? near : peers.filter(isNew)).filter(replaces)
  const isBuild =
    run.kind === 'types' && /build/.test(run.via.at(-1) ?? '') && !run.options.some(({ name }) => name === '--noEmit')
  const isIdle = run.kind === 'coverage' && !run.options.some(({ flag, isGuess }) => flag.settings && !isGuess)
  const isSwapped =
    run.kind !== 'custom' &&
    run.kind !== 'unknown' &&
    standIns.length > 0 &&
    standIns.every(({ tool }) => tool !== run.tool)
  if (isSwapped || isIdle || (isBuild && near.length > 0)) return undefined
  // A script that only people start guards nothing by itself. Where CI starts it, the job has a loss of its own.
  const staysInCi =
    inCi.some(({ tool, muted }) => tool === run.tool && !muted) &&
    run.kind !== 'test' &&
    heir?.runs.some(({ kind }) => kind === 'test')
  const minor = minorIf(isScript && (heir ? staysInCi : !MAIN_SCRIPT.test(entry.name)))
  const mayHide = (other: Run): boolean => !run.program || (!other.program && other.tool !== ASSERTION)
  if (near.some(mayHide) || (run.kind !== 'unknown' && standIns.length > 0)) return { kind: 'replaced', doubt: minor }

  const ownFiles = [run.tool, joinPath(run.folder, variantOf(run)) ?? '']
  const isRetired = ownFiles.some((path) => run.reader.has(path) && change.pathAfter(path) === undefined)
  // The last step of a migration: the old tool is uninstalled, and the new one already runs beside it.
  const installs = (snapshot: Snapshot): boolean =>
    snapshot.peek(childOf(run.folder, 'package.json'))?.includes(`"${run.tool}":`) ?? false
  const isPhasedOut = installs(change.base) && !installs(change.head) && heir?.runs.some(replaces)
  return { kind: 'gone', doubt: minor ?? unsureIf(isRetired || isPhasedOut || isBuild) }
}
