// Steps that throw information away before a value is checked.
import { oncePer } from '@jidoka/core'
import { hash } from './hash.js'
import { receiverOf, resultOfCallback } from './projections.js'
import { argOf, calleeName, isConstant, isOperation, numberOf, operation, type Term } from './term.js'

const LOSSY_METHODS =
  /^(trim\w*|[lr]?strip|to_?(Locale)?(Lower|Upper)_?(Case)?|lower|upper|casefold|replace(_?All)?|filter|slice|substring|sort(ed)?|toSorted|toFixed|normalize|distinct|dedup|split(lines|_whitespace)?|unwrap_or\w*|or(Else)?)$/i
const LOSSY_FUNCTIONS =
  /^(Set|set|frozenset|sorted|Boolean|bool|round|floor|ceil|trunc|abs|min|max|pick|omit|stripAnsi|Trim\w*|ToLower|ToUpper|Replace(All)?|Round|normali[sz]e\w*)$/

/** `text.match(pattern)[1]` */
export const isMatchedPart = (value: Term): boolean =>
  value.kind === 'member' && /^\d$/.test(value.name) && calleeName(argOf(value)) === 'match'

/** What is inside a filter, a normalisation or a fallback. */
function insideLoss(value: Term): Term | undefined {
  // Arithmetic can make any result fit.
  if (value.kind === 'operation' && /^[-+*/%]$/.test(value.name) && numberOf(value.args[1]) !== undefined)
    return argOf(value)
  if (isMatchedPart(value)) return argOf(argOf(argOf(value)))
  if (isOperation(value, '?:') && argOf(value).kind === 'call' && value.args.slice(1).every(isConstant))
    return argOf(value)
  if (value.kind === 'operation')
    return ['??', '||', 'slice', 'catch', 'boolean'].includes(value.name) ? argOf(value) : undefined
  if (value.kind === 'list')
    return value.args.length === 1 && isOperation(argOf(value), 'spread') ? argOf(argOf(value)) : undefined
  if (value.kind === 'record')
    return value.args.length > 1 ? value.args.find((part) => isOperation(part, 'spread'))?.args[0] : undefined
  if (value.kind !== 'call') return undefined
  const joined = receiverOf(value, 'join')
  if (joined) return insideLoss(joined) && joined
  const mapped = receiverOf(value, 'map')
  if (mapped) return losesOfItem(resultOfCallback(value), mapped) ? mapped : undefined
  const callee = argOf(value)
  const isLibrary = callee.kind === 'name' || /^(Math|math|strings|bytes)$/.test(argOf(callee).name)
  if (isLibrary) return LOSSY_FUNCTIONS.test(callee.name) ? value.args[1] : undefined
  return callee.kind === 'member' && LOSSY_METHODS.test(callee.name) ? argOf(callee) : undefined
}

/** It is an item of the list, with something thrown away. */
function losesOfItem(value: Term | undefined, items: Term): boolean {
  const inside = value && insideLoss(value)
  return inside !== undefined && (inside.id === operation('each', items).id || losesOfItem(inside, items))
}

const isEmpty = (value: Term): boolean => isConstant(value) && value.args.length === 0 && !value.value

export interface Raw {
  readonly id: number
  /** What is left once the members are taken off too. */
  readonly root: Term
  readonly losses: number
  /** How many of the losses are a fallback to an empty value, and how many take a stretch. */
  readonly emptyFallbacks: number
  readonly cuts: number
}

/** A subject without the steps that throw information away, and how many those were. */
export const rawOf = oncePer((subject: Term): Raw => {
  let [part, losses, emptyFallbacks, cuts] = [subject, 0, 0, 0]
  const names: string[] = []
  for (;;) {
    const inside = insideLoss(part)
    if ((isOperation(part, '??') || isOperation(part, '||')) && isEmpty(argOf(part, 1))) emptyFallbacks += 1
    if (inside && /^(slice|substring)$/.test(calleeName(part) ?? part.name)) cuts += 1
    // Two filters in a row are one with two conditions.
    const isFree = part.kind === 'list' || (calleeName(part) === 'filter' && inside && calleeName(inside) === 'filter')
    if (inside) losses += isFree ? 0 : 1
    else if (part.kind === 'member' || isOperation(part, 'each') || isOperation(part, 'entries')) names.push(part.name)
    else return { id: hash(names.join(' '), [part.id]), root: part, losses, emptyFallbacks, cuts }
    part = inside ?? argOf(part)
  }
})
