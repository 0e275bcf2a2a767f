import { type Change, childOf, excerpt, inWords } from '@jidoka/core'
import { everything, type Selector } from '../config/selector.js'
import type { Shift } from '../config/setting.js'
import { spell } from '../data/value.js'
import { CODE, handWritten, TEST } from '../files.js'
import { digestOf, nameFiles } from '../report.js'
import { laxerFlags } from './flags.js'
import type { Cell, Run } from './run.js'
import { subjectsOf, targetsOf } from './targets.js'

export interface Shortfall extends Shift {
  /** Tells apart findings whose phrase is cut short. */
  detail?: string
}

/** How the runs of the same check after a change, taken together, fall short of one before it. */
export function shortfallOf(run: Run, candidates: readonly Run[], change: Change): Shortfall | undefined {
  const live = candidates.filter(({ occasions }) => occasions.length > 0)
  if (live.length === 0) return { how: 'never runs now' }
  const able = live.filter(({ muted }) => muted === undefined)
  if (able.length === 0) return { how: `can no longer fail: ${excerpt(live[0]?.muted ?? '')}` }
  const laxer = able.map((other) => laxerFlags(run.tool, run.flags, other.flags))
  const strict = able.filter((_, index) => laxer[index]?.length === 0)
  // Several filters side by side may well add up to the whole.
  if (strict.length === 0)
    return { how: inWords(laxer[0] ?? [], 'and', Infinity), doubtful: new Set(laxer.map(spell)).size > 1 }
  return (
    lostCoverage(run, strict, change) ??
    lostFiles(run, strict, change) ??
    lostShards(run, strict) ??
    lostOccasions(run, strict) ??
    lostCells(run, strict) ??
    lostTriggers(run, strict, change) ??
    newCondition(run, strict)
  )
}

/** A floor in a config holds only while coverage is measured. */
function lostCoverage(run: Run, others: readonly Run[], { head }: Change): Shortfall | undefined {
  const measures = ({ flags }: Run): boolean =>
    [...flags.keys()].some((name) => /^--cov(?:erage(?:\.enabled)?)?$/.test(name))
  if (!measures(run) || others.some(measures)) return undefined
  const configs = head
    .children(run.folder)
    .filter((name) => /^(?:vite|jest|pyproject|setup\.cfg|\.coveragerc)/.test(name))
  const hasFloor = configs.some((name) =>
    /thresholds|coverageThreshold|fail_under/.test(head.peek(childOf(run.folder, name)) ?? ''),
  )
  return hasFloor ? { how: 'loses --coverage, so the floor in its config goes unchecked' } : undefined
}

function droppedFiles(subjects: RegExp, before: Selector, after: readonly Selector[], change: Change): string[] {
  if (after.some(({ signature }) => signature === before.signature)) return []
  const files = change.head.files.filter((path) => {
    const old = subjects.test(path) ? change.pathBefore(path) : undefined
    return old !== undefined && before.has(old) && !after.some((selector) => selector.has(path))
  })
  return handWritten(change.head, files)
}

function lostFiles(run: Run, others: readonly Run[], change: Change): Shortfall | undefined {
  const subjects = subjectsOf(run)
  if (!subjects) return undefined
  const lost = droppedFiles(subjects, targetsOf(run), others.map(targetsOf), change)
  const files = run.kind === 'test' && !lost.some((path) => TEST.test(path)) && run.operands.length === 0 ? [] : lost
  return files.length > 0 ? { how: `no longer covers ${nameFiles(files)}`, detail: digestOf(files) } : undefined
}

/** Shards are as good as one run only if all of them run. */
function lostShards(run: Run, others: readonly Run[]): Shortfall | undefined {
  const shardOf = ({ flags }: Run): string | undefined => (flags.get('--shard') ?? flags.get('--test-shard'))?.at(-1)
  const [own, shards] = [shardOf(run), new Set(others.map(shardOf))]
  const named = own === undefined ? [...shards] : [own, ...shards]
  const [total, otherTotal] = new Set(named.map((shard) => Number(/^\d+\/(\d+)$/.exec(shard ?? '')?.[1] ?? 0)))
  if (otherTotal !== undefined || shards.has(own) || shards.size >= (total ?? 0)) return undefined
  return { how: `runs only ${shards.size} of ${total} shards` }
}

