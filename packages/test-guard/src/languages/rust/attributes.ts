// What attributes do to an item.
import type { Expression, Mark, Range } from '../../program/form.js'
import { allOf, anyOf, FALSE, literal, name, not, operation, TRUE } from '../../program/build.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { argumentsIn, insideOf } from './tokens.js'

export interface Attribute {
  /** Its path, as written. */
  readonly title: string
  readonly text: string
  readonly tree: Syntax | undefined
  readonly at: Range
}

export function attributeOf(item: Syntax): Attribute {
  const [node] = item.children
  const title = /^[\w:]*/.exec(node?.text ?? '')?.[0] ?? ''
  return { title, text: node?.text ?? '', tree: node?.field('arguments'), at: item.at }
}

export const isTestAttribute = ({ title }: Attribute): boolean =>
  /(^|::|_)test$|^(rstest|test_case|quickcheck|proptest)(::|$)/.test(title) && title !== 'traced_test'

export const isForTests = ({ title, text }: Attribute): boolean =>
  title === 'cfg' && /^cfg\((all\()?\s*test\b|^cfg\(all\([^]*,\s*test\s*[,)]/.test(text)

export const isForWindows = ({ text }: Attribute): boolean =>
  /^cfg\((windows|not\(unix\)|target_(os|family) ?= ?"windows")\)$/.test(text)

/** What source asks to learn that it runs in a test. */
export const UNDER_TEST = name('cfg!(test)')

/** A `cfg` predicate, in a test build. */
function predicate(node: Syntax | undefined): Expression {
  const operands = node?.kind === 'call_expression' ? node.field('arguments')?.children.map(predicate) : undefined
  const operator = operands && node?.textOf('function')
  if (operands)
    return operator === 'any' ? anyOf(operands) : operator === 'not' ? not(allOf(operands)) : allOf(operands)
  const option = node?.text.replace(/\s/g, '').replace(/^target_(os|family)="(windows|unix)"$/, '$2') ?? ''
  if (option === 'test' || option === 'true') return TRUE
  if (/^(false|never|ignore|disabled)$/i.test(option)) return FALSE
  return option === 'unix' ? not(operation('cfg', literal('windows'))) : operation('cfg', literal(option))
}

/** The predicate that a token tree starts with. */
export const conditionIn = (tree: Syntax): Expression => predicate(argumentsIn(tree, insideOf(tree))?.[0])

export function marksOf(attributes: readonly Attribute[]): Mark[] {
  return attributes.flatMap(({ title, text, tree, at }): Mark | [] => {
    if (title === 'ignore') return { kind: 'skip', at }
    if (tree === undefined || text === 'cfg(test)') return []
    if (title === 'cfg') return { kind: 'skip', when: not(conditionIn(tree)), at }
    return title === 'cfg_attr' && /,\s*ignore\b/.test(text) ? { kind: 'skip', when: conditionIn(tree), at } : []
  })
}

/** Each item with the attributes in front of it. */
export function attributed(nodes: readonly Syntax[]): (readonly [node: Syntax, attributes: readonly Attribute[]])[] {
  const pending: Attribute[] = []
  return nodes.flatMap((node) => {
    if (node.kind === 'attribute_item') pending.push(attributeOf(node))
    return node.kind.endsWith('attribute_item') || node.kind === 'label' ? [] : [[node, pending.splice(0)] as const]
  })
}
