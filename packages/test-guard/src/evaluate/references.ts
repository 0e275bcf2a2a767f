// Looks up what a function refers to, without running it.
import type { Term } from '../model/term.js'
import type { Expression } from '../program/form.js'
import type { Evaluator } from './evaluator.js'
import { type Scope, valueOf } from './scope.js'

/** A name and the members that are read from it, one after the other. */
export type Reference = readonly string[]

export function referenceOf(node: Expression): Reference | undefined {
  if (node.kind !== 'member') return node.kind === 'name' ? [node.name] : undefined
  const owner = referenceOf(node.of)
  return owner && [...owner, node.name]
}

/** Follows a reference through modules and suites. */
export function valueAt({ modules }: Evaluator, [name = '', ...members]: Reference, scope: Scope): Term {
  const variable = scope.find(name)
  let value = variable ? valueOf(variable) : modules.global(name, scope)
  for (const member of [...members, 'default']) {
    const declared = modules.suites.get(value)?.variables.get(member)
    if (declared) value = valueOf(declared)
    else if (value.kind === 'module') value = modules.member(value, member)
    else break
  }
  return value
}
