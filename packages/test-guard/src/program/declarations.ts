// Source as declarations and their tokens, free of whatever has no bearing on behaviour.
import { once, oncePer } from '@jidoka/core'
import { hash } from '../model/hash.js'
import { syntaxToken, textToken, type Token } from '../model/tokens.js'
import { searchTextOf } from './deferred.js'
import type { Expression, Program, Statement } from './form.js'
import { namesIn, type Node, walk } from './walk.js'
import { carriersIn, isIdle, isLogging, partsOfText, withoutIdentity } from './normal.js'

interface Reading {
  /** Local names are left out. */
  readonly tokens: readonly Token[]
  /** The same for two declarations that differ only in their own and their local names. */
  readonly meaning: number | string
  /** The same again for two that differ only in what they log. */
  readonly quietMeaning: number | string
}

export interface Declaration {
  /** '' for code that runs when the file is loaded. */
  readonly name: string
  /** The class or object that it is a member of. */
  readonly owner?: string
  readonly isImport: boolean
  readonly node: Node
  read(): Reading
  /** A text that holds every name among its tokens, and is known without `read`. */
  searchText(): string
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
  const isImport = node.kind === 'import' || (node.kind === 'member' && node.of.kind === 'import')
  return {
    name,
    owner,
    isImport,
    node,
    read: once(() => read(name, node)),
    searchText: once(() => searchTextOf(node, tokenOf)),
  }
}

function read(name: string, node: Node): Reading {
  const locals = new Set<string>()
  const uses = new Map<string, number>()
  walk([node], (part) => {
    if (part.kind === 'name') uses.set(part.name, (uses.get(part.name) ?? 0) + 1)
    const targets =
      part.kind === 'function' ? part.parameters : part.kind === 'let' || part.kind === 'each' ? [part.target] : []
    for (const local of targets.flatMap(namesIn)) locals.add(local)
  })
  const [tokens, shape, quietShape]: [string[], (string | number)[], (string | number)[]] = [[], [], []]
  const order = new Map<string, number>()
  const carried = new Map<string, Expression>()
  const keys = new Set<Node>()
  let isInLog = false
  const write = (mark: string | number): void => {
    shape.push(mark)
    if (!isInLog) quietShape.push(mark)
  }
  const visit = (part: Node): boolean => {
    if (isIdle(part, uses) || (part.kind === 'let' && namesIn(part.target).some((one) => carried.has(one))))
      return false
    for (const [variable, value] of carriersIn(part, uses)) carried.set(variable, value)
    const plain = part.kind === 'name' ? carried.get(part.name) : withoutIdentity(part)
    const parts = plain ? [plain] : partsOfText(part)
    if (parts || (!isInLog && isLogging(part))) {
      const wasInLog = isInLog
      isInLog ||= parts === undefined
      walk(parts ?? [part], visit)
      isInLog = wasInLog
      return false
    }
    if (part.kind === 'record') for (const { key } of part.fields) if (key) keys.add(key)
    if (part.kind === 'name' && locals.has(part.name)) {
      if (!order.has(part.name)) order.set(part.name, order.size)
      write(order.get(part.name) ?? 0)
      return true
    }
    const token = part.kind === 'literal' && keys.has(part) ? String(part.value) : tokenOf(part)
    tokens.push(token)
    write(token === name ? '' : token)
    if (part.kind === 'regex') write([...part.flags].sort().join(''))
    return true
  }
  walk([node], visit)
  const meaning = hash(shape.join('\0'))
  const quietMeaning = quietShape.length === shape.length ? meaning : hash(quietShape.join('\0'))
  return { tokens, meaning, quietMeaning }
}

function tokenOf(node: Node): Token {
  switch (node.kind) {
    case 'name':
    case 'member':
    case 'named':
      return node.name
    case 'literal':
      return typeof node.value === 'string' ? textToken(node.value) : syntaxToken(String(node.value))
    case 'regex':
      return textToken(node.source)
    case 'import':
    case 'include':
      return syntaxToken(`import ${node.specifier.split('/').at(-1)}`)
    default:
      return syntaxToken(node.kind === 'operation' ? node.operator : node.kind)
  }
}
