// Source as declarations and their tokens, free of whatever has no bearing on behaviour.
import { oncePer } from '@jidoka/core'
import { hash } from '../model/hash.js'
import type { Expression, Program, Statement } from '../program/form.js'
import { namesIn, type Node, walk } from '../program/walk.js'

export interface Declaration {
  /** '' for code that runs when the file is loaded. */
  readonly name: string
  /** The class or object that it is a member of. */
  readonly owner?: string
  /** Names as they are, strings after a quote, and syntax after a hash sign. Local names are left out. */
  readonly tokens: readonly string[]
  /** The same for two declarations that differ only in their own and their local names. */
  readonly meaning: number
  readonly isImport: boolean
  readonly node: Node
}

export const declarationsOf = oncePer(({ body }: Program): Declaration[] => body.flatMap(declarationsIn))

function declarationsIn(statement: Statement): Declaration[] {
  if (statement.kind === 'suite' || statement.kind === 'test') return []
  if (statement.kind === 'block') return statement.body.flatMap(declarationsIn)
  if (statement.kind !== 'let' || statement.value === undefined) return [declaration('', statement)]
  const { target, value } = statement
  return namesIn(target).flatMap((name) => {
    const [members, ...bases] = value.kind === 'operation' && value.operator === 'class' ? value.operands : [value]
    const isSplit =
      members?.kind === 'record' && (members !== value || members.fields.some((part) => part.value.kind === 'function'))
    if (!isSplit) return declaration(name, value)
    const parts = members.fields.map(({ key, value: part }) =>
      declaration(key?.kind === 'literal' ? String(key.value) : name, part, name),
    )
    return [declaration(name, { kind: 'list', items: bases }), ...parts]
  })
}

function declaration(name: string, node: Node, owner?: string): Declaration {
  const locals = new Set<string>()
  const uses = new Map<string, number>()
  walk([node], (part) => {
    if (part.kind === 'name') uses.set(part.name, (uses.get(part.name) ?? 0) + 1)
    const targets =
      part.kind === 'function' ? part.parameters : part.kind === 'let' || part.kind === 'each' ? [part.target] : []
    for (const local of targets.flatMap(namesIn)) locals.add(local)
  })
  const [tokens, shape]: [string[], (string | number)[]] = [[], []]
  const order = new Map<string, number>()
  const keys = new Set<Node>()
  const visit = (part: Node): boolean => {
    if (isIdle(part, uses)) return false
    const kept = withoutIdentity(part)
    if (kept) walk([kept], visit)
    if (kept) return false
    if (part.kind === 'record') for (const { key } of part.fields) if (key) keys.add(key)
    if (part.kind === 'name' && locals.has(part.name)) {
      if (!order.has(part.name)) order.set(part.name, order.size)
      shape.push(order.get(part.name) ?? 0)
      return true
    }
    const token = part.kind === 'literal' && keys.has(part) ? String(part.value) : tokenOf(part)
    tokens.push(token)
    shape.push(token === name ? '' : token)
    return true
  }
  walk([node], visit)
  const isImport = node.kind === 'import' || (node.kind === 'member' && node.of.kind === 'import')
  return { name, owner, tokens, meaning: hash(shape.join('\0')), isImport, node }
}

function tokenOf(node: Node): string {
  switch (node.kind) {
    case 'name':
    case 'member':
    case 'named':
      return node.name
    case 'literal':
      return typeof node.value === 'string' ? `"${node.value}` : `#${node.value}`
    case 'regex':
      return `"${node.source}`
    case 'import':
    case 'include':
      return `#import ${node.specifier.split('/').at(-1)}`
    case 'operation':
      return `#${node.operator}`
    default:
      return `#${node.kind}`
  }
}

/** A statement that does nothing that a test could see. */
function isIdle(node: Node, uses: ReadonlyMap<string, number>): boolean {
  if (node.kind === 'let') return namesIn(node.target).every((name) => uses.get(name) === 1) && isPure(node.value)
  if (node.kind === 'if') {
    const isNever = node.condition.kind === 'literal' && !node.condition.value
    return node.otherwise.length === 0 && (isNever || (node.then.length === 0 && isPure(node.condition)))
  }
  if (node.kind !== 'do') return node.kind === 'block' && node.body.length === 0
  return isPure(node.value)
}

function isPure(node: Expression | undefined): boolean {
  let isSo = true
  walk(node ? [node] : [], (part) => {
    const isActing = part.kind === 'operation' && /^(await|yield|delete|<-|unwrap)$/.test(part.operator)
    if (isActing || part.kind === 'call' || part.kind === 'assign' || part.kind === 'import') isSo = false
    return part.kind !== 'function'
  })
  return isSo
}

const IDENTITIES: Readonly<Record<string, unknown>> = { '+': 0, '-': 0, '*': 1, '/': 1, '&&': true, '||': false }

/** `x` for `x + 0` and the like. */
function withoutIdentity(node: Node): Expression | undefined {
  if (node.kind !== 'operation' || node.operands.length !== 2 || !Object.hasOwn(IDENTITIES, node.operator))
    return undefined
  const [left, right] = node.operands
  const isIdentity = (part: Expression | undefined): boolean =>
    part?.kind === 'literal' && part.value === IDENTITIES[node.operator]
  return isIdentity(right) ? left : isIdentity(left) && !'-/'.includes(node.operator) ? right : undefined
}
