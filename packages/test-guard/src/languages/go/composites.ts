// Slice, map and struct literals, whose inner types may be left out.
import type { Expression, Field } from '../../program/form.js'
import { FALSE, list, literal, name, NULL, operation, TRUE } from '../../program/build.js'
import type { Syntax } from '../tree-sitter/parse.js'
import type { Go } from './state.js'

/** What a type is to a literal of it. It is read once for all the rows of a table. */
interface Shape {
  readonly title?: string
  readonly kind: 'list' | 'map' | 'struct'
  readonly element?: Syntax
  /** A struct's fields in order, if this file declares it. */
  readonly fields?: ReadonlyMap<string, Syntax | undefined>
}

const bare = (type: Syntax): Syntax =>
  (type.kind === 'pointer_type' || type.kind === 'generic_type') && type.children[0] ? bare(type.children[0]) : type

export const typeName = (type: Syntax | undefined): string => (type ? (bare(type).text.split('.').at(-1) ?? '') : '')

function shapeOf(written: Syntax | undefined, { state }: Go): Shape {
  if (written === undefined) return { kind: 'struct' }
  const type = bare(written)
  const title = /identifier|qualified/.test(type.kind) ? typeName(type) : undefined
  const actual = (title && state.types.get(type.text)) || type
  if (/slice|array/.test(actual.kind)) return { kind: 'list', element: actual.field('element') }
  if (actual.kind === 'map_type') return { kind: 'map', element: actual.field('value') }
  if (actual.kind !== 'struct_type') return { kind: 'struct', title }
  const fields = (actual.children[0]?.children ?? []).flatMap((field) => {
    const [names, inner] = [field.fields('name').map(({ text }) => text), field.field('type')]
    return (names.length > 0 ? names : [typeName(inner)]).map((key) => [key, inner] as const)
  })
  return { kind: 'struct', title, fields: new Map(fields) }
}

export function composite(type: Syntax | undefined, body: Syntax | undefined, to: Go): Expression {
  return literalOf(shapeOf(type, to), body?.children ?? [], to, false)
}

function literalOf(shape: Shape, elements: readonly Syntax[], to: Go, isRow: boolean): Expression {
  let inner: Shape | undefined
  const valueOf = (element: Syntax | undefined): Expression => {
    const [node] = element?.children ?? []
    if (node?.kind !== 'literal_value') return to.value(node)
    return literalOf((inner ??= shapeOf(shape.element, to)), node.children, to, true)
  }
  const isKeyed = elements.some(({ kind }) => kind === 'keyed_element')
  if (!isKeyed && shape.kind === 'list') return list(elements.map(valueOf))

  const order = [...(shape.fields?.keys() ?? [])]
  const fields = elements.map((element, position): Field => {
    if (!isKeyed) return { key: literal(order[position] ?? position), value: valueOf(element) }
    const [key, value] = element.children
    const isField = shape.kind === 'struct' && key?.children[0]?.kind === 'identifier'
    return { key: isField ? literal(key.text) : valueOf(key), value: valueOf(value) }
  })
  // What a row leaves out decides which branches of its test run.
  const zeros = isRow && isKeyed ? [...(shape.fields ?? [])] : []
  const given = new Set(fields.map(({ key }) => key?.kind === 'literal' && key.value))
  const missing = zeros.flatMap(([key, type]) => (given.has(key) ? [] : { key: literal(key), value: zeroOf(type) }))
  // The type is a field, so that it counts as a name that the test uses.
  const tag = shape.title === undefined ? [] : [{ key: literal(shape.title), value: TRUE }]
  return { kind: 'record', fields: [...tag, ...fields, ...missing] }
}

export function zeroOf(type: Syntax | undefined): Expression {
  const text = type?.text ?? ''
  if (text === 'string') return literal('')
  if (text === 'bool') return FALSE
  if (/^(u?int\d*|float\d+|byte|rune|time\.Duration)$/.test(text)) return literal(0)
  return /^(error$|any$|\*|\[\]|map\[|func\b|chan\b|interface\b)/.test(text)
    ? NULL
    : operation('new', name(typeName(type)))
}
