import { isWritten } from './fold.js'
import { hash } from './hash.js'
import { argOf, type Term, textOf } from './term.js'

const MAX_DEPTH = 6
const MAX_ITEMS = 6

/** A term as code, for a message. Results appear under the names of their variables. */
export function show(value: Term, depth = 0): string {
  if (value.kind === 'literal')
    return typeof value.value === 'string' ? JSON.stringify(value.value) : String(value.value)
  if (value.kind === 'regex') return `/${value.name}/${value.value}`
  if (value.alias !== undefined && (depth > 0 || !['list', 'record'].includes(value.kind))) return value.alias
  if (depth > MAX_DEPTH) return '…'
  const inner = (part: Term): string => show(part, depth + 1)
  const many = (parts: readonly Term[]): string =>
    [...parts.slice(0, MAX_ITEMS).map(inner), ...(parts.length > MAX_ITEMS ? ['…'] : [])].join(', ')
  switch (value.kind) {
    case 'member':
      return /^-?\d/.test(value.name) ? `${inner(argOf(value))}[${value.name}]` : `${inner(argOf(value))}.${value.name}`
    case 'call':
      return `${inner(argOf(value))}(${many(value.args.slice(1))})`
    case 'list':
      return `[${many(value.args)}]`
    case 'record':
      return `{ ${many(value.args)} }`
    case 'field':
      return `${value.name}: ${inner(argOf(value))}`
    case 'operation':
    case 'matcher':
      if (value.name === 'function') return '() => …'
      if (value.name === '!') return `!${inner(argOf(value))}`
      if (value.name === 'concat') return value.args.map((part) => textOf(part) ?? `\${${inner(part)}}`).join('')
      if (value.name === 'boolean') return inner(argOf(value))
      if (value.name === 'catch' || value.name === 'stored' || value.name === 'variable') return inner(argOf(value))
      if (value.args.length === 2 && /^(\W+|in|instanceof)$/.test(value.name))
        return value.args.map(inner).join(` ${value.name} `)
      return `${value.name.replace(/^custom /, '')}(${many(value.args)})`
    default:
      return value.name
  }
}

/** A hash of a term as it is written: what its variables hold makes no difference. */
export function hashAsWritten(value: Term): number {
  if (value.alias !== undefined && !isWritten(value)) return hash(`variable ${value.alias}`)
  if (value.args.length === 0) return value.id
  let known = hashesAsWritten.get(value)
  if (known === undefined)
    hashesAsWritten.set(value, (known = hash(`${value.kind} ${value.name}`, value.args.map(hashAsWritten))))
  return known
}

const hashesAsWritten = new WeakMap<Term, number>()
