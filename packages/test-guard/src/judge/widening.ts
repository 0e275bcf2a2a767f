// Whether a condition keeps a check from counting in all the cases that it did, and in more.
import { oncePer } from '@jidoka/core'
import { isWritten } from '../model/fold.js'
import { argOf, isOperation, type Term } from '../model/term.js'
import type { Condition } from '../model/test.js'

/** Terms share their parts, so a walk of all their paths must be bounded. */
const MAX_DEPTH = 5
const MAX_SIZE = 2000
const KINDS = ['skip', 'guard', 'return']

/** The values that a test spells out in a term, apart from those behind its variables. */
function valuesIn(part: Term, depth = 0): string[] {
  if (depth > MAX_DEPTH) return []
  if (part.alias !== undefined && !isWritten(part) && part.kind !== 'operation') return []
  const own = part.kind === 'literal' || (part.kind === 'member' && argOf(part).kind === 'name') ? [part.name] : []
  return [...own, ...part.args.flatMap((arg) => valuesIn(arg, depth + 1))]
}

/** The values in each run of reasons, any one of which is enough to stop the check: `a || b`, or `x in [a, b]`. */
function reasonsIn(part: Term, isNegated: boolean): string[][] {
  if (isOperation(part, '!') || isOperation(part, 'boolean'))
    return reasonsIn(argOf(part), isNegated !== (part.name === '!'))
  if (!isOperation(part, '&&') && !isOperation(part, '||'))
    return isNegated || isOperation(part, '!=') ? [valuesIn(part)] : []
  const inner = part.args.flatMap((one) => reasonsIn(one, isNegated))
  return (part.name === '||') === isNegated ? [inner.flat()] : inner
}

const reasonsOf = oncePer(({ when }: Condition) =>
  when.size > MAX_SIZE ? [] : reasonsIn(when, false).map((values) => new Set(values)),
)

export function isWidened(condition: Condition, before: readonly Condition[]): boolean {
  if (!KINDS.includes(condition.kind) || before.some(({ when }) => when.id === condition.when.id)) return false
  const olds = before
    .flatMap((old) => (old.kind === condition.kind ? reasonsOf(old) : []))
    .filter(({ size }) => size > 0)
  const holds = (whole: ReadonlySet<string>, part: ReadonlySet<string>): boolean =>
    [...part].every((one) => whole.has(one))
  return reasonsOf(condition).some((has) => olds.some((had) => holds(has, had)) && !olds.some((had) => holds(had, has)))
}
