// Puts the tests of one version of a Rust file into another. Examples in doc comments are tests too.
import type { TreeNode } from '@jidoka/syntax/tree-sitter'
import { applySplices, kindOf } from './compiled.js'
import { insert, spanOf, type Splice } from './language.js'
import { endOf, isInnerDoc, type Item, itemsIn, parseRust } from './rust-items.js'

export function blend(source: string, tests: string): string {
  return applySplices(source, splicesFor(parseRust(source), parseRust(tests)))
}

function splicesFor(source: TreeNode, tests: TreeNode | undefined): Splice[] {
  const [own, other] = [itemsIn(source), itemsIn(tests)]
  const [ownTests, otherTests] = [own, other].map((items) => items.filter(({ isTest }) => isTest)) as [Item[], Item[]]
  const counterparts = new Map<Item, Item>()
  for (const item of own) {
    const isFree = (one: Item): boolean => ![...counterparts.values()].includes(one)
    const counterpart = other.find((one) => one.key === item.key && one.isTest === item.isTest && isFree(one))
    if (counterpart) counterparts.set(item, counterpart)
  }
  const taken = new Set(counterparts.values())
  const [ownDocs, otherDocs] = [source, tests].map((parent) => parent?.children().filter(isInnerDoc) ?? [])
  const top = spanOf(source).start + (kindOf(source) === 'source_file' ? 0 : 1)
  return [
    ...swapDocs(ownDocs ?? [], otherDocs ?? [], top),
    ...own.flatMap((item) => {
      const counterpart = counterparts.get(item)
      // In place, since a macro must come before its uses.
      if (ownTests.includes(item)) return { start: item.start, end: item.end, text: counterpart?.text ?? '' }
      const inner = item.body ? splicesFor(item.body, counterpart?.body) : []
      return [...swapDocs(item.docs, counterpart?.docs ?? [], spanOf(item.node).start), ...inner]
    }),
    ...otherTests.filter((item) => !taken.has(item)).map(({ text }) => insert(endOf(source), `\n${text}\n`)),
  ]
}

/** `fallback` is where they go if there are none to replace. */
function swapDocs(own: readonly TreeNode[], other: readonly TreeNode[], fallback: number): Splice[] {
  const [has, gets] = [own, other].map((docs) => docs.map((doc) => `${doc.text().trimEnd()}\n`).join('')) as [
    string,
    string,
  ]
  if (has === gets || !(has + gets).includes('```')) return []
  if (own.length === 0) return [insert(fallback, gets)]
  return own.map((doc, at) => ({ ...spanOf(doc), text: at === 0 ? gets : '' }))
}
