// Where the documents use a name, and what stands around it.
import {
  type Change,
  type Context,
  escapeRegExp,
  extensionOf,
  isUnreadable,
  memoize,
  oncePer,
  type Snapshot,
} from '@jidoka/core'
import { nodesOfType, parseMarkdown, plainText } from '@jidoka/syntax/markdown'
import type { Root } from 'mdast'
import { currentDocsOf } from '../docs/kinds.js'
import { type Range, rangeOf } from '../docs/place.js'
import { toneAt, toneOfDocument } from '../docs/tone.js'

export interface Mention extends Range {
  doc: string
  /** The whole document. */
  text: string
  tree: Root
  /** The inline code or the fence that it stands in, without the marks of inline code. */
  code?: Range & { lang?: string }
  /** Its paragraph, table row, heading or fence. */
  block: Range
  /** From the nearest heading above to the next one. */
  section: Range
  /** Those above it, nearest first. */
  headings: string[]
  /** The text calls it deprecated or gone, or is a design note, which nobody may mean to keep up. */
  mayBeRecord: boolean
}

const HISTORY_HEADING =
  /migrat(?:ing|ion) (?:from|to|guide|notes)|^migrat(?:ing|ions?)$|upgrading|upgrade (?:from|to|guide|notes)|breaking|change ?log|release notes|what's new|^(?:version )?\[?v?\d+\.\d+\.[\dx]|^v\d+\.\d|\b(?:removed|renamed)\b|^(?:before|old)\b|迁移|更新日志/i
const GONE =
  /→|\b(?:deprecated|removed|renamed|no longer|formerly|previously|legacy|obsolete|replaced by|instead of)\b|弃用|废弃|移除/i
const VERSION_FOLDER = /(?:^|\/)v\d[\w.-]*\//
const OLD_EXAMPLE = /(?:#|\/\/) *(?:before|old|was|previously)\b/i

export const slice = (text: string, { start, end }: Range): string => text.slice(start, end)

export function lineAround(text: string, { start, end }: Range): Range {
  return { start: text.lastIndexOf('\n', start - 1) + 1, end: (text.indexOf('\n', end) + 1 || text.length + 1) - 1 }
}

/** Not part of a longer name, a path or an address. */
export const wholeName = (name: string, flags = ''): RegExp =>
  new RegExp(String.raw`(?<![\w/#-])${escapeRegExp(name)}(?![\w/-])`, flags)

/** Undefined for a document that cannot be parsed, which the other rules report. */
const treesOf = oncePer((snapshot: Snapshot) =>
  memoize((doc): Root | undefined => {
    try {
      return parseMarkdown({ text: snapshot.peek(doc) ?? '', extension: extensionOf(doc) })
    } catch (error) {
      if (isUnreadable(error)) return undefined
      throw error
    }
  }),
)

/**
 * For each name, its uses in the current documents that had it before the change too. What tells of the past is left
 * out.
 */
export function mentionsOf(change: Change, context: Context, names: readonly string[]): (name: string) => Mention[] {
  const { base, head } = change
  const docs = names.length === 0 ? [] : head.mentioning([...new Set(names)], currentDocsOf(context))
  return memoize((name) =>
    docs.flatMap((doc) => {
      const text = head.peek(doc) ?? ''
      if (!text.includes(name) || !context.judges(doc)) return []
      const ranges = [...text.matchAll(wholeName(name, 'g'))].map(({ index }) => ({
        start: index,
        end: index + name.length,
      }))
      const formerDoc = ranges.length > 0 ? change.pathBefore(doc) : undefined
      const former = formerDoc === undefined ? '' : (base.peek(formerDoc) ?? '')
      const tree = former.includes(name) ? treesOf(head)(doc) : undefined
      if (!tree) return []
      return ranges.flatMap((range) => {
        const mention = mentionAt(doc, text, tree, range)
        const isRewritten = !former.includes(slice(text, lineAround(text, range)))
        const isUpdated = isRewritten && (mention?.mayBeRecord || toneAt(text, range) === 'past')
        return mention && !isUpdated ? mention : []
      })
    }),
  )
}

const containersOf = oncePer((tree: Root) =>
  nodesOfType(tree, 'paragraph', 'tableRow', 'heading', 'code', 'inlineCode', 'delete', 'html'),
)

function mentionAt(doc: string, text: string, tree: Root, range: Range): Mention | undefined {
  const holds = (node: Parameters<typeof rangeOf>[0]): boolean =>
    rangeOf(node).start <= range.start && range.end <= rangeOf(node).end
  const around = containersOf(tree).filter(holds)
  const [outermost, inner] = [around[0], around.at(-1)]
  if (!outermost || !inner || around.some(({ type }) => type === 'delete')) return undefined
  if (inner.type === 'html' && inner.value.startsWith('<!--')) return undefined

  const all = nodesOfType(tree, 'heading')
  const above = all.filter((heading) => rangeOf(heading).start <= range.start).reverse()
  let depth = Infinity
  const headings = above.filter((heading) => heading.depth < depth && (depth = heading.depth)).map(plainText)
  if (headings.some((heading) => HISTORY_HEADING.test(heading))) return undefined

  const [block, { start, end }, next] = [rangeOf(outermost), rangeOf(inner), all[above.length]]
  const isFence = inner.type === 'code'
  if (isFence && (inner.lang === 'diff' || OLD_EXAMPLE.test(inner.value))) return undefined
  const ticks = inner.type === 'inlineCode' ? Math.floor((end - start - inner.value.length) / 2) : undefined
  const inline = ticks === undefined ? undefined : { start: start + ticks, end: end - ticks }
  return {
    ...{ doc, text, tree, block, headings, ...range },
    code: isFence ? { start, end, lang: inner.lang ?? '' } : inline,
    section: { start: above[0] ? rangeOf(above[0]).start : 0, end: next ? rangeOf(next).start : text.length },
    mayBeRecord:
      toneOfDocument(doc, text) !== undefined ||
      VERSION_FOLDER.test(doc) ||
      GONE.test([slice(text, lineAround(text, range)), ...headings].join(' ').replaceAll(slice(text, range), '')),
  }
}
