import { childOf, folderOf, isWithin, joinPath, nameOf, relativePath, withoutExtension } from '@jidoka/core'
import { blank, isMarkdown, rewriteProse } from '@jidoka/syntax/markdown'
import { stringsOf } from '@jidoka/syntax/settings'
import { GITHUB, type SlugStyle } from '../../links/anchors.js'
import { defineDialect } from '../../links/dialect.js'
import { maskTags } from '../../links/masks.js'
import { settingOf } from '../config.js'
import { frontMatterOf } from '../front-matter.js'
import { filesIn } from '../pages.js'
import { mayAddPages } from '../plugins.js'
import { route } from '../route.js'
import type { Generator } from '../site.js'

const KNOWN =
  /redirect-from|relative-links|remote-theme|include-cache|readme-index|default-layout|optional-front|titles-from|github-metadata|mentions|avatar|gist|jemoji|coffeescript|paginate$/
const POST = /(?:^|\/)_posts\/(?:.*\/)?\d{4}-\d\d?-\d\d?-(.*)\.\w+$/

const KRAMDOWN: SlugStyle = {
  slug: (heading) =>
    heading
      .replace(/^[^a-z]+/i, '')
      .replace(/[^a-z\d -]/gi, '')
      .replaceAll(' ', '-')
      .toLowerCase() || 'section',
  joint: '-',
}

