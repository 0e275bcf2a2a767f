import {
  folderOf,
  isTestData,
  isVendored,
  isWithin,
  memoize,
  nameOf,
  oncePer,
  pathsBelow,
  type Snapshot,
} from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { Config } from './config.js'
import { astro } from './generators/astro.js'
import { docsify } from './generators/docsify.js'
import { docusaurus } from './generators/docusaurus.js'
import { hugo } from './generators/hugo.js'
import { jekyll } from './generators/jekyll.js'
import { mdbook } from './generators/mdbook.js'
import { mkdocs } from './generators/mkdocs.js'
import { unmodelled } from './generators/unmodelled.js'
import { vitepress } from './generators/vitepress.js'
import { zola } from './generators/zola.js'
import { hostRedirects } from './hosting.js'
import type { Generator, Site } from './site.js'

const GENERATORS = [docusaurus, mkdocs, vitepress, astro, mdbook, hugo, zola, jekyll, docsify, unmodelled]
const ANY_CONFIG = new RegExp(GENERATORS.map(({ config }) => config.source).join('|'))
const HIDDEN = /(?:^|\/)\.(?!vitepress\/)[^/]+\//
const REPOSITORY_DOC = /^(?:readme|contributing|agents|claude|changelog|security)\b/i

/** A setting that may put pages outside the site's home, or a parent config that may. */
const OUTER_FOLDER =
  /(?:path|(?<!(?:public|out|cache|static|assets|site|build)[-_]?)dir|src|source)["']? *[:=].{0,80}\.\.[/'"\n]|^INHERIT:/im

interface Found {
  generator: Generator
  config: Config
}

/** The configs of a snapshot's sites. None has been parsed yet. */
export const configsOf = oncePer((snapshot: Snapshot): Found[] =>
  snapshot.files
    .filter((path) => ANY_CONFIG.test(path) && !isTestData(path) && !isVendored(path))
    .flatMap((path) => {
      const candidates = GENERATORS.filter(({ config }) => config.test(path)).map((generator) => ({
        generator,
        config: new Config(snapshot, path, path.replace(generator.config, '')),
      }))
      return candidates.find(({ generator, config }) => generator.recognises?.(config) ?? true) ?? []
    }),
)

const siteFrom = oncePer(({ generator, config }: Found): Site => {
  const site = generator.read(config)
  site.unknownRoutes.push(...hostRedirects(config, site.statics))
  if (config.isPartlyUnknown) {
    site.unknownRoutes.push('*')
    site.unknown = { ...site.unknown, staticFiles: true }
  }
  return site
})

export function sitesOf(snapshot: Snapshot): Site[] {
  return configsOf(snapshot).map(siteFrom)
}

const reachesOutside = oncePer((config: Config) => OUTER_FOLDER.test(config.source))

/** False spares parsing the configs: no site can hold the doc, and no page or config of one has its name. */
export function mayBeInSite(snapshot: Snapshot, doc: string): boolean {
  return configsOf(snapshot).some(({ config }) => {
    if (isWithin(config.home, doc) || reachesOutside(config)) return true
    const pages = pathsBelow(config.home, snapshot.files).filter(isMarkdown)
    return snapshot.mentioning([nameOf(doc)], [config.path, ...pages]).length > 0
  })
}

/** The folders of pages that hold a doc, the innermost first. A config that cannot concern it is not parsed. */
function mountsOf(snapshot: Snapshot, doc: string): { site: Site; folder: string; isModelled: boolean }[] {
  return configsOf(snapshot)
    .filter(({ config }) => isWithin(config.home, doc) || reachesOutside(config))
    .flatMap((found) => {
      const [site, isModelled] = [siteFrom(found), found.generator !== unmodelled]
      return site.pages
        .filter(({ folder }) => isWithin(folder, doc))
        .map(({ folder }) => ({ site, folder, isModelled }))
    })
    .sort((a, b) => b.folder.length - a.folder.length || Number(b.isModelled) - Number(a.isModelled))
}

const looseSites = oncePer((snapshot: Snapshot) => memoize((home) => unmodelled.read(new Config(snapshot, '', home))))

/** The sites that publish a doc, the nearest first. MDX is always written for one, even if its config lies elsewhere. */
export function publishersOf(snapshot: Snapshot, doc: string): Site[] {
  const mounts = mountsOf(snapshot, doc).filter(
    ({ folder, isModelled }) =>
      !HIDDEN.test(doc.slice(folder.length)) && (isModelled || folder !== '' || !REPOSITORY_DOC.test(nameOf(doc))),
  )
  if (mounts.length === 0) return doc.endsWith('.mdx') ? [looseSites(snapshot)(folderOf(doc))] : []
  const [nearest] = mounts
  const sites = mounts.filter(
    ({ folder, isModelled }) => folder === nearest?.folder && isModelled === nearest.isModelled,
  )
  return [...new Set(sites.map(({ site }) => site))]
}

export function siteOf(snapshot: Snapshot, doc: string): Site | undefined {
  return publishersOf(snapshot, doc)[0]
}
