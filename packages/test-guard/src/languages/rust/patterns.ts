import type { Block, Expression } from '../../program/form.js'
import {
  allOf,
  anyOf,
  declare,
  lastName,
  lengthOf,
  list,
  literal,
  member,
  name,
  not,
  operation,
} from '../../program/build.js'
import { typedEqual } from '../tree-sitter/claims.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { errorOf, isNull } from './library.js'
import type { Rust } from './state.js'

/** What must hold for a value to match a pattern, and the variables that it then binds. */
export interface Match {
  readonly conditions: readonly Expression[]
  readonly bindings: Block
}

const ALWAYS: Match = { conditions: [], bindings: [] }
const given = (...conditions: Expression[]): Match => ({ conditions, bindings: [] })

export const merged = (matches: readonly Match[]): Match => ({
  conditions: matches.flatMap(({ conditions }) => conditions),
  bindings: matches.flatMap(({ bindings }) => bindings),
})

export function matchOf(subject: Expression, pattern: Syntax | undefined, to: Rust): Match {
  if (pattern === undefined) return ALWAYS
  const parts = (nodes: readonly Syntax[]): Match[] => {
    // `_` is a token, but takes a position.
    const items = nodes.filter(({ kind }) => !/^[,()[\]]$/.test(kind))
    return items.map((item, at) => matchOf(member(subject, String(at)), item, to))
  }
  switch (pattern.kind) {
    case '_':
    case 'remaining_field_pattern':
      return ALWAYS
    case 'identifier':
    case 'metavariable':
    case 'shorthand_field_identifier':
      if (/^[A-Z]/.test(pattern.text)) return given(typedEqual(subject, to.value(pattern)))
      return { conditions: [], bindings: [declare(name(pattern.text), subject, pattern.at)] }
    case 'mut_pattern':
    case 'ref_pattern':
    case 'reference_pattern':
      return matchOf(subject, pattern.children.at(-1), to)
    case 'captured_pattern':
      return merged(pattern.children.map((part) => matchOf(subject, part, to)))
    case 'or_pattern': {
      const choices = pattern.tokens.filter(({ kind }) => kind !== '|').map((part) => matchOf(subject, part, to))
      return {
        conditions: [anyOf(choices.map(({ conditions }) => allOf(conditions)))],
        bindings: choices[0]?.bindings ?? [],
      }
    }
    case 'tuple_pattern':
      return merged(parts(pattern.tokens))
    case 'slice_pattern': {
      const items = parts(pattern.tokens)
      const size = pattern.text.includes('..')
        ? operation('>=', lengthOf(subject), literal(items.length - 1))
        : operation('==', lengthOf(subject), literal(items.length))
      return merged([given(size), ...items])
    }
    case 'tuple_struct_pattern': {
      const [type, , inner] = pattern.tokens
      const variant = to.value(type)
      const word = lastName(variant)
      if (word === 'Err') return merged([given(not(isNull(errorOf(subject)))), matchOf(errorOf(subject), inner, to)])
      if (word !== 'Some' && word !== 'Ok')
        return merged([given(operation('instanceof', subject, variant)), ...parts(pattern.tokens.slice(1))])
      return merged([
        given(word === 'Ok' ? isNull(errorOf(subject)) : not(isNull(subject))),
        matchOf(subject, inner, to),
      ])
    }
    case 'struct_pattern': {
      const [type, ...fields] = pattern.children
      const matches = fields.map((field) => {
        const inner = field.tokens.length > 0 && field.kind === 'field_pattern' ? field.tokens.at(-1) : undefined
        return matchOf(member(subject, field.textOf('name')), inner, to)
      })
      return merged([given(operation('instanceof', subject, to.value(type))), ...matches])
    }
    default:
      return given(typedEqual(subject, to.value(pattern)))
  }
}

/** A parameter or a loop's variable. */
export function targetOf(pattern: Syntax | undefined, to: Rust): Expression {
  if (pattern?.kind === 'parameter') return targetOf(pattern.field('pattern'), to)
  if (pattern?.kind === 'tuple_pattern') {
    return list(pattern.tokens.filter(({ kind }) => !/^[,()]$/.test(kind)).map((item) => targetOf(item, to)))
  }
  if (pattern?.kind === 'struct_pattern') {
    const fields = pattern.children.filter(({ kind }) => kind === 'field_pattern')
    return {
      kind: 'record',
      fields: fields.map((one) => ({ key: literal(one.textOf('name')), value: targetOf(one.tokens.at(-1), to) })),
    }
  }
  const inner = pattern?.children.at(-1)
  return inner ? targetOf(inner, to) : name(pattern?.text ?? '_')
}
