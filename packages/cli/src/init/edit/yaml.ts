import { createRequire } from 'node:module'
import { isDeepStrictEqual } from 'node:util'
import type * as Yaml from 'yaml'
import { Unreadable } from '@jidoka/core'
import { type JsonPath, valueAt } from './json.js'

// Printing a document keeps its comments but not its layout. So each edit is first tried on the lines themselves, and
// that result is taken if it means the same.

const require = createRequire(import.meta.url)
const yaml = (): typeof Yaml => require('yaml') as typeof Yaml

const STYLE = { lineWidth: 0, flowCollectionPadding: false, singleQuote: true }

/** The content of a file. Of several documents the last counts, since GitLab puts a header first. */
export function readYaml(text: string): unknown {
  const documents = yaml().parseAllDocuments(text, { merge: true, uniqueKeys: false })
  const [error] = documents.flatMap(({ errors }) => errors)
  if (error) throw new Unreadable(`not valid YAML: ${error.message.split('\n')[0]?.replace(/:$/, '')}`)
  try {
    return documents.at(-1)?.toJS({ maxAliasCount: 10_000 }) ?? {}
  } catch (cause) {
    throw new Unreadable(`not valid YAML: ${(cause as Error).message}`)
  }
}

export function writeYaml(value: unknown): string {
  const document = new (yaml().Document)(value, { aliasDuplicateObjects: false })
  yaml().visit(document, {
    Seq(_key, list) {
      list.flow = list.items.every((item) => yaml().isScalar(item) && /^[\w./-]+$/.test(String(item.value)))
    },
  })
  return document.toString(STYLE)
}

/** Adds a value at a path that is free, making the maps above it. The index -1 appends to a list. */
export function addToYaml(text: string, path: JsonPath, value: unknown): string {
  const content = readYaml(text)
  const document = yaml().parseDocument(text)
  // What comes through an alias or a merge key is written out, so that its other users do not change.
  const depth = path.findIndex((_key, index) => !yaml().isCollection(document.getIn(path.slice(0, index + 1))))
  const [home, [key = -1, ...rest]] = [path.slice(0, depth), path.slice(depth)]
  const nested = withValue(valueAt(content, [...home, key]), rest, value)
  const addition = writeYaml(key === -1 ? [nested] : { [key]: nested })

  const container = document.getIn(home, true)
  if (home.length === 0 && !yaml().isCollection(container) && isDeepStrictEqual(content, {}))
    return text === '' || text.endsWith('\n') ? text + addition : `${text}\n${addition}`
  if (!yaml().isCollection(container) || yaml().isSeq(container) !== (key === -1))
    throw new Unreadable(`${home.length > 0 ? `"${home.join('.')}"` : 'it'} is not a ${key === -1 ? 'list' : 'map'}`)

  let spliced = container.flow
    ? afterLastItem(text, container, writeYaml(nested))
    : belowLastItem(text, container, addition)
  if (container.items.length === 0 && home.length > 0) {
    container.flow = false
    spliced = inPlaceOf(text, container, addition)
  }
  if (key === -1) document.addIn(home, document.createNode(nested))
  else document.setIn([...home, key], document.createNode(nested))
  return likeliest(spliced, document)
}

/** Undoes `addToYaml`: takes out a value, and the containers that it alone filled, unless the `original` text had them. */
export function removeFromYaml(text: string, path: JsonPath, original = ''): string {
  readYaml(text)
  const document = yaml().parseDocument(text)
  const [container, node] = [document.getIn(path.slice(0, -1), true), document.getIn(path, true)]
  if (!yaml().isCollection(container) || !yaml().isNode(node)) return text
  if (container.items.length === 1 && path.length > 1) {
    const was = valueAt(readYaml(original), path.slice(0, -1))
    if (was === undefined) return removeFromYaml(text, path.slice(0, -1), original)
    if (!container.flow) return emptied(text, container, was === null ? '' : Array.isArray(was) ? ' []' : ' {}')
  }

  const key = yaml().isMap(container) ? container.items.find(({ value }) => value === node)?.key : node
  const [start = 0] = (yaml().isNode(key) && key.range) || []
  const spliced = container.flow
    ? text.slice(0, start).trimEnd().replace(/,$/, '') + text.slice(node.range?.[1])
    : withoutLines(text, lineStartAt(text, start), lineEndAfter(text, node))
  document.deleteIn(path)
  return likeliest(spliced, document)
}

