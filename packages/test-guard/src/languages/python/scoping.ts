// Python has no block scope, and the neutral form has.
import type { Block, Deferred, Expression, Statement } from '../../program/form.js'
import { namesIn, type Node } from '../../program/walk.js'
import { assign, declare, name } from '../../program/build.js'
import { skim } from '../../program/deferred.js'

/** A function's body, in which a variable that outlives the block that sets it is declared at the top. */
export function withFunctionScope(body: Block, parameters: readonly Expression[]): Block {
  const nested = body.flatMap(namesSetInside)
  if (nested.length === 0) return body
  const hoisted = new Set<string>()
  const result = rescope(body, new Set(), nested, hoisted)
  for (const parameter of parameters.flatMap(namesIn)) hoisted.delete(parameter)
  const at = body[0]?.at ?? [0, 0]
  return [...[...hoisted].map((variable) => declare(name(variable), undefined, at)), ...result]
}

function namesSetInside(statement: Statement): string[] {
  const names: string[] = []
  withBlocks(statement, (block) => {
    for (const one of block) names.push(...(one.kind === 'let' ? namesIn(one.target) : namesSetInside(one)))
    return block
  })
  return names
}

/** Works backwards, to know what is read later. `outliving` is what is read after the block. */
function rescope(block: Block, outliving: ReadonlySet<string>, nested: readonly string[], hoisted: Set<string>): Block {
  const live = new Set(outliving)
  const rescoped = block.toReversed().map((statement): Statement => {
    if (statement.kind !== 'let') {
      const result = withBlocks(statement, (inner) => rescope(inner, live, nested, hoisted))
      addReads([statement], nested, live)
      return result
    }
    const { target, value, at } = statement
    const names = namesIn(target)
    for (const variable of names) live.delete(variable)
    addReads(value ? [value] : [], nested, live)
    if (value === undefined || !names.some((variable) => outliving.has(variable))) return statement
    for (const variable of names) hoisted.add(variable)
    return { kind: 'do', value: assign(target, value), at }
  })
  return rescoped.reverse()
}

/** The names that are read before they are set. It may leave out those that are not `sought`. */
function addReads(nodes: readonly Node[], sought: readonly string[], live: Set<string>): void {
  const own = new Set<string>()
  const unlessTelling = ({ text }: Deferred): [] | undefined =>
    sought.some((variable) => !live.has(variable) && text.includes(variable)) ? undefined : []
  const visit = (node: Node): boolean => {
    if (node.kind === 'name' && !own.has(node.name)) live.add(node.name)
    if (node.kind !== 'let') return true
    skim(node.value ? [node.value] : [], unlessTelling, visit)
    for (const variable of namesIn(node.target)) own.add(variable)
    return false
  }
  skim(nodes, unlessTelling, visit)
}

function withBlocks(statement: Statement, change: (block: Block) => Block): Statement {
  switch (statement.kind) {
    case 'if':
      return { ...statement, then: change(statement.then), otherwise: change(statement.otherwise) }
    case 'each':
    case 'while':
      return { ...statement, body: change(statement.body) }
    case 'try': {
      const handlers = statement.handlers.map((handler) => ({ ...handler, body: change(handler.body) }))
      return { ...statement, body: change(statement.body), handlers, cleanup: change(statement.cleanup) }
    }
    default:
      return statement
  }
}