function lostTriggers(run: Run, others: readonly Run[], change: Change): Shortfall | undefined {
  const watched = others.map(({ watches }) => watches ?? everything(''))
  const files = droppedFiles(subjectsOf(run) ?? CODE, run.watches ?? everything(''), watched, change)
  if (files.length === 0) return undefined
  // A filter that leaves out a corner, such as the docs' own scripts, is usually right about what the check reads.
  const isCore = files.some(
    (path) => /(?:^|\/)(?:src|lib|tests?)\//.test(path) && !/^(?:docs?|examples?|website|bench\w*)\//.test(path),
  )
  return {
    how: `is no longer set off by changes to ${nameFiles(files)}`,
    detail: digestOf(files),
    doubtful: !isCore || run.kind === 'custom',
  }
}

function lostOccasions({ occasions }: Run, others: readonly Run[]): Shortfall | undefined {
  const kept = new Set(others.flatMap((other) => other.occasions))
  if (kept.has('pull requests') || kept.has('every call')) return undefined
  const lost = occasions.find(
    (occasion) => (occasion === 'pull requests' || occasion === 'pushes') && !kept.has(occasion),
  )
  return lost && { how: `no longer runs on ${lost}`, doubtful: kept.has('the merge queue') }
}

function lostCells(run: Run, others: readonly Run[]): Shortfall | undefined {
  // Linting once is as good as linting on every platform.
  if (!/^(?:test|custom|gate)$/.test(run.kind) && !run.cells?.[0]?.tool) return undefined
  const [before, after] = [run.cells ?? [], others.flatMap(({ cells }) => cells ?? [{}])]
  const valuesOf = (cells: readonly Cell[], axis: string): string[] => [
    ...new Set(cells.flatMap((cell) => cell[axis] ?? [])),
  ]
  const missing = (axis: string): string[] =>
    valuesOf(before, axis).filter((value) => !valuesOf(after, axis).includes(value))
  for (const axis of ['platform', 'tool']) {
    if (missing(axis).length > 0 && after.every((cell) => axis in cell))
      return {
        how: `no longer runs ${axis === 'tool' ? 'after' : 'on'} ${inWords(missing(axis))}`,
        doubtful: run.kind === 'custom',
      }
  }
  const axes = Object.keys(before[0] ?? {}).filter(
    (axis) => !/platform|shard|name/i.test(axis) && after.some((cell) => axis in cell),
  )
  const nameOf = (cell: Cell): string => axes.map((axis) => `${axis} ${cell[axis]}`).join(', ')
  const [old, now] = [new Set(before.map(nameOf)), new Set(after.map(nameOf))]
  const lost = [...old].filter((name) => !now.has(name))
  if (lost.length === 0 || [...now].some((name) => !old.has(name))) return undefined
  // Dropping a whole version is how support for it ends; leaving out one combination is how a failure is hidden.
  const doubtful = axes.some((axis) => missing(axis).length > 0)
  return { how: `no longer runs with ${excerpt(lost.join('; '), 200)}`, detail: digestOf(lost), doubtful }
}

/** Conditions that spare forks, drafts, bots and unrelated changes. */
const ROUTINE =
  /github\.repository|\.repo\.|\.draft|\[bot\]|dependabot|renovate|\b(?:needs|steps)\.|secrets\.|\.action\b|command -v/

function newCondition(run: Run, others: readonly Run[]): Shortfall | undefined {
  const added = others.map(({ conditions }) =>
    conditions.filter((item) => !run.conditions.includes(item) && !ROUTINE.test(item)),
  )
  const [condition] = added[0] ?? []
  if (condition === undefined || added.some((items) => items.length === 0)) return undefined
  const isOptIn = /^contains\(github\.event\.(?:pull_request\.labels|head_commit)|^(?:vars|env)\.\w+ == /.test(
    condition,
  )
  const isSure = run.conditions.length === 0 && added.length === 1 && (isOptIn || run.kind === 'gate')
  return { how: `now depends on \`${excerpt(condition)}\``, doubtful: !isSure }
}
