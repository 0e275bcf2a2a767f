import type { Expression, Statement } from './form.js'

export type Node = Expression | Statement

/** A node's expressions and statements, in source order. */
export function childrenOf(node: Node): readonly (Node | undefined)[] {
  switch (node.kind) {
    case 'member':
      return [node.of]
    case 'index':
      return [node.of, node.key]
    case 'call':
      return [node.callee, ...node.args]
    case 'list':
      return node.items
    case 'record': {
      const parts: (Node | undefined)[] = []
      for (const { key, value } of node.fields) parts.push(key, value)
      return parts
    }
    case 'operation':
      return node.operands
    case 'function':
      return [...node.parameters, ...node.body]
    case 'matcher':
      return node.args
    case 'assign':
    case 'let':
      return [node.target, node.value]
    case 'named':
    case 'do':
    case 'return':
    case 'throw':
      return [node.value]
    case 'block':
    case 'suite':
      return node.body
    case 'if':
      return [node.condition, ...node.then, ...node.otherwise]
    case 'each':
      return [node.target, node.over, ...node.body]
    case 'while':
      return [node.condition, ...node.body]
    case 'try':
      return [
        ...node.body,
        ...node.handlers.flatMap(({ target, type, body }) => [target, type, ...body]),
        ...node.cleanup,
      ]
    case 'assert':
      return [node.claim]
    case 'stub':
      return [node.callee]
    case 'hook':
      return [node.run]
    case 'test':
      return [node.title, ...node.marks.map(({ when }) => when), node.run]
    default:
      return []
  }
}

/** Visits nodes in source order. Returning false skips a node's children. */
export function walk(roots: readonly Node[], visit: (node: Node) => unknown): void {
  for (let pending = roots.toReversed(), node; (node = pending.pop());) {
    if (visit(node) !== false) pushChildren(node, pending)
  }
}

/** The last child first. Most nodes are of a few kinds, for which no list is made. */
function pushChildren(node: Node, pending: Node[]): void {
  if (node.kind === 'name' || node.kind === 'literal') return
  if (node.kind === 'member') return void pending.push(node.of)
  const children = node.kind === 'call' ? node.args : childrenOf(node)
  for (let at = children.length - 1; at >= 0; at -= 1) {
    const child = children[at]
    if (child) pending.push(child)
  }
  if (node.kind === 'call') pending.push(node.callee)
}

/** The variables that a target binds. */
export function namesIn(target: Expression): string[] {
  if (target.kind === 'name') return [target.name]
  if (target.kind === 'list') return target.items.flatMap(namesIn)
  if (target.kind === 'record') return target.fields.flatMap(({ value }) => namesIn(value))
  return target.kind === 'operation' && target.operands[0] ? namesIn(target.operands[0]) : []
}
