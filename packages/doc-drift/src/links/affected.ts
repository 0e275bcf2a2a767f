import {
  type Change,
  type Context,
  countLines,
  defineFacts,
  escapeRegExp,
  extensionOf,
  folderOf,
  isWithin,
  nameOf,
  type Snapshot,
} from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { MAX_NEEDLES } from '../docs/claims.js'
import { currentDocsOf, docsOf, isArchived } from '../docs/kinds.js'
import { vanishedPaths } from '../moves.js'
import { isSiteConfig, sitesOf } from '../sites/detect.js'
import { decode } from './address.js'
import { anchorsOf } from './anchors.js'
import { outlineOf } from './outline.js'

const ESCAPES = ['%', '\\', '&amp;']

/** The names of the files whose lines a doc links to. It is found without a parse, since most edits ask for it. */
const lineLinksOf = defineFacts({
  name: 'drift/line-links',
  version: 1,
  onlyWith: ['#L'],
  extract: ({ text }) =>
    [...text.matchAll(/#L\d/g)].map(({ index }) => {
      const address = text.slice(Math.max(0, index - 300), index).split('?plain=')[0] ?? ''
      return plain(address.slice(address.lastIndexOf('/') + 1).slice(-100))
    }),
})

/** The docs that may link to a path, an anchor or a line that the change takes away. None is parsed to tell. */
export function docsAffectedBy(change: Change, context: Context): string[] {
  const { base, head } = change
  const edited = change.files.flatMap(({ before, after }) => (before && after ? { before, after } : []))
  base.preload(edited.map(({ before }) => before))
  head.preload(edited.map(({ after }) => after))

  const anchors = edited.filter(({ after }) => isMarkdown(after)).flatMap((file) => lostAnchors(change, file))
  const shortened = edited
    .filter(({ before, after }) => countLines(head.peek(after) ?? '') < countLines(base.peek(before) ?? ''))
    .map(({ after }) => plain(nameOf(after)))
  return [
    ...docsWith(head, [...vanishedPaths(change).flatMap((path) => namesOf(base, path)), ...anchors]),
    ...docsLinkingToLines(context, shortened),
    ...docsOfChangedSites(change),
  ]
}

function lostAnchors({ base, head }: Change, { before, after }: { before: string; after: string }): string[] {
  const [old, now] = [base.facts(outlineOf, before), head.facts(outlineOf, after)]
  if (!old || !now || JSON.stringify(old) === JSON.stringify(now)) return []
  const lost = ([undefined, 'other'] as const).flatMap((generator) => {
    const kept = new Set(anchorsOf(now, generator))
    return anchorsOf(old, generator).filter((anchor) => anchor !== '' && !kept.has(anchor))
  })
  const routes = old.slug === now.slug && old.id === now.id ? [] : namesOf(base, before)
  return [...lost.flatMap((anchor) => [`#${anchor}`, `#user-content-${anchor}`]), ...routes]
}

/** What an address of a path must contain. */
function namesOf(base: Snapshot, path: string): string[] {
  const name = nameOf(path)
  if (!isMarkdown(path) || !(path.endsWith('.mdx') || sitesOf(base).some(({ pages }) => isWithin(pages, path))))
    return [name]
  const { slug, id } = base.facts(outlineOf, path) ?? {}
  const page = /^(?:_?index|readme)\./i.test(name) ? nameOf(folderOf(path)) : name.slice(0, -extensionOf(name).length)
  return [name, page.replace(/^\d+[-_.]/, ''), nameOf(slug ?? ''), id ?? ''].filter((part) => part !== '')
}

function docsWith(snapshot: Snapshot, needles: readonly string[]): string[] {
  if (needles.length === 0) return []
  const sources = [...new Set(needles)].map((needle) => escapeRegExp(plain(needle)))
  const docs = docsOf(snapshot).filter((doc) => !isArchived(doc))
  if (sources.length > MAX_NEEDLES) return docs
  const anyNeedle = new RegExp(sources.join('|'), 'i')
  // The bytes rule out most docs. A name may be escaped there, and an anchor may be in any letter case.
  const hints = needles.flatMap((needle) =>
    needle.startsWith('#') ? [needle.slice(0, 2), needle.slice(0, 2).toUpperCase()] : needle,
  )
  return snapshot
    .mentioning([...new Set(hints), ...ESCAPES], docs)
    .filter((doc) => anyNeedle.test(plain(snapshot.peek(doc) ?? '')))
}

function docsLinkingToLines(context: Context, names: readonly string[]): string[] {
  if (names.length === 0) return []
  return [...context.snapshot.factsOfAll(lineLinksOf, currentDocsOf(context))]
    .filter(([, tails]) => tails.some((tail) => names.some((name) => tail.endsWith(name))))
    .map(([doc]) => doc)
}

function docsOfChangedSites({ base, head, files }: Change): string[] {
  if (!files.some(({ before }) => before !== undefined && isSiteConfig(before))) return []
  const kept = new Set(sitesOf(head).map((site) => JSON.stringify(site)))
  const changed = sitesOf(base).filter((site) => !kept.has(JSON.stringify(site)))
  return docsOf(head).filter((doc) => changed.some(({ pages }) => isWithin(pages, doc)))
}

/** Text without the escapes that an address may have. */
function plain(text: string): string {
  return decode(text).replaceAll('\\', '').replaceAll('&amp;', '&')
}
