import { type Context, excerpt, folderOf, joinPath, nearest, type Snapshot, upwardFrom } from '@jidoka/core'
import { destinationOf } from '../moves.js'
import { nearestPath } from '../nearby.js'
import { declarationsNamed } from './declarations.js'
import type { Token } from './lex.js'
import { dedent, type Source, sourceAt, textOf } from './source.js'
import { successorOf } from './successor.js'

/** The code that a doc points at with `PATH`, `PATH#Symbol`, `PATH#region` or `PATH#L3-L9`. */
export interface Excerpt {
  file: string
  source: Source
  text: string
  tokens: readonly Token[]
  /** Each declaration by itself, where a symbol is overloaded. */
  parts: readonly (readonly Token[])[]
  isDeclaration?: true
}

/** Why a pointer leads nowhere, and what to write instead. */
export interface DeadPointer {
  cause: string
  replacement?: string
  /** The change renames the file. */
  isCertain?: boolean
}

const REGION_START = /(?:#\s?region|\bregion:?|ANCHOR:|\[START|\btag::|\[start:)\s*["']?([\w.-]+)/
const REGION_END = /endregion\b|ANCHOR_END:|\[END\b|\bend::|\[end:/
const COMMENT = /^\s*(?:\/\/|#|\/\*|<!--|--|;|\{\/\*)/

export function splitPointer(pointer: string): [path: string, part: string] {
  const hash = pointer.search(/#|$/)
  return [pointer.slice(0, hash), pointer.slice(hash + 1)]
}

/** A path in a doc counts from the doc's folder or from the nearest ancestor that has it. */
export function fileAt(snapshot: Snapshot, doc: string, path: string): string | undefined {
  return (path.startsWith('/') ? [''] : upwardFrom(folderOf(doc)))
    .map((folder) => joinPath(folder, path))
    .find((file) => file !== undefined && snapshot.kindOf(file) === 'file')
}

export function excerptAt(snapshot: Snapshot, doc: string, pointer: string): Excerpt | undefined {
  const [path, part] = splitPointer(pointer)
  const file = fileAt(snapshot, doc, path)
  const source = file === undefined ? undefined : sourceAt(snapshot, file)
  return file !== undefined && source ? excerptOf(file, source, part) : undefined
}

export function excerptOf(file: string, source: Source, part: string): Excerpt | undefined {
  const lines = source.text.split('\n')
  const range = part === '' ? [0, lines.length] : (lineRange(lines, part) ?? regionRange(lines, part))
  if (range) {
    const [start = 0, end = 0] = range.map((line) =>
      lines.slice(0, line).reduce((sum, each) => sum + each.length + 1, 0),
    )
    const tokens = source.tokens().filter((token) => token.start >= start && token.start < end)
    return { file, source, tokens, parts: [tokens], text: dedent(source.text.slice(start, end)).trimEnd() }
  }
  const parts = declarationsNamed(source.declarations(), part).map(({ tokens }) => tokens)
  const text = parts.map((tokens) => textOf(source, tokens)).join('\n')
  return parts.length === 0 ? undefined : { file, source, tokens: parts.flat(), parts, text, isDeclaration: true }
}

function lineRange(lines: readonly string[], part: string): [number, number] | undefined {
  const [, first, last = first] = /^L(\d+)(?:-L?(\d+))?$/.exec(part) ?? []
  return Number(first) >= 1 && Number(last) <= lines.length ? [Number(first) - 1, Number(last)] : undefined
}

function regionRange(lines: readonly string[], name: string): [number, number] | undefined {
  const opens = (line: string): string | undefined =>
    COMMENT.test(line) && !REGION_END.test(line) ? REGION_START.exec(line)?.[1] : undefined
  const first = lines.findIndex((line) => line.includes(name) && opens(line) === name)
  if (first === -1) return undefined
  let depth = 0
  const last = lines.findIndex((line, index) => {
    if (index >= first && opens(line) !== undefined) depth += 1
    return index > first && COMMENT.test(line) && REGION_END.test(line) && (depth -= 1) === 0
  })
  return last === -1 ? undefined : [first + 1, last]
}

/** Explains a pointer that `excerptAt` cannot follow. Undefined if it leads where we cannot see. */
export function explainPointer(
  { snapshot, change }: Pick<Context, 'snapshot' | 'change'>,
  doc: string,
  pointer: string,
): DeadPointer | undefined {
  const [path, part] = splitPointer(pointer)
  const at = (other: string): string => other + pointer.slice(path.length)
  const file = fileAt(snapshot, doc, path)
  const former = change && fileAt(change.base, change.pathBefore(doc) ?? doc, path)
  if (file === undefined) {
    const moved = change && former && destinationOf(change, former)
    if (moved) return { cause: `${excerpt(path)} is now ${excerpt(moved)}`, replacement: at(moved), isCertain: true }
    const plain = joinPath('', path) ?? joinPath(folderOf(doc), path)
    if (plain === undefined) return { cause: `${excerpt(path)} is outside the repository` }
    if (snapshot.kindOf(plain) === 'submodule' || snapshot.isGitIgnored(plain)) return undefined
    if (snapshot.kindOf(plain) === 'folder') return { cause: `${excerpt(path)} is a folder, not a file` }
    const similar = nearestPath(snapshot, plain)
    return { cause: `${excerpt(path)} does not exist`, replacement: similar && at(similar) }
  }

  const source = sourceAt(snapshot, file)
  if (!source) return { cause: `${excerpt(file)} cannot be read as text` }
  const cause = `${excerpt(file)} has no declaration or region "${excerpt(part)}"`
  const successor = change && former && successorOf(change, former, part)
  if (successor) return { cause, replacement: `${successor.file === file ? path : successor.file}#${successor.name}` }
  const similar = nearest(
    part,
    source.declarations().map(({ name }) => name),
  )
  return { cause, replacement: similar && `${path}#${similar}` }
}
