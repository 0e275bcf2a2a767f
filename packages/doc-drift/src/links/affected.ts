import {
  type Change,
  type Context,
  countLines,
  defineFacts,
  escapeRegExp,
  folderOf,
  isWithin,
  nameOf,
  type Snapshot,
  withoutExtension,
} from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { MAX_NEEDLES } from '../docs/claims.js'
import { currentDocsOf, docsOf, isArchived } from '../docs/kinds.js'
import { vanishedPaths } from '../moves.js'
import { configsOf, siteOf, sitesOf } from '../sites/detect.js'
import { frontMatterOf } from '../sites/front-matter.js'
import { unmodelledDialect } from '../sites/generators/unmodelled.js'
import { routesOf, routeTableOf } from '../sites/pages.js'
import { keyOf } from '../sites/route.js'
import type { Site } from '../sites/site.js'
import { decode } from './address.js'
import { anchorsOf, type SlugStyle } from './anchors.js'
import { type Outline, outlineOf } from './outline.js'

/** The files that a generator reads without its config naming them. */
const SITE_SETTINGS = /(?:^|\/)(?:\.vitepress\/|config\/_default\/|\w*versions\.json$|netlify\.toml$|vercel\.json$)/
const ESCAPES = ['%', '\\', '&amp;']
/** How a file marks a section for a page to include. */
const SECTION_MARK = /(?:ANCHOR: *|\[start:|#region +)[\w-]+/g

interface Edited {
  before: string
  after: string
}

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
  const sectioned = edited.filter((file) => losesSection(change, file)).map(({ after }) => nameOf(after))
  return [
    ...docsWith(head, [...vanishedPaths(change).flatMap((path) => namesOf(base, path)), ...anchors, ...sectioned]),
    ...docsLinkingToLines(context, shortened),
    ...docsOfChangedSites(change),
  ]
}

function losesSection({ base, head }: Change, { before, after }: Edited): boolean {
  const kept = new Set(head.peek(after)?.match(SECTION_MARK))
  return (
    base
      .peek(before)
      ?.match(SECTION_MARK)
      ?.some((mark) => !kept.has(mark)) ?? false
  )
}

function lostAnchors({ base, head }: Change, { before, after }: Edited): string[] {
  const lost = (old?: Outline, now?: Outline, styles?: SlugStyle[]): string[] => {
    if (!old || !now) return []
    const kept = new Set(anchorsOf(now, styles))
    return anchorsOf(old, styles).filter((anchor) => anchor !== '' && !kept.has(anchor))
  }
  const [old, now] = [base.facts(outlineOf, before), head.facts(outlineOf, after)]
  const onGitHub = lost(old, now).flatMap((anchor) => [`#${anchor}`, `#user-content-${anchor}`])
  const dialect = siteOf(head, after)?.dialect
  // Any site may include it.
  if (!dialect) return [...onGitHub, ...lost(old, now, unmodelledDialect.slugs).map((anchor) => `#${anchor}`)]

  const [oldPage, page] = [base.facts(dialect.facts, before), head.facts(dialect.facts, after)]
  const onSite = lost(oldPage, page, dialect.slugs).flatMap((anchor) => [
    `#${anchor}`,
    ...(dialect.normalise ? [`?id=${anchor}`] : []),
  ])
  const [oldFrame, frame] = [
    [frontMatterOf(base, before), oldPage?.links.filter(({ role }) => role === 'text').map(({ url }) => url)],
    [frontMatterOf(head, after), page?.links.filter(({ role }) => role === 'text').map(({ url }) => url)],
  ].map((each) => JSON.stringify(each))
  return [...onGitHub, ...onSite, ...(oldFrame === frame ? [] : namesOf(base, before))]
}

/** What an address of a path must contain. */
function namesOf(base: Snapshot, path: string): string[] {
  const name = nameOf(path)
  const site = isMarkdown(path) || /\.(?:astro|html|[jt]sx?)$/.test(path) ? siteOf(base, path) : undefined
  if (!site) return [name]
  const stem = /^(?:_?index|readme)\./i.test(name) ? nameOf(folderOf(path)) : withoutExtension(name)
  return [
    name,
    ...(isMarkdown(path) ? [stem] : []),
    ...routesOf(site, path).map((route) => nameOf(keyOf(route))),
  ].filter((part) => part !== '')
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

/** Whether a change touches a site's config or a file that it names. Nothing is parsed to tell. */
export function touchesSiteConfig({ base, head, files, removedPaths }: Change): boolean {
  const paths = files.map(({ path }) => path).filter((path) => /\.(?:[cm]?[jt]s|json|ya?ml|toml|html)$/.test(path))
  if (paths.length === 0) return false
  return [...configsOf(head), ...(removedPaths.length > 0 ? configsOf(base) : [])].some(({ config }) =>
    paths.some(
      (path) =>
        path === config.path ||
        (isWithin(config.home, path) &&
          (SITE_SETTINGS.test(path) || config.source.includes(`/${withoutExtension(nameOf(path))}`))),
    ),
  )
}

function docsOfChangedSites(change: Change): string[] {
  const { base, head } = change
  if (!touchesSiteConfig(change)) return []
  const describe = (site: Site): string => JSON.stringify({ ...site, dialect: site.dialect.name })
  const changed = sitesOf(base).filter((old) => {
    const now = sitesOf(head).find((site) => describe(site) === describe(old))
    return !now || [...routeTableOf(base)(old).keys()].some((key) => !routeTableOf(head)(now).has(key))
  })
  const folders = changed.flatMap(({ pages }) => pages.map(({ folder }) => folder))
  return docsOf(head).filter((doc) => folders.some((folder) => isWithin(folder, doc)))
}

/** Text without the escapes that an address may have. */
function plain(text: string): string {
  return decode(text).replaceAll('\\', '').replaceAll('&amp;', '&')
}
