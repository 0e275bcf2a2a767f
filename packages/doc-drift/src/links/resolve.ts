import { childOf, countLines, extensionOf, folderOf, joinPath, type Snapshot } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { configsOf, publishersOf, siteOf } from '../sites/detect.js'
import { fileOf, hostsOf, type Viewpoint, wholeOf } from '../sites/includes.js'
import { doubtOf, namesFile, pagesAt, placesOf } from '../sites/pages.js'
import { route } from '../sites/route.js'
import type { Site } from '../sites/site.js'
import { type Address, parseAddress } from './address.js'
import { anchorsOf, hasOnGitHub, mayHave, resemblesHeading } from './anchors.js'
import { type Link, type Links, linksOf } from './links.js'
import { outlineOf } from './outline.js'

export type Fault = (
  | { kind: 'missing'; target: string }
  | { kind: 'outside' }
  | { kind: 'anchor'; target: string }
  | { kind: 'section'; target: string }
  | { kind: 'line'; target: string; lines: number }
) & {
  /** The target may exist all the same: the site may serve it in a way that we do not follow, or a plugin may make it. */
  doubt?: 'served' | 'generated'
}

const LINE_ANCHOR = /^L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?$/
/** The pages of a repository or its other branches, which a link reaches by climbing out of the tree. */
const FORGE_ROUTE =
  /(?:^|\/)\.\.\/(?:-|issues|pulls?|merge_requests|discussions|wikis?|releases|tags|actions|commits?|compare|branches|graphs|contributors|network|projects|milestones?|labels|security|settings|stargazers|watchers|forks?|pulse|archive|pkgs|deployments|generate|main|master)(?:\/|$)|\/(?:blob|tree|raw)\//
/** A template's addresses count from where it will be used: an issue, a pull request or a new project. */
const TEMPLATE =
  /(?:issue|pull_request|merge_request|discussion)_templates?[./]|(?:^|[/_.-])template\.\w+$|(?:^|\/)_?templates?\//i

/** The links of a doc, read in the dialect of its site. */
export function linksIn(snapshot: Snapshot, doc: string): Links | undefined {
  return snapshot.facts<Links>(siteOf(snapshot, doc)?.dialect.facts ?? linksOf, doc)
}

export function addressOf(snapshot: Snapshot, doc: string, url: string): Address {
  return parseAddress(siteOf(snapshot, doc)?.dialect.normalise?.(url) ?? url)
}

/** What is wrong with a link in `doc`. It is sound if GitHub, the doc's site or a page that includes it can follow it. */
export function faultOf(snapshot: Snapshot, doc: string, link: Link): Fault | undefined {
  const address = addressOf(snapshot, doc, link.url)
  const faultFrom = ({ page, site }: Viewpoint): Fault | undefined => {
    if (site && link.role && link.role !== 'route') return directiveFault(snapshot, site, page, link)
    const path = link.role ? route(site?.base ?? '', address.path) : address.path
    return linkFault(snapshot, { page, site }, { ...address, path })
  }
  const [site, ...others] = publishersOf(snapshot, doc)
  const own = faultFrom({ page: doc, site })
  if (!own) return undefined
  const hosts = hostsOf(snapshot, doc)
  const faults = [...others.map((other) => ({ page: doc, site: other })), ...hosts].map(faultFrom)
  if (faults.includes(undefined)) return undefined
  // A partial has no route of its own, so the pages that show it decide.
  return faults.find((fault) => fault?.doubt) ?? (own.doubt && hosts.length > 0 ? faults.at(-1) : own)
}

function linkFault(snapshot: Snapshot, { page: doc, site }: Viewpoint, address: Address): Fault | undefined {
  const { path, fragment } = address
  const target = targetOf(snapshot, doc, path, site)
  if (target !== undefined) {
    const fault = fragment === '' ? undefined : fragmentFault(snapshot, site, target, address)
    const others = fault && site && path !== '' ? pagesAt(snapshot, site, doc, path) : []
    if (!fault || others.some((other) => !fragmentFault(snapshot, site, other, address))) return undefined
    // GitHub shows a folder's README, where the site may show a page that it makes.
    const isFolder = site !== undefined && snapshot.kindOf(target) === 'folder'
    return isFolder ? { ...fault, doubt: doubtOf(site, doc, path) ?? fault.doubt } : fault
  }
  if (!site && TEMPLATE.test(doc)) return undefined
  const literal = literalTarget(doc, path)
  const onSite = site ? placesOf(site, doc, path) : []
  const isPlainFile = namesFile(path) && !/^[/@]/.test(path)
  const places = (isPlainFile ? [literal, ...onSite] : [...onSite, literal]).filter((place) => place !== undefined)
  const doubt = site && doubtOf(site, doc, path)
  if (literal === undefined && isForgePage(doc, path) && (!site || FORGE_ROUTE.test(path))) return undefined
  const [missing] = places
  if (missing === undefined) return { kind: 'outside', doubt }
  const forms =
    site && !namesFile(path)
      ? places.flatMap((place) => [place, `${place}.md`, `${place}.mdx`, `${place}/index.md`])
      : places
  return forms.some((place) => isUnseen(snapshot, place)) ? undefined : { kind: 'missing', target: missing, doubt }
}

