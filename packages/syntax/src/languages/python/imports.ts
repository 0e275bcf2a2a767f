import { defineFacts, locator } from '@jidoka/core'
import { parseTree, type TreeNode } from '../../tree-sitter/index.js'
import type { Import } from '../language.js'
import { outlineOf } from './outline.js'
import { findKinds, listedIn, nameIn } from './tree.js'

export interface PythonImport extends Import {
  /** The name that it binds in its module, where that is not the name it takes. */
  readonly alias?: string
  /** It binds no name in its module: it is a call, or stands in a function or a class. */
  readonly isInner?: true
}

type Setting = Pick<PythonImport, 'kind' | 'optional' | 'isInner'>
type Taken = Pick<PythonImport, 'specifier' | 'alias'> & { name: string; place: Piece }

interface Piece {
  readonly start: number
  readonly end: number
  readonly written: string
}

const STATEMENTS = ['import_statement', 'import_from_statement', 'future_import_statement']
const TYPE_CHECKING = /^\(?(?:\w+\.)?TYPE_CHECKING\)?(?:$| and )/
const NOT_TYPE_CHECKING = /^not (?:\w+\.)?TYPE_CHECKING$/
const MAIN = /^\(?(?:__name__ ?== ?["']__main__["']|["']__main__["'] ?== ?__name__)\)?(?:$| and )/
const IMPORT_ERROR = /\b(?:ImportError|ModuleNotFoundError)\b/
const ANY_ERROR = /^except\s*:|\b(?:Base)?Exception\b/

export const imports = defineFacts<readonly PythonImport[]>({
  name: 'syntax/python-imports',
  version: 1,
  extract(file) {
    if (!file.text.includes('import')) return []
    const { text, offsetOf } = outlineOf(file.text)
    const root = parseTree('python', text)
    const locate = locator(file.text.slice(0, offsetOf(text.length)))
    const listed = new Set(text.includes('__all__') ? listedIn(root) : [])
    const kinds = /import_module|__import__/.test(text) ? [...STATEMENTS, 'call'] : STATEMENTS
    return findKinds(root, ...kinds).flatMap((statement) => {
      const kind = statement.kind()
      const isCall = kind === 'call'
      const taken = isCall ? takenByCall(statement, text) : takenBy(statement, kind !== 'import_statement', text)
      if (taken.length === 0) return []
      const setting = settingOf(statement, isCall)
      return taken.map(({ specifier, name, alias, place }): PythonImport => {
        // Facts have no path, so they cannot tell an `__init__.py`. These two forms re-export in any file.
        const isPassedOn = !setting.isInner && (alias === name || listed.has(alias ?? name))
        return {
          specifier,
          names: [name],
          ...setting,
          ...(alias !== undefined && alias !== name && { alias }),
          ...(isPassedOn && { reexport: true }),
          at: locate(offsetOf(place.start), offsetOf(place.end - 1) + 1),
        }
      })
    })
  },
})

/** Each call into the tree is slow, so a node's text is cut from the source. */
function read(node: TreeNode, text: string): Piece {
  const { start, end } = node.range()
  return { start: start.index, end: end.index, written: text.slice(start.index, end.index) }
}

const spelling = ({ written }: Piece): string => written.replace(/[\s\\]/g, '')

function takenBy(statement: TreeNode, isFrom: boolean, text: string): Taken[] {
  const module = isFrom ? statement.field('module_name') : null
  const source = module && read(module, text)
  const from = source ? spelling(source) : '__future__'
  const nodes = statement.fieldChildren('name')
  if (source && nodes.length === 0) return [{ specifier: from, name: '*', place: source }]
  return nodes.flatMap((node) => {
    const whole = read(node, text)
    const alias = /\s/.test(whole.written) ? node.field('alias')?.text() : undefined
    const place = alias === undefined ? whole : read(node.field('name') ?? node, text)
    const name = spelling(place)
    if (name === '') return []
    return isFrom
      ? { specifier: from, name, alias, place }
      : { specifier: name, name: '*', alias: alias ?? name.split('.')[0], place }
  })
}

function takenByCall(call: TreeNode, text: string): Taken[] {
  if (!/^(?:(?:importlib\.)?import_module|__import__)$/.test(call.field('function')?.text() ?? '')) return []
  const parts = call.field('arguments')?.children() ?? []
  const [node, second] = parts.filter((part) => part.isNamed() && part.kind() !== 'comment')
  const name = nameIn(node)
  if (!node || name === undefined) return []
  const place = read(node, text)
  if (!name.startsWith('.')) return [{ specifier: name, name: '*', place }]
  const anchor = second?.field('value') ?? second
  if (anchor?.text() === '__package__') return [{ specifier: name, name: '*', place }]
  const base = name.startsWith('..') ? undefined : nameIn(anchor)
  return base === undefined ? [] : [{ specifier: base + name, name: '*', place }]
}

/** What the statements around an import make of it. */
function settingOf(statement: TreeNode, isCall: boolean): Setting {
  if (!isCall && statement.range().start.column === 0) return { kind: 'eager' }
  let [isType, isMain, isInFunction, isInClass, isOptional] = [false, false, false, false, false]
  let inner = statement
  for (const outer of statement.ancestors()) {
    const kind = outer.kind()
    if (kind === 'function_definition' || kind === 'lambda') isInFunction = true
    else if (kind === 'class_definition') isInClass = true
    else if (kind === 'if_statement' || kind === 'elif_clause') {
      const [condition, branch] = [outer.field('condition')?.text() ?? '', inner.kind()]
      if (branch === 'block') isMain ||= MAIN.test(condition)
      isType ||= (branch === 'block' ? TYPE_CHECKING : NOT_TYPE_CHECKING).test(condition)
    } else if (!isInFunction && kind === 'try_statement') isOptional ||= isCaught(outer, inner)
    else if (!isInFunction && kind === 'with_statement') isOptional ||= isSuppressed(outer)
    inner = outer
  }
  const runs = isMain || isInFunction || isCall ? 'lazy' : 'eager'
  return {
    kind: isType ? 'type' : runs,
    ...(isOptional && { optional: true }),
    ...((isInFunction || isInClass || isCall) && { isInner: true }),
  }
}

function isCaught(attempt: TreeNode, part: TreeNode): boolean {
  const headerOf = (clause: TreeNode): string => `${clause.text().split(':', 1)[0]}:`
  // A fallback is needed only where the first choice is not installed.
  if (part.kind() === 'except_clause') return IMPORT_ERROR.test(headerOf(part))
  if (part.kind() !== 'block') return false
  const headers = attempt.children().flatMap((clause) => (clause.kind() === 'except_clause' ? headerOf(clause) : []))
  return headers.some((header) => IMPORT_ERROR.test(header) || ANY_ERROR.test(header))
}

function isSuppressed(statement: TreeNode): boolean {
  const items = statement.child(1)?.text() ?? ''
  return /\b(?:suppress|raises)\(/.test(items) && (IMPORT_ERROR.test(items) || ANY_ERROR.test(items))
}
