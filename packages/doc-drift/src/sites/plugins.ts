import { isTable, listOf, Unknown } from '@jidoka/syntax/settings'

/** Words in the names of plugins that add no page, file or anchor: those for looks, search, statistics and bundling. */
const HARMLESS =
  /analytics|gtag|tag-manager|umami|plausible|matomo|posthog|sentry|sitemap|search|pagefind|lunr|seo|social|feed|rss|robots|llms|pwa|minif|compress|optimi[sz]e|privacy|offline|image|zoom|lightbox|icon|emoji|sass|tailwind|unocss|theme-classic|mermaid|math|katex|codeblock|expressive-code|highlight|git-|link-?check|validat|spell|astrojs\/(?:mdx|react|preact|vue|svelte|solid|partytown|markdoc)/i
const MAKES_ANCHORS = /slug|anchor|heading|\bids?\b|attr|include|import|embed|directive/i
const LIKE_GITHUB = /rehype-slug$|autolink-headings/

export interface Plugin {
  /** '' for unnamed code of the repository's own. */
  name: string
  options: unknown
}

/** An entry of a script's list of plugins: a name, a call or an import, alone or paired with its options. */
export function pluginOf(entry: unknown): Plugin {
  const [plugin, options] = listOf(entry)
  if (plugin instanceof Unknown) return { name: plugin.name, options: options ?? plugin.args?.[0] }
  if (isTable(plugin) && typeof plugin.name === 'string') return { name: plugin.name, options }
  return { name: typeof plugin === 'string' && !plugin.startsWith('.') ? plugin : '', options }
}

export function mayAddPages(name: string): boolean {
  return !HARMLESS.test(name)
}

/** Whether a list of remark or rehype plugins may give a page anchors that its text does not show. */
export function mayAddAnchors(plugins: unknown): boolean {
  if (plugins instanceof Unknown) return true
  return listOf(plugins)
    .filter(Boolean)
    .map(pluginOf)
    .some(({ name }) => name === '' || (MAKES_ANCHORS.test(name) && !LIKE_GITHUB.test(name)))
}
