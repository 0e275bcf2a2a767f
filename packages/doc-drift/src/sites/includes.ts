import { groupBy, isWithin, oncePer, type Snapshot } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { parseAddress } from '../links/address.js'
import type { Link } from '../links/links.js'
import { configsOf, mayBeInSite, siteOf, sitesOf } from './detect.js'
import { filesIn } from './pages.js'
import type { Site } from './site.js'

/** A place from which the links of a doc count: a page, and its site if it has one. */
export interface Viewpoint {
  page: string
  site?: Site
}

/** A page with all that it takes in. */
export interface Whole {
  docs: string[]
  /** It also shows the output of code or of a file that we cannot find. */
  isOpen: boolean
}

/** A component or template writes an id, a heading, another component or another page's text. */
const MAKES_ANCHORS = /\bid=|<h[1-6]|<[A-Z]|Heading|readFile|\.Content\b|RenderShortcodes|markdownify/

/** The files that a directive may name, and the one that is there. */
export function fileOf(snapshot: Snapshot, site: Site, doc: string, link: Link): { places: string[]; file?: string } {
  const places =
    site.filesOf?.(doc, parseAddress(link.url).path, link.directive).filter((place) => place !== undefined) ?? []
  return { places, file: places.find((place) => snapshot.kindOf(place) === 'file') }
}

export function wholeOf(snapshot: Snapshot, site: Site, page: string): Whole {
  const docs = new Set([page, ...(site.appended ?? [])])
  let isOpen = false
  for (const doc of docs) {
    for (const link of snapshot.facts(site.dialect.facts, doc)?.links ?? []) {
      if (link.role !== 'text' && link.role !== 'component') continue
      const file = fileOf(snapshot, site, doc, link).file ?? fileOf(snapshot, site, page, link).file
      if (file !== undefined && isMarkdown(file)) docs.add(file)
      else isOpen ||= file === undefined || link.role === 'text' || MAKES_ANCHORS.test(snapshot.peek(file) ?? '')
    }
  }
  return { docs: [...docs], isOpen }
}

const inclusionsOf = oncePer((snapshot: Snapshot) => {
  const inclusions = sitesOf(snapshot).flatMap((site) => {
    const marks = site.dialect.directives.flatMap(({ role, mark }) => (role === 'text' && mark) || [])
    const pages =
      marks.length === 0 ? [] : site.pages.flatMap(({ folder }) => filesIn(snapshot, folder)).filter(isMarkdown)
    const hosts = snapshot.mentioning(marks, pages)
    snapshot.factsOfAll(site.dialect.facts, hosts)
    return [...hosts, ...(site.appended?.length ? pages.slice(0, 1) : [])].flatMap((page) =>
      wholeOf(snapshot, site, page)
        .docs.slice(1)
        .map((doc) => ({ doc, page, site })),
    )
  })
  return groupBy(inclusions, ({ doc }) => doc)
})

/** The other pages that show a doc: those that include it, and the symlinks to it in a site. */
export function hostsOf(snapshot: Snapshot, doc: string): Viewpoint[] {
  if (configsOf(snapshot).length === 0) return []
  const linked = snapshot.symlinks.flatMap((link) => {
    const real = snapshot.realPath(link)
    if (!real || !isWithin(real, doc)) return []
    const page = link + doc.slice(real.length)
    const site = siteOf(snapshot, page)
    return site ? { page, site } : []
  })
  return [...((mayBeInSite(snapshot, doc) && inclusionsOf(snapshot).get(doc)) || []), ...linked]
}
