import { type Change, type Context, count, defineRule, excerpt, extensionOf, nearest, type Problem } from '@jidoka/core'
import { isArchived, isDoc, isHistorical } from '../docs/kinds.js'
import { spanIn } from '../docs/place.js'
import { parseAddress } from '../links/address.js'
import { docsAffectedBy } from '../links/affected.js'
import { type Link, type Links, linksOf } from '../links/links.js'
import { outlineOf } from '../links/outline.js'
import { type BrokenLink, type Repair, repairOf } from '../links/repair.js'
import { faultOf, lostTargetOf } from '../links/resolve.js'
import { siteOf } from '../sites/detect.js'

const GUIDE = '# Guide\n\n## Install\n\nRun the installer.\n'

export const link = defineRule({
  id: 'drift/link',
  level: 'error',
  summary: 'A link points at a file, a heading, a line or a definition that does not exist.',
  why: 'A reader who follows it finds nothing, and an agent guesses at what was there.',
  details: `Links, images, definitions and HTML \`href\` and \`src\` are resolved as GitHub does, with the exact letter case of
each path. A change is also blamed for the untouched documents that it breaks. Where it renames the target or retitles
the heading, \`--fix\` follows.

In a VitePress, Docusaurus or MkDocs site, found by its config, a link may also use explicit heading ids, routes without
an extension and the site's root. Routes of other generators are not judged.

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
    const found = context.snapshot.facts(linksOf, doc)
    if (!found) return []
    return [...found.links.flatMap((each) => checkLink(doc, each, context)), ...checkReferences(doc, found, context)]
  },
})

function checkLink(doc: string, { url, start, end }: Link, context: Context): Problem[] {
  const { snapshot, change } = context
  const address = parseAddress(url)
  const proven = faultOf(snapshot, doc, address)
  const fault = proven ?? (change && lostTargetOf(change, doc, address))
  if (!fault) return []
  const isNew = change !== undefined && !formerLinks(change, doc)?.links.some((old) => old.url === url)
  if (!isNew && isArchived(doc)) return []

  const broken = { doc, url, address, fault }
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
      message: `The link to ${excerpt(url)} is broken: ${causeOf(broken)}.`,
      fix: fixOf(broken, repair),
      doubtful: !proven || isRouteOfUnknownSite || isOfAnotherTime,
      ...(canEdit && { edits: [{ start, end, text: repair.url }] }),
    },
  ]
}

/** A missing target is known by its name alone, which stays when the doc moves and its links are adjusted. */
function identityOf({ address, fault }: BrokenLink): Pick<Problem, 'key' | 'target'> {
  if (fault.kind === 'anchor' || fault.kind === 'line') return { key: `#${address.fragment}`, target: fault.target }
  const names = address.path.split('/').filter((name) => !/^\.*$/.test(name))
  return { key: names.slice(/^(?:readme|index)\./i.test(names.at(-1) ?? '') ? -2 : -1).join('/') }
}

function causeOf({ doc, fault }: BrokenLink): string {
  if (fault.kind === 'outside') return 'it leads out of the repository'
  const target = fault.target === doc ? 'this document' : excerpt(fault.target)
  if (fault.kind === 'missing') return `${target} does not exist`
  return fault.kind === 'line'
    ? `${target} has only ${count(fault.lines, 'line')}`
    : `${target} has no such heading or anchor`
}

function fixOf({ fault }: BrokenLink, repair: Repair | undefined): string {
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
    .filter(({ label, ambiguous }) => wereDefined.has(label) || (!ambiguous && !mayBeDefinedElsewhere()))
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

  /** Some generators append shared definitions to each page, or resolve a label as a name in the code. */
  function mayBeDefinedElsewhere(): boolean {
    const site = siteOf(snapshot, doc)
    return site !== undefined && (site.hasSharedLabels || snapshot.facts(outlineOf, doc)?.includes === true)
  }
}

function formerLinks(change: Change, doc: string): Links | undefined {
  const before = change.pathBefore(doc)
  return before === undefined ? undefined : change.base.facts(linksOf, before)
}
