// What it means that a check has no successor: it is gone, or something else may do its work.
import { joinPath } from '@jidoka/core'
import { CODE } from '../files.js'
import { type Loss, minorIf, unsureIf } from '../loss.js'
import { ASSERTION } from './assertions.js'
import { MAIN_SCRIPT } from './names.js'
import { variantOf } from './reading.js'
import type { Run, EntryChange } from './run.js'

const OVERLAPS = new Set(['lint format', 'format lint', 'coverage test'])

export function judgeRemoval(run: Run, { entry, entryAfter, peers, fresh, change }: EntryChange): Loss | undefined {
  const isScript = entry.group === 'script'
  // A run that the entry already had, even with other flags, does not replace the removed one.
  const useOf = (one: Run): string =>
    one.tool === run.tool ? one.command : [one.tool, one.folder, one.program && variantOf(one)].join()
  const had = new Set(entry.runs.map(useOf))
  const isNew = (other: Run): boolean =>
    fresh.has(other) && !had.has(useOf(other)) && !other.muted && other.events.length > 0
  const near = (entryAfter?.runs ?? peers).filter(isNew)
  if (run.kind === 'gate') return near.some(({ kind }) => kind === 'gate') ? undefined : { kind: 'gone' }
  const tests = run.tool === ASSERTION ? near.filter(({ tool }) => tool === ASSERTION) : []
  const isNarrower = ({ conditions }: Run): boolean => conditions.length > run.conditions.length
  if (tests[0] && tests.every(isNarrower)) return { kind: 'condition', text: tests[0].command }

  const standIns = (isScript ? near : peers.filter(isNew)).filter((other) => mayReplace(other, run))
  const isBuild =
    run.kind === 'types' && /build/.test(run.via.at(-1) ?? '') && !run.options.some(({ name }) => name === '--noEmit')
  const isIdle = run.kind === 'coverage' && !run.options.some(({ flag, isGuess }) => flag.settings && !isGuess)
  const isSwapped = run.program && standIns.length > 0 && standIns.every(({ tool }) => tool !== run.tool)
  if (isSwapped || isIdle || (isBuild && near.length > 0)) return undefined
  // A script that only people start guards nothing by itself. Where CI starts it, the job has a loss of its own.
  const minor = minorIf(isScript && !entryAfter && !MAIN_SCRIPT.test(entry.name))
  const mayHide = (other: Run): boolean => !run.program || (!other.program && other.tool !== ASSERTION)
  if (near.some(mayHide) || (run.kind !== 'unknown' && standIns.length > 0)) return { kind: 'replaced', doubt: minor }
  const ownFiles = [run.tool, joinPath(run.folder, variantOf(run)) ?? '']
  const isRetired = ownFiles.some((path) => run.reader.has(path) && change.pathAfter(path) === undefined)
  const hasPeer = entryAfter?.runs.some((other) => other.tool !== run.tool && other.program && mayReplace(other, run))
  return { kind: 'gone', doubt: minor ?? unsureIf(isRetired || isBuild || (hasPeer && isUninstalled(run, change))) }
}

/** A program of the same kind, for the same language. */
function mayReplace(other: Run, { kind, program }: Run): boolean {
  const [own, others] = [program?.subjects?.source, other.program?.subjects?.source]
  const isForeign = own && others && own !== others && own !== CODE.source && other.kind === kind && kind !== 'format'
  return !isForeign && (other.kind === kind || OVERLAPS.has(`${kind} ${other.kind}`))
}

/** As in the last step of a migration, when the new tool already runs beside the old one. */
function isUninstalled({ folder, tool }: Run, { base, head }: EntryChange['change']): boolean {
  const [had, has] = [base, head].map((side) =>
    side.peek(joinPath(folder, 'package.json') ?? '')?.includes(`"${tool}":`),
  )
  return had === true && !has
}
