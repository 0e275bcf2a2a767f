// Config keys: the fields of whatever a project calls its config or its settings, in each language's idiom.
import {
  type Code,
  entriesOf,
  expressionAt,
  fallbackAfter,
  type Node,
  type Nodes,
  rangeOver,
  split,
  type Spot,
  stringOf,
  stringsIn,
  valueOf,
} from '../code.js'
import type { Offer, Reader, Value } from '../offer.js'
import { inStyle, typesIn } from './rust-items.js'

const CONFIG = /config|settings|preferences/i
const DEFAULTS = /^_?(?:new_?)?defaults?(?:$|_?(?:config|settings|options))|(?:config|settings)_?defaults$/i

const key = (names: string[], owner: string, nodes: Nodes, fallback?: Value): Offer => ({
  kind: 'key',
  names,
  owner,
  default: fallback,
  ...rangeOver(nodes),
})

/** The name that the outermost statement around a spot declares. */
function declaredAround(spot: Spot): string {
  let top = spot
  while (top.parent) top = top.parent
  let from = top.at
  while (from > 0 && top.list[from]?.indent !== 0) from -= 1
  const words = top.list.slice(from, top.at).filter(({ kind }) => kind === 'word')
  return (
    words.find(({ text }) => !/^(?:export|default|const|let|var|type|interface|func|function|def|pub|fn)$/.test(text))
      ?.text ?? ''
  )
}

/** The members of braces that read `name: value` or `name?: type`. */
function membersOf({ children = [] }: Node): { name: string; nodes: Nodes; value: Nodes }[] {
  const starts = children.flatMap((node, at) => {
    const colon = children[at + 1]?.text === '?' ? at + 2 : at + 1
    const isFirst = at === 0 || node.indent !== undefined || /^(?:[,;]|readonly)$/.test(children[at - 1]?.text ?? '')
    return isFirst && node.kind !== 'sign' && children[colon]?.text === ':' ? { node, at, colon } : []
  })
  return starts.map(({ node, at, colon }, index) => {
    const nodes = children.slice(at, starts[index + 1]?.at).filter(({ text }) => text !== ',' && text !== ';')
    return { name: stringOf(node) ?? node.text, nodes, value: nodes.slice(colon - at + 1) }
  })
}

/** Interfaces, schemas such as Zod's, and objects of defaults. */
function inBraces({ spots }: Code, path: string): Offer[] {
  return spots.flatMap((spot) => {
    if (spot.node.text !== '{') return []
    const [owner, callee] = [declaredAround(spot), spot.parent?.list[spot.parent.at - 1]?.text ?? '']
    const isSchema = /^(?:\w*[oO]bject|extend)$/.test(callee) && (CONFIG.test(owner) || CONFIG.test(path))
    const isType =
      /^[A-Z]\w*(?:Config|Settings)$|^(?:Config|Settings)/.test(owner) && /\.[cm]?tsx?$/.test(path) && isInType(spot)
    const hasDefaults = DEFAULTS.test(owner)
    if (!isSchema && !isType && !hasDefaults) return []
    return membersOf(spot.node).map(({ name, nodes, value }) => {
      const given = value.findIndex(({ text }) => text === 'default' || text === '_default')
      const fallback = isSchema
        ? given === -1
          ? undefined
          : value[given + 1]?.children
        : hasDefaults
          ? value
          : undefined
      return key([name], owner, nodes, valueOf(fallback))
    })
  })
}

function isInType(spot: Spot): boolean {
  const { list, at } = spot
  if (spot.parent) return isInType(spot.parent)
  return list.slice(Math.max(0, at - 6), at).some(({ text }) => text === 'interface' || text === 'type')
}

/** Pydantic models and data classes. */
function inClasses({ spots }: Code): Offer[] {
  const offers: Offer[] = []
  let [owner, indent, prefix]: [string | undefined, number | undefined, string | undefined] = [undefined, 0, undefined]
  for (const { node, list, at, parent } of spots) {
    if (parent || node.indent === undefined) continue
    const name = list[at + 1]?.text ?? ''
    if (node.indent === 0) {
      const isSettings = node.text === 'class' && list[at + 2]?.children?.some(({ text }) => text === 'BaseSettings')
      owner = isSettings || (node.text === 'class' && CONFIG.test(name)) ? name : undefined
      ;[indent, prefix] = [undefined, isSettings ? prefixOfClassAt(list, at) : undefined]
      continue
    }
    indent ??= node.indent
    if (owner === undefined || node.indent !== indent || name !== ':' || !/^[a-z]/i.test(node.text)) continue
    const nodes = expressionAt(list, at)
    const value = nodes.slice(nodes.findIndex(({ text }) => text === '=') + 1 || nodes.length)
    const args = /^field$/i.test(value.at(-2)?.text ?? '') ? split(value.at(-1)) : [value]
    const keywords = entriesOf(args)
    const aliases = [...keywords].flatMap(([word, given]) => (word.endsWith('alias') ? stringsIn(given) : []))
    const field = key([node.text, ...aliases], owner, nodes, valueOf(keywords.get('default') ?? args[0]))
    offers.push(field)
    if (prefix !== undefined && aliases.length === 0)
      offers.push({ ...field, kind: 'variable', names: [`${prefix}${node.text}`.toUpperCase()] })
  }
  return offers
}

