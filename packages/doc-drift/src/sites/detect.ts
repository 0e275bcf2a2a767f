import { folderOf, isTestData, isVendored, isWithin, memoize, nameOf, oncePer, type Snapshot } from '@jidoka/core'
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

/** The configs of a snapshot's sites. None has been parsed yet. */
export const configsOf = oncePer((snapshot: Snapshot): { generator: Generator; config: Config }[] =>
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

const modelsOf = oncePer((snapshot: Snapshot) =>
  configsOf(snapshot).map(({ generator, config }) => {
    const site = generator.read(config)
    site.unknownRoutes.push(...hostRedirects(config, site.statics))
    if (config.isPartlyUnknown) {
      site.unknownRoutes.push('*')
      site.unknown = { ...site.unknown, staticFiles: true }
    }
    return { site, isModelled: generator !== unmodelled }
  }),
)

export function sitesOf(snapshot: Snapshot): Site[] {
  return modelsOf(snapshot).map(({ site }) => site)
}

/** The innermost first. */
const mountsOf = oncePer((snapshot: Snapshot) =>
  modelsOf(snapshot)
    .flatMap((model) => model.site.pages.map(({ folder }) => ({ ...model, folder })))
    .sort((a, b) => b.folder.length - a.folder.length || Number(b.isModelled) - Number(a.isModelled)),
)

const looseSites = oncePer((snapshot: Snapshot) => memoize((home) => unmodelled.read(new Config(snapshot, '', home))))

/** The sites that publish a doc, the nearest first. MDX is always written for one, even if its config lies elsewhere. */
export function publishersOf(snapshot: Snapshot, doc: string): Site[] {
  const mounts = mountsOf(snapshot).filter(
    ({ folder, isModelled }) =>
      isWithin(folder, doc) &&
      !HIDDEN.test(doc.slice(folder.length)) &&
      (isModelled || folder !== '' || !REPOSITORY_DOC.test(nameOf(doc))),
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
