// The nodes of a file that matter, each with the modules and attributes around it.
import { sharingLastParse } from '../../last-parse.js'
import { parseTree, type TreeNode } from '../../tree-sitter/index.js'

export interface Site {
  readonly node: TreeNode
  readonly kind: string
  readonly start: number
  readonly end: number
  /** The nearest site around it. */
  parent?: Site
  /** Its own attributes, without their brackets and white space. */
  attributes: readonly string[]
  /** The inline modules around it. */
  within: readonly string[]
  inTest?: boolean
  /** It was read from a macro's arguments, which the macro may put anywhere. */
  inMacro?: boolean
}

export const ITEMS = new Map<string, 'function' | 'type' | 'value'>([
  ['function_item', 'function'],
  ['function_signature_item', 'function'],
  ['struct_item', 'type'],
  ['enum_item', 'type'],
  ['union_item', 'type'],
  ['trait_item', 'type'],
  ['type_item', 'type'],
  ['const_item', 'value'],
  ['static_item', 'value'],
])
const OUTLINE = [
  ...ITEMS.keys(),
  ...['mod_item', 'impl_item', 'use_declaration', 'extern_crate_declaration', 'attribute_item', 'inner_attribute_item'],
  ...['macro_definition', 'macro_invocation', 'ERROR'],
]
const TOKENS = ['token_tree', 'token_repetition']
const PATHS = ['scoped_identifier', 'scoped_type_identifier', 'visibility_modifier']
const BEFORE_ITEM = new Set(['attribute_item', 'line_comment', 'block_comment'])
/** These hold their attributes, which elsewhere are siblings. */
const HOLDS_ATTRIBUTES = new Set(['match_arm', 'field_initializer', 'shorthand_field_initializer'])
const TEST = /^(?:\w+::)*(?:test|rstest|test_case|bench)(?:\(|$)|^cfg\((?:test\)|all\((?:[^()]*,)?test[,)])/

export function rangeOf(node: TreeNode): [start: number, end: number] {
  const { start, end } = node.range()
  return [start.index, end.index]
}

export const plain = (name: string): string => (name.startsWith('r#') ? name.slice(2) : name)

export const nameIn = (node: TreeNode): string => plain(node.field('name')?.text() ?? '')

/** Whether a site stands directly in a module, and not in a function or a type. */
export const isTopLevel = ({ parent }: Site): boolean => !parent || (parent.kind === 'mod_item' && isTopLevel(parent))

/** `pub` is for everyone, and `crate` stands for every narrower form. */
export function visibilityOf({ node }: Site): 'pub' | 'crate' | undefined {
  const first = node.child(0)
  if (first?.kind() !== 'visibility_modifier') return undefined
  return first.text() === 'pub' ? 'pub' : 'crate'
}

/** The sites of a file, outer ones first. */
export const sitesOf = sharingLastParse(({ text }) => placed(everyKind(text, 0, text.length), text, everyKind))

/** The same without the paths in code, which are most of them. */
export const outlineOf = sharingLastParse(({ text }) => placed(itemsOnly(text, 0, text.length), text, itemsOnly))

type Finder = (text: string, from: number, to: number) => Site[]

const everyKind: Finder = (text, from, to) =>
  found(parseTree('rust', text.slice(from, to)), [...OUTLINE, ...TOKENS, ...PATHS], from)

const itemsOnly: Finder = (text, from, to) => {
  let functionEnd = 0
  return found(parseTree('rust', text.slice(from, to)), OUTLINE, from).flatMap((site) => {
    if (site.kind === 'function_item') functionEnd = Math.max(functionEnd, site.end)
    if (site.kind !== 'macro_invocation') return site
    return site.start < functionEnd ? [] : [site, ...found(site.node, TOKENS, from)]
  })
}

function found(root: TreeNode, kinds: readonly string[], from: number): Site[] {
  return root.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } }).map((node): Site => {
    const [start, end] = rangeOf(node)
    return { node, kind: String(node.kind()), start: from + start, end: from + end, attributes: [], within: [] }
  })
}

/** How far a site's tree lies from the start of the file. */
export const shiftOf = (site: Site): number => (site.inMacro ? site.start - rangeOf(site.node)[0] : 0)

function placed(sites: readonly Site[], text: string, find: Finder, macro?: Site): readonly Site[] {
  const result: Site[] = []
  const pending = new Map<number, string[]>()
  let [testsEnd, skipTo] = [0, 0]
  let parent = macro?.parent
  for (const site of sites) {
    if (site.start < skipTo) continue
    while (parent && parent.end <= site.start) parent = parent.parent
    site.parent = parent
    site.inMacro = macro !== undefined
    site.within = parent?.kind === 'mod_item' ? [...parent.within, nameIn(parent.node)] : (parent?.within ?? [])
    site.attributes = pending.get(site.start) ?? []
    if (site.kind.endsWith('attribute_item')) {
      const content = text.slice(text.indexOf('[', site.start) + 1, site.end - 1)
      const attribute = content.replace(/("[^"]*")|\s+/g, '$1')
      const [start = 0, end = 0] = subjectOf(site.node).map((offset) => offset + shiftOf(site))
      if (site.kind === 'attribute_item') pending.set(start, [...(pending.get(start) ?? []), attribute])
      if (TEST.test(attribute)) testsEnd = Math.max(testsEnd, end)
    }
    site.inTest = site.start < testsEnd || macro?.inTest
    const wrapper = macro ? undefined : wrapperOf(site, text)
    if (wrapper) {
      // The grammar leaves these as tokens, so they are parsed again as items.
      for (const one of placed(find(text, site.start + 1, site.end - 1), text, find, wrapper)) result.push(one)
      skipTo = site.end
    } else result.push((parent = site))
  }
  return result
}

/** The range of what an attribute applies to. */
function subjectOf(attribute: TreeNode): number[] {
  const holder = attribute.parent()
  if (holder && (attribute.kind() === 'inner_attribute_item' || HOLDS_ATTRIBUTES.has(String(holder.kind()))))
    return rangeOf(holder)
  let next = attribute.next()
  while (next && BEFORE_ITEM.has(String(next.kind()))) next = next.next()
  return next ? rangeOf(next) : []
}

/** The call around a block of items, as in `cfg_if! { if #[cfg(unix)] { mod unix; } }`. */
function wrapperOf(site: Site, text: string): Site | undefined {
  if (site.kind !== 'token_tree' || text[site.start] !== '{') return undefined
  let call = site.parent
  while (call?.kind === 'token_tree') call = call.parent
  if (call?.kind !== 'macro_invocation' || !isTopLevel(call)) return undefined
  return site.node.children().some((token) => token.is('mod') || token.is('use')) ? call : undefined
}
