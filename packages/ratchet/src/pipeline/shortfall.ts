// How the runs of one check after a change, taken together, fall short of a run before it.
import { type Change, oncePer } from '@jidoka/core'
import { type Cell, spell } from '@jidoka/syntax/settings'
import { everything, type Selector } from '../config/selector.js'
import { CODE, handWritten, TEST } from '../files.js'
import { type Loss, minorIf, type Shift, unsureIf } from '../loss.js'
import { laxerFlags, type Option } from '../programs/arguments.js'
import { namesStaticCheck } from './names.js'
import { checkedBy, configSettingsOf, optionsOf, targetsOf, valuesOf } from './reading.js'
import type { Run } from './run.js'

export const flagsOf = oncePer(({ options }: Run) => spell(options.map(({ name, value }) => [name, value])))

/** `earlier` are all the runs of the check before the change. */
export function shortfallOf(run: Run, candidates: Run[], change: Change, earlier: readonly Run[]): Loss | undefined {
  const live = candidates.filter(({ events }) => events.length > 0)
  const [{ muted } = {}] = live
  if (live.length === 0) return { kind: 'disabled' }
  const able = live.filter((other) => !other.muted).map((other, _, all) => united(other, all, run))
  if (muted && able.length === 0)
    return { kind: /^(?:continue-on-error|allow_failure)$/.test(muted.by) ? 'tolerated' : 'swallowed', cause: muted }
  const shiftTo = (other: Run): Shift | undefined =>
    laxerFlags(optionsOf(run), optionsOf(other), [configSettingsOf(run), configSettingsOf(other)])
  const shifts = able.map((other) => (flagsOf(run) === flagsOf(other) ? undefined : shiftTo(other)))
  const [[shift], strict] = [shifts, able.filter((_, index) => shifts[index] === undefined)]
  // Several runs with different filters may together cover all that the old run did.
  if (shift && strict.length === 0)
    return { kind: 'setting', shift, doubt: shift.doubt ?? unsureIf(new Set(shifts.map(spell)).size > 1) }
  // A narrower run that stood beside it before does not make up for a version that it loses.
  const isWhole = (other: Run): boolean =>
    !earlier.some(({ command }) => command === other.command) || !lostFiles(run, [other], change)
  const whole = run.cells?.[1] ? strict.filter(isWhole) : []
  return (
    lostFiles(run, strict, change) ??
    lostShards(run, strict) ??
    lostEvents(run, strict) ??
    lostCells(run, whole.length > 0 ? whole : strict, earlier) ??
    lostTriggers(run, strict, change) ??
    newCondition(run, strict)
  )
}

/** Runs that share out the tests by a filter each count as all of them, if together they lose none of `run`'s. */
function united(own: Run, all: readonly Run[], run: Run): Run {
  const filterOf = ({ options }: Run): Option[] => options.filter(({ flag }) => flag.union).slice(-1)
  const [filter] = filterOf(own)
  const beside = all.filter(({ cells }) => spell(cells) === spell(own.cells)).flatMap(filterOf)
  const values = beside.flatMap(({ name, value }) => (name === filter?.name ? value : []))
  const whole = filter ? [{ ...filter, value: filter.flag.union?.(values) ?? '' }] : []
  return laxerFlags(filterOf(run), whole) ? own : { ...own, options: [...own.options, ...whole] }
}

function droppedFiles(subjects: RegExp, before: Selector, after: readonly Selector[], change: Change): string[] {
  if (after.some(({ signature }) => signature === before.signature)) return []
  const files = change.head.files.filter((path) => {
    const old = subjects.test(path) ? change.pathBefore(path) : undefined
    return old !== undefined && before.has(old) && !after.some((selector) => selector.has(path))
  })
  return handWritten(change.head, files)
}

function lostFiles(run: Run, others: readonly Run[], change: Change): Loss | undefined {
  const subjects = run.program?.subjects
  const lost = subjects ? droppedFiles(subjects, targetsOf(run), others.map(targetsOf), change) : []
  const checked = lost.length > 0 ? checkedBy(run) : undefined
  const counted = lost.filter(
    (path) => checked?.has(change.pathBefore(path) ?? path) && (run.watches?.has(path) ?? true),
  )
  const isHelpers = run.kind === 'test' && run.operands.length === 0 && !counted.some((path) => TEST.test(path))
  return counted.length > 0 && !isHelpers ? { kind: 'files', files: lost } : undefined
}

/** Shards are as good as one run only if all of them run. */
function lostShards(run: Run, others: readonly Run[]): Loss | undefined {
  const shardOf = (one: Run): string | undefined => valuesOf(one, 'shard').at(-1)
  const [own, shards] = [shardOf(run), new Set(others.map(shardOf))]
  const named = own === undefined ? [...shards] : [own, ...shards]
  const [total = 0, otherTotal] = new Set(named.map((shard) => Number(/^\d+\/(\d+)$/.exec(shard ?? '')?.[1] ?? 0)))
  return otherTotal !== undefined || shards.has(own) || shards.size >= total
    ? undefined
    : { kind: 'shards', kept: shards.size, total }
}

