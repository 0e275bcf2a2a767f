// Regular expressions from the repository, which may be hostile.
import { createContext, Script } from 'node:vm'
import { once } from '@jidoka/core'
import type { Term } from './term.js'

const TIME_LIMIT_MS = 200
const sandbox = once(() => ({ context: createContext({}), script: new Script('pattern.test(text)') }))

/** False too for a pattern that JavaScript cannot compile, or that backtracks without end. */
export function matchesText({ name, value }: Term, text: string): boolean {
  try {
    const inline = /^\(\?([ims]+)\)/.exec(name)
    const flags = new Set(`${value ?? ''}${inline?.[1] ?? ''}`.replace(/[^imsu]/g, ''))
    const pattern = new RegExp(name.slice(inline?.[0].length).replaceAll('(?P<', '(?<'), [...flags].join(''))
    if (!/[*+{?]/.test(name)) return pattern.test(text)
    const { context, script } = sandbox()
    return script.runInContext(Object.assign(context, { pattern, text }), { timeout: TIME_LIMIT_MS }) === true
  } catch {
    return false
  }
}

const PIECE = /\\[^]|\[(?:\\[^]|[^\]\\]){0,500}\]|\{[\d,]+\}|[^]/gu
const ESCAPES: Readonly<Record<string, string>> = { '\\n': '\n', '\\t': '\t', '\\r': '\r' }

const plainOf = (piece: string): string | undefined =>
  ESCAPES[piece] ?? (/^\\\W$/.test(piece) ? piece[1] : /^[\\[{.*+?()^$|]/.test(piece) ? undefined : piece)

/** The text of a pattern that is plain text between two anchors. */
export function onlyTextOf(source: string): string | undefined {
  const pieces = [...source.matchAll(PIECE)].map(([piece]) => piece)
  const inner = pieces.slice(1, -1).map(plainOf)
  return pieces[0] === '^' && pieces.at(-1) === '$' && !inner.includes(undefined) ? inner.join('') : undefined
}

/** The plain stretches that every match holds, in order. Groups and classes are gaps between them. */
export function requiredTexts(source: string): string[] {
  const texts = ['']
  let depth = 0
  for (const [piece] of source.matchAll(PIECE)) {
    if (piece === '|' && depth === 0) return []
    depth += piece === '(' ? 1 : piece === ')' ? -1 : 0
    const last = texts.pop() ?? ''
    const plain = plainOf(piece)
    if (plain !== undefined && depth === 0) texts.push(last + plain)
    else texts.push(/^[*?]|^\{0/.test(piece) ? last.slice(0, -1) : last, '')
  }
  return texts.filter((text) => text !== '')
}
