// The items of a Rust file, each with the attributes and comments above it.
import { parseTree, type TreeNode } from '@jidoka/syntax/tree-sitter'
import { kindOf } from './compiled.js'
import { spanOf } from './language.js'

export interface Item {
  readonly node: TreeNode
  /** The same for the same item among its siblings in another version: its name, or the header of an `impl`. */
  readonly key: string
  /** Where its attributes and comments start. */
  readonly start: number
  readonly end: number
  readonly text: string
  readonly attributes: readonly string[]
  readonly docs: readonly TreeNode[]
  /** The braces of an inline module, an `impl` or a trait. */
  readonly body: TreeNode | undefined
  /** It is compiled only for tests. */
  readonly isTest: boolean
}

export const TEST_ATTRIBUTE = /#\[(?:\w+::)*(?:test|rstest|test_case|test_matrix|quickcheck|proptest)\b/
const FOR_TESTS = /^#\[cfg\((?:test|all\((?:[^()]*,)?test[,)].*)\)\]$/

export const parseRust = (text: string): TreeNode => parseTree('rust', text)

export const isInnerDoc = (node: TreeNode): boolean => kindOf(node).endsWith('comment') && /^\/[/*]!/.test(node.text())
const isLead = (node: TreeNode): boolean => /^attribute_item$|comment$/.test(kindOf(node)) && !isInnerDoc(node)

export function leadOf(node: TreeNode): TreeNode[] {
  const lead: TreeNode[] = []
  for (let above = node.prev(); above && isLead(above); above = above.prev()) lead.unshift(above)
  return lead
}

export const attributesOf = (node: TreeNode): string[] =>
  leadOf(node).flatMap((one) => (kindOf(one) === 'attribute_item' ? one.text().replace(/\s+/g, '') : []))

export const isForTests = (node: TreeNode): boolean =>
  attributesOf(node).some((text) => TEST_ATTRIBUTE.test(text) || FOR_TESTS.test(text))

/** `parent` is a file, or the body of an item. */
export function itemsIn(parent: TreeNode | undefined): Item[] {
  if (parent === undefined) return []
  const [whole, offset] = [parent.text(), spanOf(parent).start]
  const nodes = parent.namedChildren().filter((node) => !/attribute_item$|comment$|^shebang$/.test(kindOf(node)))
  return nodes.map((node) => {
    const [lead, { end }] = [leadOf(node), spanOf(node)]
    const { start } = spanOf(lead[0] ?? node)
    const body = (/^(?:mod|impl|trait)_item$/.test(kindOf(node)) && node.field('body')) || undefined
    const header = whole.slice(spanOf(node).start - offset, (body ? spanOf(body).start : end) - offset)
    return {
      ...{ node, start, end, body, text: whole.slice(start - offset, end - offset) },
      key: node.field('name')?.text() ?? header.replace(/\s+/g, ' ').trim(),
      attributes: attributesOf(node),
      docs: lead.filter((one) => /^\/(?:\/\/|\*\*)/.test(one.text())),
      isTest: isForTests(node),
    }
  })
}

/** Where an item can be added at the end of a file or a body. */
export const endOf = (parent: TreeNode): number => spanOf(parent).end - (kindOf(parent) === 'source_file' ? 0 : 1)