function lostTriggers(run: Run, others: readonly Run[], change: Change): Loss | undefined {
  const watched = others.map(({ watches }) => watches ?? everything(''))
  const files = droppedFiles(run.program?.subjects ?? CODE, run.watches ?? everything(''), watched, change)
  if (files.length === 0) return undefined
  // A filter that leaves out a corner, such as the docs' own scripts, is usually right about what the check reads.
  const isCorner = files.every((path) => /^(?:docs?|examples?|website|bench\w*|scripts|\.[^/]*)\/|^[^/]*$/.test(path))
  const isCore = files.some((path) => /(?:^|\/)(?:src|lib|tests?)\//.test(path))
  return { kind: 'trigger', files, doubt: minorIf(isCorner) ?? unsureIf(!isCore || run.kind === 'custom') }
}

function lostEvents({ events }: Run, others: readonly Run[]): Loss | undefined {
  const kept = new Set(others.flatMap((other) => other.events))
  if (kept.has('pull requests') || kept.has('every call')) return undefined
  const event = events.find((one) => (one === 'pull requests' || one === 'pushes') && !kept.has(one))
  return event && { kind: 'occasion', event, doubt: minorIf(kept.has('the merge queue')) }
}

function lostCells(run: Run, others: readonly Run[], earlier: readonly Run[]): Loss | undefined {
  // Linting once is as good as linting on every platform.
  const isStatic = run.program ? !/^(?:test|gate)$/.test(run.kind) : namesStaticCheck([run.tool, ...run.via])
  if (isStatic && !run.cells?.[0]?.tool) return undefined
  const cellsOf = (runs: readonly Run[]): Cell[] => runs.flatMap(({ cells }) => cells ?? [{}])
  const [before, after] = [run.cells ?? [], cellsOf(others)]
  const missing = (axis: string): string[] =>
    [...new Set(before.flatMap((cell) => cell[axis] ?? []))].filter(
      (value) => !after.some((cell) => cell[axis] === value),
    )
  for (const axis of ['platform', 'tool'] as const) {
    if (missing(axis).length > 0 && after.every((cell) => axis in cell))
      return { kind: 'matrix', axis, values: missing(axis), doubt: unsureIf(run.kind === 'custom') }
  }
  const shared = Object.keys(before[0] ?? {}).filter(
    (axis) => !/platform|shard|name/i.test(axis) && after.some((cell) => axis in cell),
  )
  // A job's image and versions tell it from its siblings where no matrix does.
  const axes = shared.length > 1 || run.kind === 'unknown' ? shared.filter((axis) => axis !== 'setup') : shared
  const namesOf = (cells: readonly Cell[]): string[] => [
    ...new Set(cells.map((cell) => axes.map((axis) => `${axis} ${cell[axis]}`).join(', '))),
  ]
  const [now, known] = [namesOf(after), namesOf([...before, ...cellsOf(earlier)])]
  const lost = namesOf(before).filter((name) => !now.includes(name))
  // An upgrade, such as Node 20 to 22, adds as many versions as it removes.
  if (lost.length <= now.filter((name) => !known.includes(name)).length) return undefined
  // Dropping a whole version is how support for it ends. Leaving out one combination is how a failure is hidden.
  const dropped = axes.flatMap((axis) => missing(axis).map((value) => `${axis} ${value}`))
  return { kind: 'matrix', axis: 'cell', values: lost, dropped, doubt: unsureIf(dropped.length > 0) }
}

/** Conditions that skip forks, drafts and bots, or only wait for earlier steps. */
const ROUTINE =
  /github\.repository|\.repo\.|\.draft|\[bot\]|dependabot|renovate|\.(?:result|outcome|conclusion|cache-hit)\b|secrets\.|\.action\b|command -v/
const OPT_IN = /^contains\(github\.event\.(?:pull_request\.labels|head_commit)|^(?:vars|env)\.\w+ == /

function newCondition(run: Run, others: readonly Run[]): Loss | undefined {
  const known = new Set(run.conditions.map(({ text }) => text))
  const added = others.map(({ conditions }) => conditions.filter(({ text }) => !known.has(text) && !ROUTINE.test(text)))
  const text = added[0]?.[0]?.text
  if (text === undefined || added.some((items) => items.length === 0)) return undefined
  // One that is reworded, or one of several that share the work, may well hold as often as before.
  const isFirst = known.size === 0 && added.length === 1
  return { kind: 'condition', text, doubt: minorIf(!isFirst) ?? unsureIf(!OPT_IN.test(text) && run.kind !== 'gate') }
}
