// Small readings of Python's tree that several extractors share.
import type { TreeNode } from '../../tree-sitter/index.js'

export function findKinds(node: TreeNode, ...kinds: string[]): TreeNode[] {
  return node.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } })
}

/** The value of a string that is a plain dotted name. */
export function nameIn(node: TreeNode | null | undefined): string | undefined {
  return /^[ru]?(["'])([\p{ID_Continue}.]+)\1$/u.exec(node?.text() ?? '')?.[2]
}

/** The names that a module's `__all__` is set to, or extended by. */
export function listedIn(root: TreeNode): string[] {
  const statements = root.findAll({ rule: { kind: 'expression_statement', regex: '^__all__\\b' } })
  return statements.flatMap((statement) => findKinds(statement, 'string').flatMap((node) => nameIn(node) ?? []))
}
