import { defineFacts, groupBy, locator, type SourceFile, type Span } from '@jidoka/core'
import type { TreeNode } from '../../tree-sitter/index.js'
import type { Import } from '../language.js'
import { isTopLevel, nameIn, outlineOf, plain, rangeOf, shiftOf, type Site, sitesOf, visibilityOf } from './tree.js'

export interface RustImport extends Import {
  /** `use` if absent. A `path` stands in code, and `tokens` in the arguments of a macro or an attribute. */
  readonly form?: 'crate' | 'path' | 'tokens'
  /** The inline modules around it. */
  readonly within?: readonly string[]
  /** The name that it brings into scope, or `*`. */
  readonly binds?: string
  /** The first and last line of the block to which that name is confined. */
  readonly block?: readonly [number, number]
  readonly visibility?: 'pub' | 'crate'
  /** It starts with an inline module of its own file. */
  readonly isInline?: true
  /** Where a part is: from the module's folder, or with `./` from the file's. Without `.rs` unless `#[path]` set it. */
  readonly route?: string
}

type Locate = (start: number, end: number) => Span

const NAME = /^(?:r#|\$(?=crate$))?[\p{L}_][\p{L}\p{N}_]*$/u
/** Keywords after which `::` starts a path. */
const KEYWORD = /^(?:as|dyn|else|for|if|impl|in|let|match|mut|return|use|where|while)$/
/** Their arguments are code for another crate. */
const QUOTING = /^(?:\w+::)?(?:parse_)?quote(?:_spanned)?!/

export const isTypeName = (name: string): boolean => /^\p{Lu}/u.test(name)
export const segmentsOf = ({ specifier }: Import): string[] => specifier.split('::').map(plain)
export const isIn = (one: { within?: readonly string[] }, within: readonly string[]): boolean =>
  (one.within ?? []).join() === within.join()
export const reaches = ({ block }: RustImport, line: number): boolean =>
  !block || (block[0] <= line && line <= block[1])

export const imports = defineFacts<readonly RustImport[]>({
  name: 'syntax/rust-imports',
  version: 1,
  extract: (file) => importsAmong(sitesOf(file), file),
})

/** The `mod`, `use` and `extern crate` among them, which are all that it takes to resolve a path. */
export const binders = defineFacts<readonly RustImport[]>({
  name: 'syntax/rust-binders',
  version: 1,
  extract: (file) =>
    importsAmong(
      outlineOf(file).filter(({ kind }) => !kind.startsWith('token_')),
      file,
    ),
})

function importsAmong(sites: readonly Site[], file: SourceFile): RustImport[] {
  const locate = locator(file.text)
  const modules = sites.filter(({ kind, end }) => kind === 'mod_item' && file.text[end - 1] === '}')
  const inline = new Set(modules.map(({ within, node }) => [...within, nameIn(node)].join()))
  let skipTo = 0
  const all = sites.flatMap((site) => {
    if (site.start < skipTo) return []
    const { within, inTest, kind } = site
    if (kind === 'use_declaration' || kind === 'visibility_modifier') skipTo = site.end
    return importsAt(site, file.text, locate).map((one): RustImport => ({
      ...one,
      ...(within.length > 0 && { within }),
      ...(inTest && { inTest }),
      ...(one.kind !== 'part' && inline.has([...within, segmentsOf(one)[0]].join()) && { isInline: true }),
    }))
  })
  return distinct(all.sort((a, b) => a.at.line - b.at.line || a.at.column - b.at.column))
}

function importsAt(site: Site, text: string, locate: Locate): RustImport[] {
  const spanOf = (node: TreeNode): Span => {
    const [[start, end], shift] = [rangeOf(node), shiftOf(site)]
    return locate(start + shift, end + shift)
  }
  switch (site.kind) {
    case 'mod_item':
      return text[site.end - 1] === ';' ? partsAt(site, spanOf(site.node.field('name') ?? site.node)) : []
    case 'use_declaration':
    case 'extern_crate_declaration':
      return usesAt(site, spanOf)
    case 'scoped_identifier':
    case 'scoped_type_identifier':
      // The outer path has covered the paths that it starts with.
      if (site.parent?.start === site.start && site.parent.kind.startsWith('scoped_')) return []
      return pathAt(pathOf(site.node), isForMacro(site) ? 'tokens' : 'path', locate(site.start, site.end))
    case 'token_tree':
    case 'token_repetition':
      return text.slice(site.start, site.end).includes('::') && !isQuoted(site, text)
        ? tokensAt(site, text, locate)
        : []
    default:
      return []
  }
}

/** A macro gives such a path any meaning it likes, as rstest does to `#[case::empty]`. */
const isForMacro = ({ inMacro, parent }: Site): boolean => inMacro === true || parent?.kind === 'attribute_item'

function isQuoted({ kind, start, parent }: Site, text: string): boolean {
  if (kind === 'macro_invocation') return QUOTING.test(text.slice(start, start + 40))
  return kind.startsWith('token_') && parent !== undefined && isQuoted(parent, text)
}

/** One for each file that the module may be in, as `cfg_attr` can choose among several. */
function partsAt(site: Site, at: Span): RustImport[] {
  const [name, visibility] = [nameIn(site.node), visibilityOf(site)]
  const part = {
    specifier: name,
    kind: 'part',
    names: ['*'],
    binds: name,
    ...(visibility && { visibility }),
    at,
  } as const
  const routes = pathAttributesOf(site).map((path) => ({ ...part, route: routeOf(site, path) }))
  if (site.attributes.some((attribute) => attribute.startsWith('path='))) return routes
  const isOptional = routes.length > 0 || site.inMacro
  return [...routes, { ...part, route: routeOf(site), ...(isOptional && { optional: true }) }]
}

const pathAttributesOf = ({ attributes }: Site): string[] =>
  attributes.flatMap((attribute) => /^(?:cfg_attr\(.*,)?path=r?"([^"]*)"/.exec(attribute)?.[1] ?? [])

function routeOf(site: Site, path?: string): string {
  let outer = site.parent
  while (outer && outer.kind !== 'mod_item') outer = outer.parent
  if (!outer) return path === undefined ? nameIn(site.node) : `./${path}`
  return `${routeOf(outer, pathAttributesOf(outer)[0])}/${path ?? nameIn(site.node)}`
}

function usesAt(site: Site, spanOf: (node: TreeNode) => Span): RustImport[] {
  const [visibility, holder] = [visibilityOf(site), isTopLevel(site) ? null : site.node.parent()]
  const block = holder?.is('block') ? spanOf(holder) : undefined
  const common = {
    kind: 'eager',
    ...(visibility && { visibility, reexport: true as const }),
    ...(block && { block: [block.line, block.endLine] as const }),
    ...(site.inMacro && { form: 'tokens' as const }),
  } as const
  if (site.kind === 'extern_crate_declaration') {
    const [specifier, at] = [nameIn(site.node), spanOf(site.node.field('name') ?? site.node)]
    return [
      { ...common, specifier, names: ['*'], form: 'crate', binds: site.node.field('alias')?.text() ?? specifier, at },
    ]
  }
  return leavesOf(site.node.field('argument'), []).map(({ path, node, alias }) => {
    const named = path.length > 1 && path.at(-1) === 'self' ? path.slice(0, -1) : path
    const binds = plain(alias ?? named.at(-1) ?? '')
    return { ...common, specifier: named.join('::'), names: [takenBy(path)], binds, at: spanOf(node) }
  })
}

function leavesOf(node: TreeNode | null, prefix: string[]): { path: string[]; node: TreeNode; alias?: string }[] {
  switch (node?.kind()) {
    case 'use_list':
      return node.children().flatMap((child) => leavesOf(child, prefix))
    case 'scoped_use_list':
      return leavesOf(node.field('list'), [...prefix, ...pathOf(node.field('path'))])
    case 'use_as_clause':
      return [{ path: [...prefix, ...pathOf(node.field('path'))], node, alias: node.field('alias')?.text() }]
    case 'use_wildcard':
      return [{ path: [...prefix, ...(node.text() === '*' ? [] : pathOf(node.child(0))), '*'], node }]
    case 'identifier':
    case 'scoped_identifier':
    case 'self':
    case 'super':
    case 'crate':
      return [{ path: [...prefix, ...pathOf(node)], node }]
    default:
      return []
  }
}

/** A leading `::` gives an empty first segment. */
function pathOf(node: TreeNode | null): string[] {
  const kind = String(node?.kind())
  if (!node) return ['']
  if (kind.startsWith('scoped_')) return [...pathOf(node.field('path')), node.field('name')?.text() ?? '']
  return kind.startsWith('generic_type') ? pathOf(node.field('type')) : [node.text()]
}

/** The item that a path takes from its module: `Row` of `db::Row::new`. */
function takenBy(path: readonly string[]): string {
  const name = path.slice(1).find(isTypeName) ?? path.at(-1) ?? '*'
  return path.filter(Boolean).length === 1 || name === 'self' || name === 'super' ? '*' : plain(name)
}

function pathAt(path: readonly string[], form: 'path' | 'tokens', at: Span): RustImport[] {
  const [head = '', next] = path[0] === '' ? path.slice(1) : path
  if (next === undefined || isTypeName(head) || !NAME.test(head)) return []
  return [{ specifier: path.join('::').replace('$crate', 'crate'), kind: 'eager', names: [takenBy(path)], form, at }]
}

function tokensAt(site: Site, text: string, locate: Locate): RustImport[] {
  const shift = shiftOf(site)
  const ranges = site.node.children().map(rangeOf)
  const words = ranges.map(([start, end]) => text.slice(start + shift, end + shift))
  const isName = (index: number): boolean => NAME.test(words[index] ?? '') && !KEYWORD.test(words[index] ?? '')
  return words.flatMap((word, first) => {
    const before = words[first - 1] ?? ''
    const continues = word === '::' ? isName(first - 1) || /^(?:\$|>+$)/.test(before) : /^(?:::|[#.]|\$$)$/.test(before)
    if ((word !== '::' && !isName(first)) || (continues && word !== 'crate')) return []
    const path = [word === '::' ? '' : word]
    let last = word === '::' ? first - 1 : first
    while (words[last + 1] === '::' && isName(last + 2)) path.push(words[(last += 2)] ?? '')
    if (path.length < 2) return []
    return pathAt(path, 'tokens', locate((ranges[first]?.[0] ?? 0) + shift, (ranges[last]?.[1] ?? 0) + shift))
  })
}

/** Keeps each path once for each meaning that it has, and outside tests if it is there too. */
function distinct(all: readonly RustImport[]): RustImport[] {
  const binders = groupBy(all, ({ binds }) => binds)
  const kept = new Map<string, RustImport>()
  for (const one of all.filter(({ binds }) => binds === undefined)) {
    const [[head = ''], within] = [segmentsOf(one), one.within ?? []]
    const binder = binders.get(head)?.findLastIndex((other) => isIn(other, within) && reaches(other, one.at.line)) ?? -1
    const isRelative = head === 'self' || head === 'super' || one.isInline
    const key = `${one.specifier} ${isRelative ? within.join() : binder}`
    if (!kept.has(key) || (kept.get(key)?.inTest && !one.inTest)) kept.set(key, one)
  }
  const chosen = new Set(kept.values())
  return all.filter((one) => one.binds !== undefined || chosen.has(one))
}
