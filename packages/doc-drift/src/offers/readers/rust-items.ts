// Clap and serde both read the attributes of Rust's structs and enums.
import type { Range } from '../../docs/place.js'
import { type Code, entriesOf, type Node, type Nodes, rangeOver, split, stringsIn } from '../code.js'
import { camel, kebab } from '../offer.js'

/** A type, a field or a variant. */
export interface Item extends Range {
  name: string
  /** What the attributes of the given names hold. A bare word has no nodes. */
  settings(attribute: RegExp): Map<string, Nodes>
  /** All its strings under keys that end in `alias` or `aliases`. */
  aliases(attribute: RegExp): string[]
  members(): Item[]
}

export function typesIn({ spots }: Code): (Item & { isEnum: boolean })[] {
  return spots.flatMap(({ node, list, at }) => {
    if (node.text !== 'struct' && node.text !== 'enum') return []
    let [from, to] = [at, at]
    while (from > 0 && !/^[;{]$/.test(list[from - 1]?.text ?? '')) from -= 1
    while (to < list.length && !/^[;{]$/.test(list[to]?.text ?? '')) to += 1
    return { ...itemOf(list.slice(from, to + 1)), isEnum: node.text === 'enum' }
  })
}

function itemOf(nodes: Nodes): Item {
  const attributes = nodes.flatMap((node, at): Node[][] => (nodes[at - 1]?.text === '#' ? [node.children ?? []] : []))
  const partsOf = (attribute: RegExp): Nodes[] =>
    attributes
      .flatMap(([name, args]) => (attribute.test(name?.text ?? '') ? split(args) : []))
      .map((part) => (part[1]?.text === '=' ? part : part.toSpliced(1, 0, { ...(part[0] as Node), text: '=' })))
  return {
    name: nodes.find(({ kind, text }) => kind === 'word' && !/^(?:pub|struct|enum|r)$/.test(text))?.text ?? '',
    settings: (attribute) => entriesOf(partsOf(attribute)),
    aliases: (attribute) =>
      partsOf(attribute).flatMap(([key, , ...value]) =>
        /alias(?:es)?$/.test(key?.text ?? '') ? stringsIn(value) : [],
      ),
    members: () => split(nodes.find(({ text }) => text === '{')).map(itemOf),
    ...rangeOver(nodes),
  }
}

/** A name as `rename_all` spells it. */
export function inStyle(name: string, style: string): string {
  if (style.startsWith('kebab')) return kebab(name)
  if (style.startsWith('snake')) return kebab(name).replaceAll('-', '_')
  return style.startsWith('camel') ? camel(name) : style.startsWith('lower') ? name.toLowerCase() : name
}
