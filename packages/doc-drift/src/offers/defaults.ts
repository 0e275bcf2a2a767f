// The defaults that a change alters, and the places where a document gives one.
import { type Change, escapeRegExp, type Snapshot } from '@jidoka/core'
import { nodesOfType, plainText } from '@jidoka/syntax/markdown'
import { type Range, rangeOf } from '../docs/place.js'
import { lineAround, type Mention, slice } from './mentions.js'
import type { Placed } from './offer.js'
import { constantsOf, offersIn, productsOf, suspectsOf } from './offers.js'

export interface Shift {
  offer: Placed
  from: string
  to: string
}

const DEFAULT = /default|默认/i

/** The default of an offer. `elsewhere` has the constants of other files. */
export function literalOf(
  snapshot: Snapshot,
  offer: Placed,
  elsewhere?: ReadonlyMap<string, string>,
): string | undefined {
  const { literal, constant = '' } = offer.default ?? {}
  return literal ?? constantsOf(snapshot, offer.file).get(constant) ?? elsewhere?.get(constant)
}

export function shiftsOf(change: Change): Shift[] {
  const { base, head } = change
  const [old, now] = [new Map<string, string>(), new Map<string, string>()]
  for (const { before, after } of suspectsOf(change)) {
    for (const [name, from] of constantsOf(base, before)) {
      const to = constantsOf(head, after).get(name)
      if (to === undefined || to === from) continue
      old.set(name, from)
      now.set(name, to)
    }
  }
  const users = head.mentioning(
    [...now.keys()].filter((name) => DEFAULT.test(name)),
    now.size > 0 ? productsOf(head) : [],
  )
  return [...new Set([...suspectsOf(change).flatMap(({ after }) => after ?? []), ...users])].flatMap((file) => {
    const former = offersIn(base, change.pathBefore(file)).filter((offer) => offer.default)
    return (former.length > 0 ? offersIn(head, file) : []).flatMap((offer) => {
      const counterparts = former.filter(
        ({ kind, owner, names }) => kind === offer.kind && owner === offer.owner && names[0] === offer.names[0],
      )
      const values = counterparts.map((counterpart) => literalOf(base, counterpart, old))
      const [from, to] = [values[0], literalOf(head, offer, now)]
      return from && to !== undefined && !values.some((value) => value !== undefined && isSameValue(value, to))
        ? { offer, from, to }
        : []
    })
  })
}

export const isSameValue = (a: string, b: string): boolean =>
  a === b || (a !== '' && b !== '' && Number(a) === Number(b))

/** Where the text around a mention gives `value` as the default. */
export function statedDefault(mention: Mention, value: string): Range | undefined {
  const { text, tree, block, code } = mention
  const exact = String.raw`${escapeRegExp(value)}(?![\w/-]|[.,:]\w)`
  const find = (pattern: string, range: Range): Range | undefined => {
    const found = new RegExp(pattern, 'di').exec(slice(text, range))?.indices?.[1]
    return found && { start: range.start + found[0], end: range.start + found[1] }
  }
  const table = nodesOfType(tree, 'table').find(
    (one) => rangeOf(one).start <= block.start && block.end <= rangeOf(one).end,
  )
  const row = table?.children.find((one) => rangeOf(one).start === block.start)
  // A name in the description of another row is not the subject.
  if (row && !row.children.slice(0, 2).some((cell) => rangeOf(cell).end >= mention.end && plainText(cell).length < 80))
    return undefined
  const cell = row?.children[table?.children[0]?.children.findIndex((one) => DEFAULT.test(plainText(one))) ?? -1]
  const inCell = cell && find(String.raw`^[|\s\x60"'*]*(${exact})`, rangeOf(cell))
  if (inCell) return inCell

  const scope = scopeOf(mention)
  const marks = String.raw`[\s\x60"'*_]{0,12}`
  const stated =
    find(String.raw`(?:defaults?(?: value)?|默认值?)${marks}(?:is|to|of|[:=：为是])?${marks}(${exact})`, scope) ??
    find(String.raw`(?<![\w.-])(${exact})${marks}(?:\w+ )?(?:by default|\((?:the )?default\))`, scope) ??
    (/default (?:value )?(?:of|for) \W*$/i.test(text.slice(block.start, mention.start))
      ? find(String.raw`^\W* is ${marks}(${exact})`, { start: mention.end, end: block.end })
      : undefined)
  if (!stated || row || code?.lang !== undefined) return stated
  // Another setting that is named in between is the subject.
  const between = text.slice(mention.end + 1, Math.max(mention.end + 1, stated.start))
  return scope.end === block.end && /`(?:--[\w-]+|[A-Z]+_\w+|[a-z]+[A-Z_]\w+)`/.test(between) ? undefined : stated
}

/** A heading or the head of a list item speaks for all below it. Elsewhere the rest of the line or paragraph counts. */
function scopeOf(mention: Mention): Range {
  const { text, tree, block, section, code, end } = mention
  if (code?.lang !== undefined) return lineAround(text, mention)
  if (block.start === section.start && text.startsWith('#', block.start)) return { start: end, end: section.end }
  const item = nodesOfType(tree, 'listItem').find(
    ({ children: [first] }) => first && rangeOf(first).start === block.start,
  )
  return { start: end, end: item && mention.start - block.start < 12 ? rangeOf(item).end : block.end }
}