/** `BaseSettings` reads each field from a variable with this prefix. Undefined if it is not written out. */
function prefixOfClassAt(list: Nodes, at: number): string | undefined {
  const end = list.findIndex((node, index) => index > at && node.indent === 0)
  const body = list.slice(at, end === -1 ? undefined : end).flatMap((node) => node.children ?? node)
  const given = body.findIndex((node) => /^["']?env_prefix/.test(node.text))
  if (given === -1)
    return body.some((node, index) => node.text === 'model_config' && body[index + 2]?.text !== 'SettingsConfigDict')
      ? undefined
      : ''
  return /^["']?env_prefix["']?$/.test(body[given]?.text ?? '') ? stringOf(body[given + 2]) : undefined
}

/** The tags of Go's struct fields. */
function inTags({ spots }: Code, path: string): Offer[] {
  return spots.flatMap((spot) => {
    const { node, list, at } = spot
    const tags = node.text.startsWith('`')
      ? [...node.text.matchAll(/\b(json|yaml|toml|mapstructure|koanf):"(\w[\w.-]*)/g)]
      : []
    const owner = tags.length > 0 ? declaredAround(spot) : ''
    if (tags.length === 0 || !(CONFIG.test(owner) || CONFIG.test(path))) return []
    const first = list.findLastIndex((one, index) => index < at && one.indent !== undefined)
    const literal = /\bdefault[:=]"?([^",]+)/.exec(node.text)?.[1]
    const names = [...new Set(tags.map(([, , name = '']) => name))]
    return key(names, owner, list.slice(Math.max(0, first), at + 1), literal === undefined ? undefined : { literal })
  })
}

function inSerde(code: Code, path: string): Offer[] {
  const defaults = code.spots.filter(({ node, parent }) => {
    const body = parent?.list.slice(Math.max(0, parent.at - 7), parent.at)
    return node.text === '{' && body?.some(({ text }, at) => text === 'default' && body[at - 1]?.text === 'fn')
  })
  return typesIn(code).flatMap((type) => {
    const derives = type.settings(/^derive$/)
    if (type.isEnum || !['Deserialize', 'serde'].some((name) => derives.has(name))) return []
    if (!CONFIG.test(type.name) && !CONFIG.test(path)) return []
    const style = stringsIn(type.settings(/^serde$/).get('rename_all'))[0] ?? ''
    const initial = defaults.find(({ parent }) => parent?.parent?.list[parent.parent.at - 1]?.text === type.name)
    return type.members().flatMap((field): Offer | [] => {
      const settings = field.settings(/^serde$/)
      if (settings.has('flatten') || settings.has('skip') || !/^[a-z]/.test(field.name)) return []
      const names = [stringsIn(settings.get('rename'))[0] ?? inStyle(field.name, style), ...field.aliases(/^serde$/)]
      const [constant] = stringsIn(settings.get('default'))
      const fallback = constant ? { constant } : valueOf(entriesOf(split(initial?.node)).get(field.name))
      return { kind: 'key', names, owner: type.name, default: fallback, start: field.start, end: field.end }
    })
  })
}

/** Keys that are asked for by name, as in `config.get("a.b", 3)` and Viper's `SetDefault`. */
function inLookups(code: Code): Offer[] {
  return code
    .calls(/^(?:get|Get[A-Z]?\w*|SetDefault)$/)
    .flatMap(({ name, receiver = '', args, start, end }): Offer | [] => {
      const asked = stringOf(args[0]?.[0]) ?? ''
      if (!/^[a-z][\w.-]+$/.test(asked) || !(name === 'SetDefault' || /^(?:viper|config|settings|cfg)$/.test(receiver)))
        return []
      return { kind: 'key', names: [asked], default: valueOf(args[1]), start, end }
    })
}

/** Plain JavaScript may declare a key only by reading it, as in `config.retries ?? 3`. */
function inReads({ spots }: Code): Offer[] {
  return spots.flatMap(({ node, list, at }) => {
    const isMember = list[at - 1]?.text === '.' && /^(?:config|settings|cfg)$/.test(list[at - 2]?.text ?? '')
    const fallback = isMember ? fallbackAfter(list, at) : undefined
    return fallback ? key([node.text], 'config', [node], fallback) : []
  })
}

const clue =
  /[Cc]onfig|CONFIG|[Ss]ettings|SETTINGS|[Pp]references|DEFAULTS|defaults|viper|\b(?:yaml|toml|json):"|Deserialize/

export const configReaders: Reader[] = [
  { languages: ['script', 'python'], clue, read: inBraces },
  { languages: ['python'], clue, read: inClasses },
  { languages: ['go'], clue, read: inTags },
  { languages: ['rust'], clue, read: inSerde },
  { languages: ['script', 'python', 'go'], clue, read: inLookups },
  { languages: ['script'], clue, read: inReads },
]
