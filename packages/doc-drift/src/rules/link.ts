import { type Change, type Context, count, defineRule, excerpt, extensionOf, nearest, type Problem } from '@jidoka/core'
import { isArchived, isDoc, isHistorical } from '../docs/kinds.js'
import { spanIn } from '../docs/place.js'
import { docsAffectedBy, touchesSiteConfig } from '../links/affected.js'
import { type Link, type Links, linksOf } from '../links/links.js'
import { outlineOf } from '../links/outline.js'
import { type BrokenLink, type Repair, repairOf } from '../links/repair.js'
import { addressOf, type Fault, faultOf, linksIn } from '../links/resolve.js'
import { siteOf } from '../sites/detect.js'
import { hostsOf, wholeOf } from '../sites/includes.js'

const GUIDE = '# Guide\n\n## Install\n\nRun the installer.\n'

export const link = defineRule({
  id: 'drift/link',
  level: 'error',
  summary: 'A link points at a file, a heading, a line or a definition that does not exist.',
  why: 'A reader who follows it finds nothing, and an agent guesses at what was there.',
  details: `Links, images, definitions and HTML \`href\` and \`src\` are resolved as GitHub does, with the exact letter case of
each path. A change is also blamed for the untouched documents that it breaks. Where it renames the target or retitles
the heading, \`--fix\` follows.

In a documentation site, a link may also use the generator's routes and anchors, and a file that a page includes must
exist. Docusaurus, MkDocs, VitePress, Astro, mdBook, Hugo, Zola, Jekyll and docsify are found by their configs. A link
that may depend on a plugin or on a setting that cannot be read is no error.

External addresses, GitHub's own pages such as \`../../issues\`, placeholders, paths that git ignores and the inside of
submodules are left alone. In a changelog or another historical document, only a newly written link is an error, and
the old links of an archive are not reported.`,
  example: {
    base: { 'README.md': 'See [how to install](docs/guide.md#install).\n', 'docs/guide.md': GUIDE },
    failing: { 'docs/guide.md': GUIDE.replace('Install', 'Set up') },
    passing: {
      'README.md': 'See [how to install](docs/guide.md#set-up).\n',
      'docs/guide.md': GUIDE.replace('Install', 'Set up'),
    },
  },

  selects: isDoc,
  facts: [linksOf, outlineOf],
  affected: docsAffectedBy,
  checkFile(doc, context) {
    const found = linksIn(context.snapshot, doc)
    if (!found) return []
    return [...found.links.flatMap((each) => checkLink(doc, each, context)), ...checkReferences(doc, found, context)]
  },
})

function checkLink(doc: string, link: Link, context: Context): Problem[] {
  const { snapshot, change } = context
  const { url, role, start, end } = link
  const fault = faultOf(snapshot, doc, link)
  if (!fault) return []
  const isNew = change !== undefined && !formerLinks(change, doc)?.links.some((old) => old.url === url)
  // A link has the benefit of the doubt, unless the change takes away what it led to.
  if (fault.doubt && (!change || isNew || faultOf(change.base, change.pathBefore(doc) ?? doc, link))) return []
  if (!isNew && isArchived(doc)) return []

  const address = addressOf(snapshot, doc, url)
  const broken = { doc, url, address, fault, use: role && link }
  const repair = repairOf(broken, snapshot, change)
  const isOfAnotherTime = !isNew && isHistorical(doc, context)
  // A record may name what is gone.
  if (isOfAnotherTime && change && !repair?.isCertain) return []
  const isRouteOfUnknownSite =
    fault.kind === 'missing' && url.startsWith('/') && !extensionOf(address.path) && !repair && !siteOf(snapshot, doc)
  const canEdit = repair?.isCertain && snapshot.text(doc)?.slice(start, end) === url
  return [
    {
      file: doc,
      at: spanIn(snapshot, doc, { start, end }),
      ...identityOf(broken),
      message: `The ${isInclude(link) ? 'include of' : 'link to'} ${excerpt(url)} is broken: ${causeOf(broken)}.`,
      fix: fixOf(broken, repair),
      doubtful: mayBeReplaced(fault, change) || isRouteOfUnknownSite || isOfAnotherTime,
      ...(canEdit && { edits: [{ start, end, text: repair.url }] }),
    },
  ]
}

