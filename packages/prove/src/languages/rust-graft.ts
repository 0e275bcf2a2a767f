// Adds items of one version of a Rust file to another.
import { escapeRegExp, type Files, folderOf, nameOf, type Snapshot, withoutExtension } from '@jidoka/core'
import type { TreeNode } from '@jidoka/syntax/tree-sitter'
import { applySplices, kindOf, withoutComments } from './compiled.js'
import { type Declaration, insert } from './language.js'
import { endOf, type Item, itemsIn, parseRust } from './rust-items.js'

interface Placed extends Declaration {
  /** Its offset in the target's file. */
  readonly at: number
}

export function missingFrom(target: Snapshot, donor: Snapshot, path: string): Declaration[] {
  const [own, other = ''] = [target.peek(path), donor.peek(path)]
  if (own !== undefined) return missingIn(parseRust(own), parseRust(other), '')
  // A new file comes whole. The comment names its module, which brings the `mod` line along.
  const stem = withoutExtension(nameOf(path))
  const module = stem === 'mod' ? nameOf(folderOf(path)) : stem
  const items = itemsIn(parseRust(other)).filter(({ node, isTest }) => !isTest && node.field('name'))
  const text = `${other}\n// ${module}\n`
  return [module, ...items.map(({ key }) => key)].map((name) => ({ key: name, name, text }))
}

export function graft(target: Snapshot, donor: Snapshot, path: string, declarations: readonly Declaration[]): Files {
  const own = target.peek(path)
  if (own === undefined) return { [path]: donor.peek(path) ?? '' }
  const wanted = new Set(declarations.map(({ key }) => key))
  const placed = missingIn(parseRust(own), parseRust(donor.peek(path) ?? ''), '').filter(({ key }) => wanted.has(key))
  return {
    [path]: applySplices(
      own,
      placed.map(({ at, text }) => insert(at, `\n${text}\n`)),
    ),
  }
}

/** Each path of a `use` by itself, with the name that it gives. */
function leavesOf(node: TreeNode | null, prefix = ''): { name: string; path: string }[] {
  if (node === null) return []
  const [kind, text] = [kindOf(node), node.text()]
  if (kind === 'use_list') return withoutComments(node.namedChildren()).flatMap((one) => leavesOf(one, prefix))
  if (kind === 'scoped_use_list') return leavesOf(node.field('list'), `${prefix}${node.field('path')?.text() ?? ''}::`)
  const path = (prefix + text).replace(/::self\b/, '')
  const name = /\b\w+$/.exec(path)?.[0] ?? '_'
  return [{ name: name === '_' ? path : name, path }]
}

const isUse = ({ node }: Item): boolean => kindOf(node) === 'use_declaration'
const isImpl = ({ node }: Item): boolean => kindOf(node) === 'impl_item'
const namesOf = (item: Item): string[] =>
  isUse(item) ? leavesOf(item.node.field('argument')).map(({ name }) => name) : [item.key]
const bareName = (type: TreeNode | null): string => /\b(\w+)\s*(?:<[^]*)?$/.exec(type?.text() ?? '')?.[1] ?? ''

function missingIn(target: TreeNode, donor: TreeNode, scope: string): Placed[] {
  const own = itemsIn(target)
  const [present, end] = [new Set(own.flatMap(namesOf)), endOf(target)]
  const place = (key: string, name: string, text: string, at = end): Placed => ({ key: scope + key, name, text, at })
  return itemsIn(donor).flatMap((item): Placed | Placed[] => {
    const { node, key, body, text } = item
    if (item.isTest) return []
    if (isUse(item)) {
      const opening = item.attributes.join('') + (/^[^]*?\buse\b/.exec(node.text())?.[0] ?? 'use')
      return leavesOf(node.field('argument')).flatMap(({ name, path }) => {
        // A trait or a glob is used without being named.
        const needs = /^(?:std|core|alloc)::/.test(path)
          ? ''
          : name === path
            ? (/\b(\w+)(?:::\*| as _)$/.exec(path)?.[1] ?? '')
            : name
        return present.has(name) ? [] : place(name, needs, `${opening} ${path};`)
      })
    }
    if (isImpl(item) && !node.field('trait')) {
      // A type may have several such blocks, and a method may move between them.
      const type = bareName(node.field('type'))
      const blocks = own.filter(
        (one) => isImpl(one) && !one.node.field('trait') && bareName(one.node.field('type')) === type,
      )
      const methods = new Set(blocks.flatMap((one) => itemsIn(one.body)).map((one) => one.key))
      return itemsIn(body)
        .filter((one) => !methods.has(one.key) && !(one.isTest && blocks.some((block) => block.key === key)))
        .map((one) => place(`${key}::${one.key}`, one.key, `${item.attributes.join('')}${key} {\n${one.text}\n}`))
    }
    const counterpart = own.find((one) => one.key === key)?.body
    if (counterpart && body) return missingIn(counterpart, body, `${scope}${key}::`)
    if (present.has(key)) return []
    if (isImpl(item)) return hasTrait(own, node) ? [] : place(key, bareName(node.field('type')), text)
    if (!node.field('name')) return []
    // A macro must come before its uses.
    const leads = kindOf(node) === 'macro_definition' || item.attributes.includes('#[macro_use]')
    return place(key, key, text, leads ? own[0]?.start : end)
  })
}

/** By a `derive`, or by an `impl` that is written another way. */
function hasTrait(items: readonly Item[], impl: TreeNode): boolean {
  const [type, trait] = [bareName(impl.field('type')), impl.field('trait')]
  const shortOf = (node: TreeNode | null): string | undefined => node?.text().replace(/\b\w+::|'\w+|\s/g, '')
  const derives = new RegExp(`derive\\(.*\\b${escapeRegExp(bareName(trait))}\\b`)
  return items.some((item) =>
    isImpl(item)
      ? bareName(item.node.field('type')) === type && shortOf(item.node.field('trait')) === shortOf(trait)
      : item.key === type && item.attributes.some((text) => derives.test(text)),
  )
}
