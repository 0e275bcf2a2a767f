// Finds, for each check that ran before a change, the runs that succeed it.
import { type Change, childOf, isWithin, joinPath, oncePer, relativePath } from '@jidoka/core'
import { spell } from '@jidoka/syntax/settings'
import { isSideProject } from '../files.js'
import { type Doubt, greatest, type Loss, minorIf, unsureIf } from '../loss.js'
import { ASSERTION } from './assertions.js'
import { MAIN_SCRIPT, namesCheck } from './names.js'
import { variantOf } from './reading.js'
import { judgeRemoval } from './removal.js'
import type { Entry, Run, EntryChange } from './run.js'
import { flagsOf, shortfallOf } from './shortfall.js'
import { preCommit } from './sources/git-hooks.js'

/** What one run of one entry lost in a change. */
export interface RunLoss {
  loss: Loss
  entry: Entry
  run: Run
  /** The runs that stand in its place. */
  successors: readonly Run[]
}

const DEPLOYS = /workflows\/[^/]*(?:release|publish|deploy|pages)/

const signatureOf = oncePer((run: Run) => {
  const { command, folder, muted, events, cells, conditions, watches } = run
  return spell([command, folder, muted, events, cells, conditions, watches?.signature, flagsOf(run)])
})

/** Each check that ran and could fail before a change, and does less after it. */
export function findRunLosses(before: readonly Entry[], after: readonly Entry[], change: Change): RunLoss[] {
  const idOf = ({ noun, name }: Entry, file: string): string => `${file}\0${noun}\0${name}`
  const oldById = new Map(before.map((entry) => [idOf(entry, change.pathAfter(entry.file) ?? entry.file), entry]))
  const entriesAfter = new Map(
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

  const inCi = after.flatMap(({ group, runs }) => (group === 'ci' ? runs.filter((run) => fresh.has(run)) : []))

  return before.flatMap((entry) => {
    const entryAfter = entriesAfter.get(entry)
    const kept = new Set(entryAfter?.runs.map(signatureOf))
    const touched = entry.runs.filter(
      (run) => isGuarded(run, entry) && !kept.has(signatureOf(run)) && hasSubject(run, change),
    )
    if (touched.length === 0) return []
    const runsIn = (entries: readonly Entry[]): Run[] =>
      entries.flatMap(({ group, runs }) => (group === entry.group ? runs : []))
    const [earlier, peers] = [
      runsIn(before),
      entry.group === 'agent hook' ? (entryAfter?.runs ?? []) : withHooks(runsIn(after), after),
    ]
    const entryChange: EntryChange = { entry, entryAfter, peers, earlier, inCi, fresh, change }
    return touched.flatMap((run) => {
      const { loss, successors = [] } = judge(run, entryChange) ?? {}
      return loss
        ? { entry, run, successors, loss: { ...loss, doubt: greatest(loss.doubt, doubtAbout(run, entry)) } }
        : []
    })
  })
}

/** CI may run all of pre-commit's hooks, which then stand in for steps of its own. */
function withHooks(runs: Run[], entries: readonly Entry[]): Run[] {
  const starter = runs.find(({ tool, muted }) => tool === 'pre-commit run' && !muted)
  if (!starter) return runs
  const { events, trail, cells, watches } = starter
  const hooks = entries.flatMap(({ file, runs: own }) => (preCommit.owns.test(file) ? own : []))
  return [...runs, ...hooks.flatMap((hook) => (hook.events[0] ? { ...hook, events, trail, cells, watches } : []))]
}

/** A check that runs only for a release, a deployment or a schedule blocks no change, so it matters less. */
function doubtAbout({ events }: Run, { file, name }: Entry): Doubt | undefined {
  const only = (...some: Run['events']): boolean => events.every((event) => some.includes(event))
  const guardsDeployment = only('releases') || (DEPLOYS.test(file) && !events.includes('pull requests'))
  return minorIf(isSideProject(`${file}/${name}`) || guardsDeployment) ?? unsureIf(only('a schedule', 'releases'))
}

function isGuarded(run: Run, entry: Entry): boolean {
  const [{ kind }, { group, name }] = [run, entry]
  if (run.muted !== undefined || run.events.length === 0) return false
  if (kind === 'unknown')
    return (
      group !== 'agent hook' &&
      !doubtAbout(run, entry) &&
      (group !== 'script' || (namesCheck(name) && MAIN_SCRIPT.test(name)))
    )
  return group !== 'script' || namesCheck(name) || kind === 'gate' || (kind === 'hooks' && name === 'prepare')
}

/** Removing a check is fine when all the files that it checked are deleted too. */
function hasSubject({ folder, operands, snapshot }: Run, change: Change): boolean {
  const { head } = change
  if (folder !== '' && head.kindOf(folder) === undefined) return false
  const paths = operands
    .flatMap((word) => joinPath(folder, word.replace(/(?:^|\/)[^/*{]*[*{].*/, '')) ?? [])
    .filter((path) => path !== folder && snapshot.kindOf(path))
  return paths.length === 0 || paths.some((path) => head.kindOf(path) ?? change.pathAfter(path))
}

type Verdict = { loss: Loss; successors?: readonly Run[] } | undefined

function judge(run: Run, entryChange: EntryChange): Verdict {
  const { entry, entryAfter, peers, fresh, change } = entryChange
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
  const earlier = entryChange.earlier.filter((other) => other.tool === run.tool)
  const lossTo = (runs: Run[]): Loss | undefined => shortfallOf(run, runs, change, earlier)
  const holds = (runs: Run[]): boolean => runs.length > 0 && !lossTo(runs)
  // Two calls of an unknown program may check different things, so an old call cannot replace another.
  const succeeds = (other: Run): boolean =>
    isSame(other) && (run.kind !== 'unknown' || fresh.has(other) || other.command === run.command)
  const own = entryAfter?.runs.filter(succeeds) ?? []
  // One of jidoka's hooks cannot replace another, and neither can a job of another CI system.
  const systemOf = ({ trail }: Run): string | undefined => trail[0]?.split('/')[0]
  const isRedundantTo = (other: Run): boolean =>
    entry.group === 'ci' ? systemOf(other) === systemOf(run) : run.kind !== 'gate' || entry.group !== 'git hook'
  const owned = new Set(own)
  const elsewhere = peers.filter(
    (other) => succeeds(other) && !owned.has(other) && (fresh.has(other) || isRedundantTo(other)),
  )
  const isScript = entry.group === 'script'
  // If the script still exists, moving its check to another script that nobody calls is a loss.
  const moved = isScript && entryAfter ? [] : elsewhere.filter((other) => fresh.has(other))
  const altered = own.filter((other) => fresh.has(other))
  if (holds(own) || holds([...own, ...moved])) return undefined

  const successors = altered.length > 0 ? altered : moved
  const loss = successors.length > 0 ? lossTo([...altered, ...moved]) : undefined
  if (loss && altered.length > 0) {
    // A step that can no longer fail is a loss even if the same check runs elsewhere. The exception is this very
    // step, where another workflow calls its workflow and it can still fail there.
    const isMuted = /^(?:tolerated|swallowed|disabled)$/.test(loss.kind)
    const sameElsewhere = elsewhere.filter(({ trail }) => !isMuted || trail.indexOf(entry.file) > 0)
    return !isScript && holds([...own, ...sameElsewhere]) ? undefined : { loss, successors }
  }
  // A script may hand a check to CI, as long as it still checks something.
  const isHandedOver = entryAfter?.runs.some(({ kind }) => kind !== 'unknown') && holds(entryChange.inCi.filter(isSame))
  if (isScript && isHandedOver) return undefined
  if (!(isScript && entryAfter) && holds([...own, ...elsewhere])) return undefined
  if (loss) return { loss: { ...loss, doubt: minorIf(isScript) ?? loss.doubt }, successors }
  const removal = judgeRemoval(run, entryChange)
  const rest = removal?.kind === 'gone' && !isScript && elsewhere.length > 0 ? lossTo(elsewhere) : undefined
  return removal && { loss: rest ? { ...rest, doubt: greatest(rest.doubt, removal.doubt) } : removal }
}

const limitOf = ({ options }: Run): string | undefined => options.find(({ isGuess }) => !isGuess)?.name
