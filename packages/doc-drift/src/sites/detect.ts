import { childOf, folderOf, isWithin, joinPath, nameOf, oncePer, type Snapshot } from '@jidoka/core'

export type Generator = 'vitepress' | 'docusaurus' | 'mkdocs' | 'other'

/** A folder of docs that a generator turns into a site. */
export interface Site {
  generator: Generator
  /** The folder that the config belongs to. */
  home: string
  /** The folder of the pages. */
  pages: string
  /** The folders whose files are served from the site's root. */
  assets: string[]
  /** The path in front of every address, and that in front of the pages'. Without outer slashes. */
  base: string
  prefix: string
  /** The config makes or moves pages in ways that we do not follow. */
  isDynamic: boolean
  /** A reference may be defined outside its page. */
  hasSharedLabels?: boolean
}

const CONFIGS: [RegExp, (home: string, config: string) => Site[]][] = [
  [/(?:^|\/)\.vitepress\/config(?:\/index)?\.[cm]?[jt]s$/, vitepress],
  [/(?:^|\/)docusaurus\.config\.[cm]?[jt]s$/, docusaurus],
  [/(?:^|\/)mkdocs\.ya?ml$/, mkdocs],
  [
    /(?:^|\/)(?:book\.toml|conf\.py|_config\.yml|hugo\.(?:toml|ya?ml)|(?:mint|docfx|docs|sidebars?)\.json|_sidebar\.md|_quarto\.yml|\.vuepress\/config\.[jt]s|\.?(?:astro|eleventy|rspress|next|nuxt|svelte)\.config\.[cm]?[jt]s|gatsby-config\.[jt]s)$/,
    other,
  ],
]
const ANY_CONFIG = new RegExp(CONFIGS.map(([pattern]) => pattern.source).join('|'))
const REPOSITORY_DOC = /^(?:readme|contributing|agents|claude|changelog|security)\b/i

export function isSiteConfig(path: string): boolean {
  return ANY_CONFIG.test(path)
}

/** The innermost first. */
export const sitesOf = oncePer((snapshot: Snapshot): Site[] =>
  snapshot.files
    .filter(isSiteConfig)
    .flatMap((path) =>
      CONFIGS.flatMap(([pattern, read]) =>
        pattern.test(path) ? read(path.replace(pattern, ''), snapshot.peek(path) ?? '') : [],
      ),
    )
    .sort(
      (a, b) => b.pages.length - a.pages.length || Number(a.generator === 'other') - Number(b.generator === 'other'),
    ),
)

/** The site that publishes a doc. MDX is always written for one, even if its config lies elsewhere. */
export function siteOf(snapshot: Snapshot, doc: string): Site | undefined {
  const site = sitesOf(snapshot).find(
    ({ generator, pages }) =>
      isWithin(pages, doc) && !(generator === 'other' && pages === '' && REPOSITORY_DOC.test(nameOf(doc))),
  )
  return site ?? (doc.endsWith('.mdx') ? other(folderOf(doc))[0] : undefined)
}

function vitepress(home: string, config: string): Site[] {
  const pages = joinPath(home, setting(config, 'srcDir') ?? '') ?? home
  const base = trimSlashes(setting(config, 'base') ?? '')
  const isDynamic = /\brewrites\b/.test(config)
  return [{ generator: 'vitepress', home, pages, assets: [childOf(pages, 'public')], base, prefix: '', isDynamic }]
}

function docusaurus(home: string, config: string): Site[] {
  // The options of the docs, up to their first nested object.
  const docs = /\bdocs: *\{[^{}]*/.exec(config)?.[0] ?? ''
  const site: Site = {
    generator: 'docusaurus',
    home,
    pages: joinPath(home, setting(docs, 'path') ?? 'docs') ?? home,
    assets: [childOf(home, 'static')],
    base: trimSlashes(setting(config, 'baseUrl') ?? ''),
    prefix: trimSlashes(setting(docs, 'routeBasePath') ?? 'docs'),
    isDynamic: /content-docs|client-redirects|typedoc|openapi|\bversions: /.test(config),
  }
  return [site, ...other(home).map((rest) => ({ ...rest, assets: site.assets }))]
}

function mkdocs(home: string, config: string): Site[] {
  const pages = joinPath(home, /^docs_dir: *["']?([^\s"'#]+)/m.exec(config)?.[1] ?? 'docs') ?? home
  const base = trimSlashes(/^site_url: *["']?https?:\/\/[^/\s]+([^\s"']*)/m.exec(config)?.[1] ?? '')
  const isDynamic = /gen-files|\bi18n\b|monorepo|multirepo|redirects|^hooks:|^INHERIT:/m.test(config)
  const hasSharedLabels = /mkdocstrings|autorefs|auto_append/.test(config)
  return [{ generator: 'mkdocs', home, pages, assets: [pages], base, prefix: '', isDynamic, hasSharedLabels }]
}

function other(home: string): Site[] {
  const assets = ['', 'public', 'static'].map((name) => joinPath(home, name) ?? home)
  return [{ generator: 'other', home, pages: home, assets, base: '', prefix: '', isDynamic: true }]
}

/** A config is code, which a check may not run, so only a plain string can be read from it. */
function setting(config: string, key: string): string | undefined {
  return new RegExp(String.raw`\b${key}["']?: *["']([^"'\n]*)["']`).exec(config)?.[1]
}

function trimSlashes(path: string): string {
  return path.split('/').filter(Boolean).join('/')
}
