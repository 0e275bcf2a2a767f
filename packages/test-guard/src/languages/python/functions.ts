// The body of a function, which is lowered when it is first read.
import type { Block, Expression, FunctionExpression } from '../../program/form.js'
import { lambda, lastName, member, name } from '../../program/build.js'
import { defer, type LateReader } from '../tree-sitter/defer.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { parametersOf } from './expressions.js'
import { withFunctionScope } from './scoping.js'
import type { Python } from './state.js'

/** The variables that such a body assigns to are shared, so they must be known before any test runs. */
const ASSIGNS_OUTER = /^[ \t]*(?:global|nonlocal) |; *(?:global|nonlocal) /m
const ASSIGNS_OWN = /\b(?:self|cls)\.\w+(?:[^\n(=]{0,200}[^\n(=!<>])?=(?!=)/

/** A method of a test class is given without its `self`. */
export function runOf(node: Syntax, isMethod: boolean, to: Python): FunctionExpression {
  const { text } = node
  const all = parametersOf(node.field('parameters'), to)
  const parameters = isMethod && /^(self|cls)$/.test(lastName(all[0])) ? all.slice(1) : all
  const isAsync = text.startsWith('async') || undefined
  const mustBeRead = ASSIGNS_OUTER.test(text) || (to.state.place === 'test method' && ASSIGNS_OWN.test(text))
  const reader = readerOf(all, to)
  const deferred = mustBeRead ? undefined : defer(node, { parameters, isAsync }, reader)
  return deferred ?? { ...lambda(parameters, reader.lowerBody(node.field('body'))), isAsync }
}

function readerOf(parameters: readonly Expression[], outer: Python): LateReader {
  const { state } = outer
  const to = outer.with({ ...state, imports: new Map(state.imports), errors: new Set(state.errors) })
  return {
    grammar: 'python',
    context: '',
    separator: '\\.',
    importStatement: /\bimport\b/,
    mentionsOf([first = '', ...members]): Expression[] {
      const [own, ...rest] = /^(self|cls)$/.test(first) ? members : []
      return [members.reduce(member, name(first)), ...(own ? [rest.reduce(member, name(`self.${own}`))] : [])]
    },
    lowerBody: (body): Block => withFunctionScope(to.run(body), parameters),
  }
}
