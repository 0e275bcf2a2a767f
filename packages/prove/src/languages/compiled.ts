// What Go and Rust have in common.
import type { TreeNode } from '@jidoka/syntax/tree-sitter'
import { type Mutation, replace, type Splice, swapOperator } from './language.js'

export const kindOf = (node: TreeNode | null | undefined): string => String(node?.kind() ?? '')

export const withoutComments = (nodes: readonly TreeNode[] = []): TreeNode[] =>
  nodes.filter((node) => !kindOf(node).endsWith('comment'))

/** The condition stays in the code, so that what it names is still used. */
export function forced(condition: TreeNode | null | undefined): Mutation[] {
  const code = condition?.text()
  return [
    ...replace(condition, `false && (${code})`, { wording: `forcing \`${code}\` to false` }),
    ...replace(condition, `true || (${code})`, { wording: `forcing \`${code}\` to true` }),
  ]
}

/** Texts cannot be subtracted. */
export function swapUnlessText(node: TreeNode): Mutation[] {
  const operator = node.field('operator')
  return operator?.text().startsWith('+') && /["`]/.test(node.text()) ? [] : swapOperator(operator)
}

export const changeResult = (value: TreeNode, text: string, what = 'a different result'): Mutation[] =>
  replace(value, text, { wording: `${what} from \`${value.text()}\`` })

/** The splices must not overlap. Those at one offset keep their order. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let [result, at] = ['', 0]
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(at, splice.start) + splice.text
    at = splice.end
  }
  return result + text.slice(at)
}
