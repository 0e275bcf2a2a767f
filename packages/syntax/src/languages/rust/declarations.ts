import { defineFacts, locator } from '@jidoka/core'
import type { Declaration } from '../language.js'
import { isTopLevel, ITEMS, nameIn, plain, rangeOf, type Site, outlineOf, visibilityOf } from './tree.js'

/** Attributes that make no use of their item. Any other is a macro's, or like `no_mangle`. */
const INERT =
  /^(?:cfg|doc|warn|deny|forbid|inline|cold|must_use|track_caller|repr|deprecated|non_exhaustive|serde|error|async_trait|rustfmt|clippy|(?:tracing::)?instrument)\b/
const PLAIN_DERIVE = /^(?:Debug|Clone|Copy|Default|Hash|(?:Partial)?(?:Eq|Ord)|Serialize|Deserialize|Error|)$/
/** Macros that are known to declare no module. */
const CLOSED_MACRO = /^(?:\w+::)?(?:thread_local|lazy_static|bitflags|compile_error)!/

function isInert(attribute: string): boolean {
  if (/^(?:allow|expect)\(/.test(attribute)) return !/\b(?:dead_code|unused)\b/.test(attribute)
  if (!attribute.startsWith('derive(')) return INERT.test(attribute)
  const derives = attribute.slice('derive('.length, -1).split(',')
  return derives.every((path) => PLAIN_DERIVE.test(path.split('::').at(-1) ?? ''))
}

export const declarations = defineFacts<readonly (Declaration & { readonly isPlainPub?: true })[]>({
  name: 'syntax/rust-declarations',
  version: 1,
  extract(file) {
    const locate = locator(file.text)
    return outlineOf(file).flatMap((site) => {
      const kind = site.inMacro ? undefined : ITEMS.get(site.kind)
      const owner = kind === 'function' ? ownerOf(site) : undefined
      const id = kind && (owner || isTopLevel(site)) ? site.node.field('name') : null
      const name = plain(id?.text() ?? '_')
      if (!kind || !id || name === '_') return []
      const isOfTrait = owner?.kind === 'trait_item'
      const visibility = visibilityOf(isOfTrait ? owner : site)
      const isImplicitlyUsed =
        (owner ? isOfTrait || owner.node.field('trait') !== null : name === 'main') ||
        ![...site.attributes, ...(owner?.attributes ?? [])].every(isInert)
      return {
        name,
        kind: owner ? 'method' : kind,
        isExported: visibility !== undefined,
        ...(visibility === 'pub' && { isPlainPub: true }),
        ...(isImplicitlyUsed && { isImplicitlyUsed }),
        ...(site.inTest && { inTest: true }),
        at: locate(...rangeOf(id)),
        range: [site.start, site.end],
      } as const
    })
  },
})

function ownerOf({ parent }: Site): Site | undefined {
  return (parent?.kind === 'impl_item' || parent?.kind === 'trait_item') && isTopLevel(parent) ? parent : undefined
}

export interface Item {
  readonly name: string
  /** `open` stands for whatever a macro declares there, or a syntax error hides. */
  readonly kind: 'module' | 'item' | 'open'
  readonly within: readonly string[]
  readonly visibility?: 'pub' | 'crate'
}

/** The names that a file's modules declare. */
export const items = defineFacts<readonly Item[]>({
  name: 'syntax/rust-items',
  version: 1,
  extract: (file) =>
    outlineOf(file).flatMap((site): Item | [] => {
      const { kind, within, node, start } = site
      if (kind !== 'ERROR' && !isTopLevel(site)) return []
      if (kind === 'ERROR' || (kind === 'macro_invocation' && !CLOSED_MACRO.test(file.text.slice(start, start + 40))))
        return { name: '', kind: 'open', within }
      if (!ITEMS.has(kind) && kind !== 'mod_item' && kind !== 'macro_definition') return []
      const visibility = visibilityOf(site)
      return {
        name: nameIn(node),
        kind: kind === 'mod_item' ? 'module' : 'item',
        within,
        ...(visibility && { visibility }),
      }
    }),
})
