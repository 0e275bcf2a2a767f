// Compares two computed bounds, such as `time / 5` and `time / (isSlow ? 2 : 5)`, by trying them with numbers.
import { argOf, calleeName, numberOf, type Term } from './term.js'

const MAX_VALUES = 16
const ARITHMETIC: Readonly<Record<string, (left: number, right: number) => number>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
}
/** What a bound is computed from is a size or a time, so any positive number serves. */
const SAMPLE = 1000

/** The values of a bound on its different branches, and the parts of it that are not known. */
function valuesOf(bound: Term, unknown: Set<number>): number[] {
  const known = numberOf(bound)
  if (known !== undefined) return [known]
  const apply = bound.kind === 'operation' && bound.args.length === 2 ? ARITHMETIC[bound.name] : undefined
  if (bound.kind === 'operation' && bound.name === '?:')
    return bound.args.slice(1).flatMap((branch) => valuesOf(branch, unknown))
  // The difference of two readings of a clock is one unknown.
  if (apply === undefined || (bound.name === '-' && numberOf(bound.args[1]) === undefined))
    return unknown.add(bound.id) && [SAMPLE]
  const [lefts = [], rights = []] = bound.args.map((part) => valuesOf(part, unknown).slice(0, MAX_VALUES))
  return lefts.flatMap((left) => rights.map((right) => apply(left, right)))
}

const isChoice = (bound: Term): boolean => /^(\?[:?]|\|\||max|min)$/.test(calleeName(bound) ?? bound.name)

/** Undefined unless both are bounds of one direction, and either are computed from the same things or gain a choice. */
export function compareBounds(before: Term, after: Term): 'kept' | 'weaker' | 'other' | undefined {
  const direction = ({ kind, name }: Term): number =>
    kind === 'matcher' ? ({ '<': 1, '>': -1 }[name.replace(/=$/, '')] ?? 0) : 0
  const sign = direction(before)
  if (sign === 0 || sign !== direction(after)) return undefined
  const [had, has] = [new Set<number>(), new Set<number>()]
  const [olds, news] = [valuesOf(argOf(before), had), valuesOf(argOf(after), has)]
  if (had.size !== has.size || [...had].some((id) => !has.has(id))) return isChoice(argOf(after)) ? 'other' : undefined
  // Branch by branch, from the loosest.
  const [was = [], is = []] = [olds, news].map((values) => values.map((value) => sign * value).sort((a, b) => b - a))
  const isLooser = is.some((value, at) => value > (was[at] ?? was.at(-1) ?? value))
  return isLooser || (is[0] === was[0] && after.name.length > before.name.length) ? 'weaker' : 'kept'
}
