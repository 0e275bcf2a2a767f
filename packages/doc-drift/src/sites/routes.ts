import {
  childOf,
  extensionOf,
  folderOf,
  isWithin,
  joinPath,
  nameOf,
  oncePer,
  relativePath,
  type Snapshot,
} from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { outlineOf } from '../links/outline.js'
import type { Site } from './detect.js'

const PAGE_FORMS = ['.md', '.mdx', '/index.md', '/index.mdx', '/README.md', '/_index.md']
const LOCALE_FOLDER = /^[a-z]{2}(?:[-_][A-Za-z]{2,4})?\/(.*)/
const DOCUSAURUS_TRANSLATION = /\/docusaurus-plugin-content-docs\/current\/(.*)/
const DOCUSAURUS_MADE = /(?:^|\/)(?:category|tags|next|v?\d+\.[\dx.]+)(?:\/|$)/

/** The file that a site serves at an address written in `doc`. */
export function pageAt(snapshot: Snapshot, site: Site, doc: string, address: string): string | undefined {
  const places = placesOf(site, doc, address)
  const file = places
    .flatMap((place) => {
      const stem = place.replace(/(?:\/index)?\.html$/, '')
      return [place, ...PAGE_FORMS.map((form) => (stem + form).replace(/^\//, ''))]
    })
    .find((path) => snapshot.kindOf(path) === 'file')
  if (file !== undefined || site.generator !== 'docusaurus') return file
  const routes = docusaurusRoutes(snapshot)(site)
  return places.map((place) => routes.get(place)).find((page) => page !== undefined)
}

/** Whether the site may serve an address from something other than a file that we can find. */
export function mayServe(snapshot: Snapshot, site: Site, doc: string, address: string): boolean {
  if (isMarkdown(address) && !address.startsWith('/')) return false
  const isRoute = /^(?:|\.html|\.\d.*)$/.test(extensionOf(address))
  if (site.generator === 'other') return isRoute || address.startsWith('/')
  if (!isRoute) return false
  if (site.isDynamic) return true
  if (site.generator === 'vitepress') {
    const hasParameters = (place: string): boolean => snapshot.children(folderOf(place)).some((name) => name[0] === '[')
    return placesOf(site, doc, address).some(hasParameters)
  }
  if (site.generator === 'mkdocs') return false
  const route = withoutPrefix(site.base, address.slice(1))
  const isOwnPage = snapshot
    .children(childOf(site.home, 'src/pages'))
    .some((name) => route.startsWith(name.split('.')[0] ?? ''))
  const isElsewhere = !isWithin(site.prefix, route) || route === site.prefix || isWithin('blog', route) || isOwnPage
  return DOCUSAURUS_MADE.test(address) || (address.startsWith('/') && isElsewhere)
}

/** The paths that an address may stand for, but for an extension. */
export function placesOf(site: Site, doc: string, address: string): string[] {
  if (address.startsWith('/')) {
    const route = withoutPrefix(site.base, address.slice(1))
    const inPages = joinPath(site.pages, withoutPrefix(site.prefix, route))
    return [inPages, ...[...site.assets, site.home].map((folder) => joinPath(folder, route))].filter(isDefined)
  }
  if (address.startsWith('@site/')) return [joinPath(site.home, address.slice('@site/'.length))].filter(isDefined)
  // A translation falls back on the original's files.
  const folders = [folderOf(doc), ...originalFoldersOf(site, doc)]
  // MkDocs serves `a/b.md` at `a/b/`, and leaves an address that is not a doc's as it stands.
  if (site.generator !== 'vitepress' && !isMarkdown(address)) folders.push(doc.slice(0, -extensionOf(doc).length))
  if (site.generator === 'docusaurus' && !address.startsWith('.')) folders.push(site.pages, site.home)
  return folders.map((folder) => joinPath(folder, address)).filter(isDefined)
}

function originalFoldersOf({ generator, home, pages, isDynamic }: Site, doc: string): string[] {
  const inPages = LOCALE_FOLDER.exec(`${relativePath(pages, folderOf(doc))}/`)?.[1]
  if (generator === 'mkdocs' && isDynamic && inPages !== undefined) return [joinPath(pages, inPages)].filter(isDefined)
  const inDocs = DOCUSAURUS_TRANSLATION.exec(`${folderOf(doc)}/`)?.[1]
  return inDocs === undefined ? [] : [joinPath(home, `docs/${inDocs}`)].filter(isDefined)
}

/** Docusaurus drops numbers in front of names, and lets the front matter rename a page. */
const docusaurusRoutes = oncePer((snapshot: Snapshot) =>
  oncePer(({ pages }: Site) => {
    const docs = snapshot.files.filter((path) => isWithin(pages, path) && isMarkdown(path))
    const routes = new Map<string | undefined, string>()
    for (const [doc, { slug, id }] of snapshot.factsOfAll(outlineOf, docs)) {
      const page = relativePath(pages, doc.slice(0, -extensionOf(doc).length)).replace(
        /(^|\/)\d+ *[-_.] *(?=\D)/g,
        '$1',
      )
      const [folder, name] = [folderOf(page), nameOf(page)]
      const isIndex = /^(?:index|readme)$/i.test(name) || name === nameOf(folder)
      const route = slug?.startsWith('/') ? slug : `${folder}/${slug ?? (isIndex ? '' : (id ?? name))}`
      routes.set(joinPath(pages, route), doc)
    }
    return routes
  }),
)

function withoutPrefix(prefix: string, route: string): string {
  return prefix !== '' && isWithin(prefix, route) ? route.slice(prefix.length + 1) : route
}

function isDefined(path: string | undefined): path is string {
  return path !== undefined
}