function directiveFault(snapshot: Snapshot, site: Site, doc: string, link: Link): Fault | undefined {
  if (link.role === 'component') return undefined
  const address = parseAddress(link.url)
  const { places, file } = fileOf(snapshot, site, doc, link)
  if (file === undefined) {
    if (places.some((place) => isUnseen(snapshot, place))) return undefined
    return { kind: 'missing', target: places[0] ?? address.path, doubt: places.length === 0 ? 'served' : undefined }
  }
  if (address.fragment === '') return undefined
  if (link.role === 'link') return fragmentFault(snapshot, site, file, address)
  // A section is marked by a comment that holds its name, or is that of a heading.
  const isThere =
    (snapshot.peek(file)?.includes(address.fragment) ?? true) ||
    (isMarkdown(file) && !fragmentFault(snapshot, site, file, address))
  return isThere ? undefined : { kind: 'section', target: file }
}

/** What a build writes, and what lies in a submodule. */
function isUnseen(snapshot: Snapshot, place: string): boolean {
  return snapshot.isGitIgnored(place) || snapshot.kindOf(place) === 'submodule'
}

/** The file or folder that the path of a link in `doc` leads to. */
export function targetOf(
  snapshot: Snapshot,
  doc: string,
  path: string,
  site = siteOf(snapshot, doc),
): string | undefined {
  if (path === '') return doc
  const literal = literalTarget(doc, path)
  const kind = literal === undefined ? undefined : snapshot.kindOf(literal)
  if (kind === 'file' || kind === 'submodule') return literal
  const [page] = site ? pagesAt(snapshot, site, doc, path) : []
  // A symlink that leads out of the repository still has a page.
  return page ?? (kind === 'folder' || snapshot.entries.has(literal ?? '') ? literal : undefined)
}

export function literalTarget(doc: string, path: string): string | undefined {
  return joinPath(path.startsWith('/') ? '' : folderOf(doc), path)
}

/** Two steps above the tree is the repository's own page, and above that are its owner's other repositories. */
function isForgePage(doc: string, path: string): boolean {
  return FORGE_ROUTE.test(path) || (extensionOf(path) === '' && literalTarget(`branch/${doc}`, path) === undefined)
}

function fragmentFault(
  snapshot: Snapshot,
  from: Site | undefined,
  target: string,
  { path, fragment }: Address,
): Fault | undefined {
  const page = snapshot.kindOf(target) === 'folder' ? readmeOf(snapshot, target) : snapshot.realPath(target)
  if (page === undefined || snapshot.kindOf(page) !== 'file') return undefined

  const [, first, last = first] = LINE_ANCHOR.exec(fragment) ?? []
  if (first !== undefined) {
    const text = snapshot.peek(page)
    const lines = text === undefined ? Infinity : countLines(text)
    return Math.max(Number(first), Number(last)) > lines ? { kind: 'line', target: page, lines } : undefined
  }
  const outline = isMarkdown(page) ? snapshot.facts(outlineOf, page) : undefined
  // `#/page` is a route of a site that renders in the browser.
  if (!outline || /^[/!]/.test(fragment) || hasOnGitHub(outline, fragment)) return undefined
  const site = siteOf(snapshot, target) ?? from
  // A script may copy into a site what is written in its syntax.
  if (!site)
    return outline.siteIds.includes(fragment) && configsOf(snapshot).length > 0
      ? undefined
      : { kind: 'anchor', target: page }

  const { docs, isOpen } = wholeOf(snapshot, site, target)
  const parts = docs.flatMap((doc) => snapshot.facts(site.dialect.facts, doc) ?? [])
  const whole = {
    headings: parts.flatMap(({ headings }) => headings),
    ids: parts.flatMap(({ ids }) => ids),
    siteIds: parts.flatMap(({ siteIds }) => siteIds),
  }
  if (
    anchorsOf(whole, site.dialect.slugs).includes(fragment) ||
    (site.hasOwnSlugs && resemblesHeading(whole, fragment))
  )
    return undefined
  const mayBeThere = isOpen || mayHave(whole, fragment) || (site.hasGlobalAnchors && path === '')
  return {
    kind: 'anchor',
    target: page,
    doubt: mayBeThere ? 'served' : site.unknown?.anchors ? 'generated' : undefined,
  }
}

export function readmeOf(snapshot: Snapshot, folder: string): string | undefined {
  return [folder, ...(folder === '' ? ['.github', 'docs'] : [])]
    .flatMap((home) => snapshot.children(home).map((name) => childOf(home, name)))
    .find((path) => /(?:^|\/)readme\.\w+$/i.test(path) && isMarkdown(path))
}