function isInclude(link?: Link): boolean {
  return link?.role === 'text' || link?.role === 'code'
}

/** A redirect may serve a lost route, but a plugin makes a lost file only if the change tells it to. */
function mayBeReplaced({ doubt }: Fault, change?: Change): boolean {
  return doubt === 'served' || (doubt === 'generated' && change !== undefined && touchesSiteConfig(change))
}

/** A missing target is known by its name alone, which stays when the doc moves and its links are adjusted. */
function identityOf({ address, fault }: BrokenLink): Pick<Problem, 'key' | 'target'> {
  if (fault.kind !== 'missing' && fault.kind !== 'outside') return { key: `#${address.fragment}`, target: fault.target }
  const names = address.path.split('/').filter((name) => !/^\.*$/.test(name))
  return { key: names.slice(/^(?:readme|index)\./i.test(names.at(-1) ?? '') ? -2 : -1).join('/') }
}

function causeOf({ doc, fault }: BrokenLink): string {
  if (fault.kind === 'outside') return 'it leads out of the repository'
  const target = fault.target === doc ? 'this document' : excerpt(fault.target)
  if (fault.kind === 'missing') return `${target} does not exist`
  if (fault.kind === 'section') return `${target} marks no such section`
  return fault.kind === 'line'
    ? `${target} has only ${count(fault.lines, 'line')}`
    : `${target} has no such heading or anchor`
}

function fixOf({ fault, use }: BrokenLink, repair: Repair | undefined): string {
  if (isInclude(use)) {
    return repair
      ? `The file is at ${excerpt(repair.target, 200)}. Change the path to ${excerpt(repair.url, 200)}.`
      : 'Include the file or section that holds this now, or remove the include and what the text says of it.'
  }
  if (fault.kind === 'line') return 'Point it at the lines where that code is now, or at the whole file.'
  const otherwise = 'remove the link and what the text says of it'
  if (!repair)
    return `Point it at the ${fault.kind === 'anchor' ? 'section' : 'file'} that holds this now, or ${otherwise}.`
  const url = excerpt(repair.url, 200)
  if (fault.kind === 'anchor') {
    return repair.isCertain
      ? `The heading was retitled. Change the link to ${url}.`
      : `Change the link to ${url} if that is the section meant, or ${otherwise}.`
  }
  return repair.isCertain
    ? `The target is at ${excerpt(repair.target, 200)}. Change the link to ${url}.`
    : `The nearest path is ${excerpt(repair.target, 200)}. Change the link to ${url} if that is meant, or ${otherwise}.`
}

function checkReferences(doc: string, { references, labels }: Links, { snapshot, change }: Context): Problem[] {
  if (references.length === 0) return []
  const wereDefined = new Set(change && formerLinks(change, doc)?.labels)
  return references
    .filter(
      ({ label, ambiguous }) =>
        (wereDefined.has(label) || (!ambiguous && !siteOf(snapshot, doc)?.unknown?.labels)) && !mayBeIncluded(label),
    )
    .map(({ label, ...range }) => {
      const similar = nearest(label, labels)
      return {
        file: doc,
        at: spanIn(snapshot, doc, range),
        key: `[${label}]`,
        message: `The reference [${excerpt(label)}] has no definition, so it shows as text in brackets.`,
        fix: `Add a line "[${excerpt(label)}]: ADDRESS"${similar ? `, use the label [${excerpt(similar)}]` : ''} or remove the brackets.`,
      }
    })

  /** A page shares its definitions with all that it includes. */
  function mayBeIncluded(label: string): boolean {
    return [{ page: doc, site: siteOf(snapshot, doc) }, ...hostsOf(snapshot, doc)].some(({ page, site }) => {
      if (!site) return false
      const { docs, isOpen } = wholeOf(snapshot, site, page)
      const parts = docs.flatMap((part) => snapshot.facts(site.dialect.facts, part) ?? [])
      const isUnknown =
        isOpen || (page !== doc && site.unknown?.labels) || parts.some(({ siteIds }) => siteIds.includes('*'))
      return parts.some((part) => part.labels.includes(label)) || (isUnknown && !wereDefined.has(label))
    })
  }
}

function formerLinks(change: Change, doc: string): Links | undefined {
  const before = change.pathBefore(doc)
  return before === undefined ? undefined : linksIn(change.base, before)
}