/** Puts `spelling` behind the key of a block collection, in place of its items. */
function emptied(text: string, collection: Yaml.Node, spelling: string): string {
  const start = lineStartAt(text, collection.range?.[0] ?? 0)
  const key = text.slice(0, start).search(/:[ \t]*(?:#.*)?\n(?:[ \t]*(?:#.*)?\n)*$/) + 1
  const rest = withoutLines(text, start, lineEndAfter(text, collection))
  return rest.slice(0, key) + spelling + rest.slice(key)
}

function afterLastItem(text: string, list: Yaml.Node, item: string): string {
  const end = text.slice(0, (list.range?.[1] ?? 0) - 1).trimEnd().length
  return `${text.slice(0, end)}, ${item.trimEnd()}${text.slice(end)}`
}

function inPlaceOf(text: string, empty: Yaml.Node, lines: string): string {
  const [start = 0, end = 0] = empty.range ?? []
  const [lineStart, lineEnd] = [lineStartAt(text, start), lineEndAfter(text, empty)]
  const margin = ' '.repeat(text.slice(lineStart).search(/[^ -]/) + 2)
  return `${text.slice(0, start).trimEnd()}${text.slice(end, lineEnd)}\n${lines.trimEnd().replace(/^/gm, margin)}${text.slice(lineEnd)}`
}

function belowLastItem(text: string, collection: Yaml.Node, lines: string): string {
  const [start = 0] = collection.range ?? []
  const end = lineEndAfter(text, collection)
  const margin = ' '.repeat(start - lineStartAt(text, start))
  return `${text.slice(0, end)}\n${lines.trimEnd().replace(/^/gm, margin)}${text.slice(end)}`
}

/** Comments stay, since jidoka writes none. */
function withoutLines(text: string, start: number, end: number): string {
  const comments = text
    .slice(start, end)
    .split('\n')
    .flatMap((line) => {
      const at = line.search(/(?<!\S)#/)
      return at < 0 ? [] : line.slice(0, line.search(/\S/)) + line.slice(at)
    })
  if (comments.length > 0) return text.slice(0, start) + comments.join('\n') + text.slice(end)
  return start > 0 ? text.slice(0, start - 1) + text.slice(end) : text.slice(end + 1)
}

function withValue(present: unknown, [key, ...rest]: JsonPath, value: unknown): unknown {
  if (key === undefined) return value
  const inner = withValue(valueAt(present, [key]), rest, value)
  return key === -1 ? [...(Array.isArray(present) ? present : []), inner] : { ...(present as object), [key]: inner }
}

function likeliest(spliced: string, document: Yaml.Document): string {
  const candidate = yaml().parseDocument(spliced)
  const isSame = candidate.errors.length === 0 && isDeepStrictEqual(candidate.toJS() ?? {}, document.toJS())
  return isSame ? spliced : document.toString(STYLE)
}

function lineStartAt(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf('\n') + 1
}

/** Where the line ends on which a node's last value does. Comments below it belong to what follows. */
function lineEndAfter(text: string, node: Yaml.Node): number {
  const last: unknown = yaml().isCollection(node) && !node.flow ? node.items.at(-1) : undefined
  const inner = yaml().isPair(last) ? (last.value ?? last.key) : last
  if (yaml().isNode(inner)) return lineEndAfter(text, inner)
  const end = text.indexOf('\n', text.slice(0, node.range?.[1]).trimEnd().length)
  return end < 0 ? text.length : end
}
