import {
  childOf,
  extensionOf,
  isWithin,
  joinPath,
  oncePer,
  pathsBelow,
  relativePath,
  type Snapshot,
} from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { frontMatterFacts } from './front-matter.js'
import { below, follow, keyOf, matches, route } from './route.js'
import type { Site } from './site.js'

const IMAGE = /\.(?:png|jpe?g|gif|svg|webp|avif)$/i
/** Every generator, or one of its usual plugins, writes these. */
const BY_PRODUCT = /\/(?:(?:sitemap[\w-]*|feed|rss|atom|index)\.xml|(?:robots|llms[\w-]*)\.txt|404(?:\.html)?)$/

/** The files below a folder, with those that symlinks put there. */
export function filesIn(snapshot: Snapshot, folder: string): string[] {
  const below = (path: string, real: string): string[] =>
    pathsBelow(real, snapshot.files).map((file) => childOf(path, relativePath(real, file)))
  const linked = snapshot.symlinks
    .filter((link) => link !== folder && isWithin(folder, link))
    .flatMap((link) => (snapshot.kindOf(link) === 'folder' ? below(link, snapshot.realPath(link) ?? link) : link))
  return [...below(folder, snapshot.realPath(folder) ?? folder), ...linked]
}

export function routesOf(site: Site, file: string): string[] {
  return site.pages
    .filter(({ folder }) => isWithin(folder, file))
    .sort((a, b) => b.folder.length - a.folder.length)
    .slice(0, 1)
    .flatMap((mount) => site.routesOf(file, relativePath(mount.folder, file), mount))
}

/** By the key of each route, the files that are served there. */
export const routeTableOf = oncePer((snapshot: Snapshot) =>
  oncePer((site: Site): ReadonlyMap<string, string[]> => {
    const files = [...new Set(site.pages.flatMap(({ folder }) => filesIn(snapshot, folder)))]
    if (site.readsFrontMatter) snapshot.factsOfAll(frontMatterFacts, files.filter(isMarkdown))
    const table = new Map<string, string[]>()
    for (const file of files)
      for (const key of routesOf(site, file).filter(Boolean).map(keyOf))
        table.set(key, [...(table.get(key) ?? []), file])
    return table
  }),
)

/** The files that a site serves for a path that is written in `doc`. */
export function pagesAt(snapshot: Snapshot, site: Site, doc: string, path: string): string[] {
  const isFile = (file?: string): file is string => file !== undefined && snapshot.kindOf(file) === 'file'
  const named = site.filesOf?.(doc, path).filter(isFile) ?? []
  if (named.length > 0) return named
  const routes = requestsFor(site, doc, path)
  const pages = routes.flatMap((each) => routeTableOf(snapshot)(site).get(keyOf(each)) ?? [])
  // A page's source is not published, though some generators look it up from the root.
  if (pages.length > 0 || (isMarkdown(path) && !path.startsWith('/'))) return pages
  return staticPlaces(site, routes)
    .flatMap((place) => [place, `${place}.html`, childOf(place, 'index.html')])
    .filter(isFile)
}

/** Where the file for a path would be, the likeliest place first. */
export function placesOf(site: Site, doc: string, path: string): string[] {
  const routes = requestsFor(site, doc, path)
  const pages = site.pages.flatMap(({ folder, route: prefix }) =>
    routes.flatMap((each) => below(prefix, each) ?? []).flatMap((rest) => joinPath(folder, keyOf(rest)) ?? []),
  )
  const named = site.filesOf?.(doc, path).filter((file) => file !== undefined) ?? []
  const statics = staticPlaces(site, routes)
  return namesFile(path) ? [...named, ...statics, ...pages] : [...pages, ...statics, ...named]
}

/** Why a site may have something at a path where we find nothing. */
export function doubtOf(site: Site, doc: string, path: string): 'served' | 'generated' | undefined {
  const isRooted = path.startsWith('/')
  if (isRooted && !site.addsBase && below(site.base ?? '/', path) === undefined) return 'served'
  const routes = requestsFor(site, doc, path)
  const patterns = site.unknownRoutes.filter(
    (pattern) => pattern !== '*' || !namesFile(path) || (isRooted && isMarkdown(path)),
  )
  if (isRooted || !namesFile(path) || site.dropsExtension) {
    if (routes.some((each) => BY_PRODUCT.test(each) || patterns.some((pattern) => matches(pattern, each))))
      return 'served'
  }
  if (namesFile(path)) return site.unknown?.files || (isRooted && site.unknown?.staticFiles) ? 'generated' : undefined
  // The page has no route of its own, or the link leaves the site.
  return routes.length === 0 ? 'served' : undefined
}

/** Whether a path is that of a file in the repository, rather than a route. */
export function namesFile(path: string): boolean {
  if (isMarkdown(path) || IMAGE.test(path)) return true
  return !path.startsWith('/') && !/^(?:|\.html|\.\d.*)$/.test(extensionOf(path))
}

/** The routes that a browser may ask for. */
function requestsFor(site: Site, doc: string, path: string): string[] {
  const address = site.dropsExtension ? path.replace(/\.md$/, '') : path
  const [own] = address.startsWith('/') ? [] : routesOf(site, doc)
  const requests = address.startsWith('/')
    ? [withoutBase(site, address), route(address)]
    : [own && follow(own, address)]
  return [...new Set(requests)].flatMap((each) => (each ? (site.fallbacksOf?.(each, doc) ?? each) : []))
}

/** An unknown base is most often one name, that of the repository. */
function withoutBase({ base }: Site, address: string): string | undefined {
  return base === undefined ? address.replace(/^\/[^/]+(?=\/.)/, '') : below(base, address)
}

function staticPlaces({ statics }: Site, routes: readonly string[]): string[] {
  return statics.flatMap((folder) => routes.flatMap((each) => joinPath(folder, each) ?? []))
}
