// Rewrites of source that leave its behaviour as it is.
import type { Expression } from './form.js'
import { childrenOf, namesIn, type Node, walk } from './walk.js'

/** How often each name is written in a declaration, where it is declared included. */
export type Uses = ReadonlyMap<string, number>

/** A statement that does nothing that a test could see. */
export function isIdle(node: Node, uses: Uses): boolean {
  if (node.kind === 'let') return namesIn(node.target).every((name) => uses.get(name) === 1) && isPure(node.value)
  if (node.kind === 'assert') return node.isStatic === true
  if (node.kind === 'if') {
    const isNever = node.condition.kind === 'literal' && !node.condition.value
    return node.otherwise.length === 0 && (isNever || (node.then.length === 0 && isPure(node.condition)))
  }
  if (node.kind !== 'do') return node.kind === 'block' && node.body.length === 0
  return isPure(node.value)
}

function isPure(node: Expression | undefined): boolean {
  let isSo = true
  walk(node ? [node] : [], (part) => {
    const isActing = part.kind === 'operation' && /^(await|yield|delete|<-|unwrap)$/.test(part.operator)
    if (isActing || part.kind === 'call' || part.kind === 'assign' || part.kind === 'import') isSo = false
    return part.kind !== 'function'
  })
  return isSo
}

const IDENTITIES: Readonly<Record<string, unknown>> = { '+': 0, '-': 0, '*': 1, '/': 1, '&&': true, '||': false }

/** `x` for `x + 0` and the like. */
export function withoutIdentity(node: Node): Expression | undefined {
  if (node.kind !== 'operation' || node.operands.length !== 2 || !Object.hasOwn(IDENTITIES, node.operator))
    return undefined
  const [left, right] = node.operands
  const isIdentity = (part: Expression | undefined): boolean =>
    part?.kind === 'literal' && part.value === IDENTITIES[node.operator]
  return isIdentity(right) ? left : isIdentity(left) && !'-/'.includes(node.operator) ? right : undefined
}

const isText = (node: Expression | undefined): boolean => node?.kind === 'literal' && typeof node.value === 'string'

/** The parts of a text, whether it is interpolated or added up. */
export function partsOfText(node: Node): Expression[] | undefined {
  if (node.kind !== 'operation' || (node.operator !== '+' && node.operator !== 'concat')) return undefined
  const parts = [...node.operands]
  for (let first; node.operator === '+' && (first = parts[0])?.kind === 'operation' && first.operator === '+';)
    parts.splice(0, 1, ...first.operands)
  const isConcatenation = node.operator === 'concat' || isText(parts[0]) || isText(parts[1])
  return isConcatenation ? parts.filter((part) => part.kind !== 'literal' || part.value !== '') : undefined
}

/** The variables of a block that only carry a value into the statement after them, with that value. */
export function carriersIn(node: Node, uses: Uses): (readonly [name: string, value: Expression])[] {
  if (node.kind !== 'function' && node.kind !== 'block' && node.kind !== 'if' && node.kind !== 'each') return []
  const statements = childrenOf(node)
  return statements.flatMap((statement, at) => {
    if (statement?.kind !== 'let' || statement.target.kind !== 'name' || statement.value === undefined) return []
    const [{ name }, next] = [statement.target, statements[at + 1]]
    const isSimple = next?.kind === 'return' || next?.kind === 'let' || next?.kind === 'do'
    return uses.get(name) === 2 && isSimple && readsAtOnce(next, name) ? [[name, statement.value] as const] : []
  })
}

function readsAtOnce(statement: Node, name: string): boolean {
  let isRead = false
  walk([statement], (part) => {
    isRead ||= part.kind === 'name' && part.name === name
    return part.kind !== 'function' && part.kind !== 'assign'
  })
  return isRead
}

const LOGGERS = /^_?(console|log|logger|logging|slog)$/i

/** A statement that writes to a log, which only a test that looks there can see. */
export function isLogging(node: Node): boolean {
  const callee = node.kind === 'do' && node.value.kind === 'call' ? node.value.callee : undefined
  if (callee?.kind !== 'member') return callee?.kind === 'name' && /^(print|debug|log)$/.test(callee.name)
  return 'name' in callee.of && LOGGERS.test(callee.of.name) && /^(log|debug|info|trace|print)/i.test(callee.name)
}
