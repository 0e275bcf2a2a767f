import { createRequire } from 'node:module'
import type * as Jsonc from 'jsonc-parser'
import { isRecord, parseJsonc, Unreadable } from '@jidoka/core'

// jsonc-parser finds the places. Its own `modify` would reformat the neighbours, and could not be undone.

const require = createRequire(import.meta.url)
const jsonc = (): typeof Jsonc => require('jsonc-parser') as typeof Jsonc

const SHORT_LIST = 60

export type JsonPath = readonly (string | number)[]

/** Parses a file that must hold an object. An empty file counts as one. */
export function readJson(text: string): Record<string, unknown> {
  const value = parseJsonc(text)
  if (!isRecord(value)) throw new Unreadable('it does not hold a JSON object')
  return value
}

export function valueAt(root: unknown, path: JsonPath): unknown {
  return path.reduce((value, key) => (value as Record<string | number, unknown> | null | undefined)?.[key], root)
}

/** Sets a value, making the objects above it. The index -1 appends to a list. All other text stays as it is. */
export function setInJson(text: string, path: JsonPath, value: unknown): string {
  readJson(text)
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const root = treeOf(text)
  if (root === undefined) return `${text}${render(nest(path, value), '', unit)}\n`

  let node = root
  for (const [depth, key] of path.entries()) {
    if (node.type !== (typeof key === 'string' ? 'object' : 'array'))
      throw new Unreadable(
        `"${path.slice(0, depth).join('.')}" is not ${typeof key === 'string' ? 'an object' : 'a list'}`,
      )
    const child = key === -1 ? undefined : jsonc().findNodeAtLocation(node, [key])
    if (child === undefined) return append(text, node, key, nest(path.slice(depth + 1), value), unit)
    node = child
  }
  return splice(text, node.offset, endOf(node), render(value, marginAt(text, node.offset), unit))
}

/**
 * Undoes `setInJson`: takes out a value, and the containers that it alone filled, unless the `original` text had them.
 * Comments stay.
 */
export function removeFromJson(text: string, path: JsonPath, original = ''): string {
  const found = nodeAt(text, path)
  const member = found?.parent?.type === 'property' ? found.parent : found
  const container = member?.parent
  if (member === undefined || container === undefined) return text

  const siblings = container.children ?? []
  const start = startWithSpace(text, member)
  const comments = commentsIn(text.slice(member.offset, endOf(member)))
  if (comments.length > 0) {
    const margin = marginAt(text, member.offset)
    const bare = jsonc().stripComments(text.slice(member.offset, endOf(member)))
    const moved = comments.map((comment) => `${comment}\n${margin}`).join('') + bare
    return removeFromJson(splice(text, member.offset, endOf(member), moved), path, original)
  }
  const inside = text.slice(container.offset + 1, start) + text.slice(endOf(member), endOf(container) - 1)
  if (['', ','].includes(inside.trim())) {
    const was = nodeAt(original, path.slice(0, -1))
    if (was === undefined && path.length > 1) return removeFromJson(text, path.slice(0, -1), original)
    const spelling = was && original.slice(was.offset, endOf(was))
    const empty = container.type === 'array' ? '[]' : '{}'
    return splice(text, container.offset, endOf(container), spelling?.replace(/\s/g, '') === empty ? spelling : empty)
  }

  const previous = siblings[siblings.indexOf(member) - 1]
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous))
  if (comma === undefined) return splice(text, start, endOf(member), '')
  if (comma > start) return splice(splice(text, comma, comma + 1, ''), start, endOf(member), '')
  return splice(splice(text, start, endOf(member), ''), comma, comma + 1, '')
}

/** Takes out a command, or empties it if the `original` text had it blank. */
export function removeScript(text: string, path: JsonPath, original = ''): string {
  const was: unknown = nodeAt(original, path)?.value
  return typeof was === 'string' && was.trim() === ''
    ? setInJson(text, path, was)
    : removeFromJson(text, path, original)
}

function append(text: string, container: Jsonc.Node, key: string | number, value: unknown, unit: string): string {
  const last = container.children?.at(-1)
  const close = endOf(container) - 1
  const at = text.slice(0, close).trimEnd().length
  const outer = marginAt(text, container.offset)
  const isInline = !text.slice(container.offset, close).includes('\n')
  const margin = last && !isInline ? marginAt(text, last.offset) : outer + unit
  const name = typeof key === 'string' ? `${JSON.stringify(key)}: ` : ''
  const member =
    last && isInline ? ` ${name}${JSON.stringify(value)}` : `\n${margin}${name}${render(value, margin, unit)}`
  // A line break here would change how the next member of the one-line container around it is laid out.
  if (last === undefined && isInsideOneLine(text, container)) return splice(text, at, at, name + JSON.stringify(value))
  if (last === undefined) return splice(text, at, at, isInline ? `${member}\n${outer}` : member)
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`)
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ',')
}

function isInsideOneLine(text: string, { parent }: Jsonc.Node): boolean {
  const outer = parent?.type === 'property' ? parent.parent : parent
  return outer !== undefined && !text.slice(outer.offset, endOf(outer)).includes('\n')
}

/** Short lists stay on one line, as formatters would have them. */
function render(value: unknown, margin: string, unit: string): string {
  const line = JSON.stringify(value, undefined, 1)
    .replace(/\[\n */g, '[')
    .replace(/\n *\]/g, ']')
    .replace(/\n */g, ' ')
  const isList = Array.isArray(value)
  if (!line.includes(' ') || typeof value !== 'object' || (isList && line.length <= SHORT_LIST)) return line
  const members = Object.entries(value ?? {}).map(
    ([key, inner]) =>
      `${margin}${unit}${isList ? '' : `${JSON.stringify(key)}: `}${render(inner, margin + unit, unit)}`,
  )
  return `${isList ? '[' : '{'}\n${members.join(',\n')}\n${margin}${isList ? ']' : '}'}`
}

function nest(path: JsonPath, value: unknown): unknown {
  return path.reduceRight((inner, key) => (typeof key === 'string' ? { [key]: inner } : [inner]), value)
}

/** Where the space before a member starts. If more follows on its line, a line break stays: it may end a comment. */
function startWithSpace(text: string, member: Jsonc.Node): number {
  const start = text.slice(0, member.offset).trimEnd().length
  const isFollowed = /^[ \t,]*[^\s,]/.test(text.slice(endOf(member)))
  return isFollowed && text.slice(start, member.offset).includes('\n') ? member.offset : start
}

function commentsIn(text: string): string[] {
  const comments: string[] = []
  const wrapped = `{${text}}`
  jsonc().visit(wrapped, { onComment: (offset, length) => void comments.push(wrapped.slice(offset, offset + length)) })
  return comments
}

function nodeAt(text: string, path: JsonPath): Jsonc.Node | undefined {
  const root = treeOf(text)
  return root && jsonc().findNodeAtLocation(root, [...path])
}

function commaAfter(text: string, node: Jsonc.Node): number | undefined {
  const scanner = jsonc().createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

const treeOf = (text: string): Jsonc.Node | undefined => jsonc().parseTree(text, [], { allowTrailingComma: true })
const endOf = ({ offset, length }: Jsonc.Node): number => offset + length
const splice = (text: string, start: number, end: number, inserted: string): string =>
  text.slice(0, start) + inserted + text.slice(end)

function marginAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? ''
}