const dialect = defineDialect({
  name: 'jekyll',
  slugs: [GITHUB, KRAMDOWN],
  directives: [
    { name: 'route', role: 'route', pattern: /\{\{ *site\.baseurl *\}\}(?<path>\/[^\s"')]*)/dg },
    {
      name: 'route',
      role: 'route',
      pattern: /\{\{ *["'](?<path>\/[^"'\s]*)["'] *\| *(?:relative|absolute)_url *\}\}(?:#(?<part>[^\s"')]+))?/dg,
    },
    {
      name: 'link',
      role: 'link',
      pattern: /\{%-? *link +["']?(?<path>[^\s"'%]+)["']? *-?%\}(?:#(?<part>[^\s)"]+))?/dg,
    },
    { name: 'post', role: 'link', pattern: /\{%-? *post_url +(?<path>[^\s%]+) *-?%\}(?:#(?<part>[^\s)"]+))?/dg },
    { name: 'relative', role: 'text', mark: 'include', pattern: /\{%-? *include_relative +(?<path>[^\s%]+)/dg },
    { name: 'include', role: 'text', mark: 'include', pattern: /\{%-? *include(?:_cached)? +(?<path>[^\s%]+\.md)\b/dg },
    { name: 'include', role: 'component', pattern: /\{%-? *include(?:_cached)? +(?<path>[^\s%]+(?<!\.md))\s/dg },
  ],
  uncomment: (text) =>
    rewriteProse(
      text,
      /\{%-? *(comment|highlight)\b[^]{0,20000}?\{%-? *end\1 *-?%\}|\{::comment\}[^]{0,5000}?\{:\/\w*\}/g,
    ).replace(/\{%-? *raw *-?%\}[^]{0,50000}?\{%-? *endraw *-?%\}/g, (raw) =>
      raw.replace(/\{[%{].{0,500}?[%}]\}/g, blank),
    ),
  rewrite(text) {
    // An attribute list on a line of its own ends its block, so that a definition may follow.
    return maskTags(text, /\{\{[^{}]{1,500}\}\}|\{%[^]{1,500}?%\}/g).replace(/^[ \t]*\{:.*\}[ \t]*$/gm, blank)
  },
  madeAnchors: (prose) => [
    'markdown-toc*',
    ...[...prose.matchAll(/\{:[^{}\n]{0,100}?(?:#|\bid=["'])([\w:.-]+)/g)].map(([, id = '']) => id),
    ...(/\{%-? *for |\bid=["']\{\{/.test(prose) ? ['*'] : []),
  ],
})

export const jekyll: Generator = {
  config: /(?:^|\/)_config\.ya?ml$/,
  // Jupyter Book and Hexo have a config of the same name.
  recognises: (config) =>
    !config.has('_toc.yml') && !config.has('source/_posts') && !/^(?:source_dir|execute|sphinx):/m.test(config.source),
  read(config) {
    const { snapshot } = config
    const settings = config.value()
    const source = config.folder(config.get(settings, 'source'), '.')
    const collections = joinPath(source, config.text(settings, 'collections_dir') ?? '.') ?? source
    const style = config.text(settings, 'permalink') ?? ''
    const hasTheme = ['theme', 'remote_theme'].some((key) => settingOf(settings, key))
    const plugins = stringsOf([...config.list(settings, 'plugins'), ...config.list(settings, 'gems')])
    const isExtended = config.has('_plugins') || plugins.some((name) => !KNOWN.test(name) && mayAddPages(name))
    const posts = filesIn(snapshot, source).filter((file) => POST.test(file))
    snapshot.preload(posts)
    const defaultPermalink = (name: string, type: string): string | undefined =>
      config
        .list(settings, 'defaults')
        .filter(
          (each) =>
            isWithin(config.text(each, 'scope', 'path') ?? '', name) &&
            (config.text(each, 'scope', 'type') ?? type) === type,
        )
        .flatMap((each) => config.text(each, 'values', 'permalink') ?? [])
        .at(-1)
    return {
      dialect,
      pages: [{ folder: source, route: '/' }],
      statics: [source],
      // GitHub Pages sets it to the repository's name.
      base: config.text(settings, 'baseurl') || undefined,
      readsFrontMatter: true,
      unknownRoutes: [
        '/',
        '*.css',
        // The route of a post may hold its date and its categories, but ends in its name.
        ...posts.map((post) => `*/${frontMatterOf(snapshot, post).slug ?? POST.exec(post)?.[1] ?? ''}`),
        ...(hasTheme ? ['/assets/js/*', '/assets/css/*'] : []),
        ...(isExtended ? ['*'] : []),
      ],
      unknown: { staticFiles: isExtended },

      routesOf(file, name) {
        if (!isMarkdown(file) && !file.endsWith('.html')) return []
        const { permalink, slug, aliases = [] } = frontMatterOf(snapshot, file)
        const [, collection, inner] = /^_([^/]+)\/(.*)/.exec(relativePath(collections, file)) ?? []
        if (collection && !permalink && settingOf(settings, 'collections', collection) === undefined)
          return ['', ...aliases]
        const path = withoutExtension(inner ?? name)
        const ending = style === 'pretty' || style.endsWith('/') ? '/' : '.html'
        const template =
          permalink ??
          defaultPermalink(name, collection ?? 'pages') ??
          config.text(settings, 'collections', collection ?? '', 'permalink')
        const values: Record<string, string> = {
          collection: collection ?? '',
          path: collection || !template ? path : folderOf(path),
          name: nameOf(path),
          basename: nameOf(path),
          title: slug ?? nameOf(path),
          slug: slug ?? nameOf(path),
          output_ext: '.html',
        }
        const own = route(
          (template ?? `/:collection/:path${ending}`).replace(/:([a-z_]+)/g, (_, key: string) => values[key] ?? ''),
        )
        return [own.replace(/\/(?:index|README)(?:\/|\.html)$/, '/'), own, ...aliases]
      },
      filesOf(doc, path, directive) {
        if (directive === 'relative') return [joinPath(folderOf(doc), path)]
        if (directive === 'post')
          return [
            childOf(source, `_posts/${path}.md`),
            ...posts.filter((post) => withoutExtension(nameOf(post)) === nameOf(path)),
          ]
        if (directive === 'link') return [joinPath(source, path), joinPath(collections, path)]
        if (!directive) return []
        const file = joinPath(source, `${config.text(settings, 'includes_dir') ?? '_includes'}/${path}`) ?? ''
        return hasTheme && !snapshot.kindOf(file) ? [] : [file]
      },
    }
  },
}
