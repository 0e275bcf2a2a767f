import { folderOf, joinPath, relativePath, withoutExtension } from '@jidoka/core'
import { isMarkdown, rewriteProse } from '@jidoka/syntax/markdown'
import {
  entriesOf,
  isTable,
  listOf,
  mergeChain,
  SPREAD,
  stringsOf,
  tableOf,
  textOf,
  Unknown,
} from '@jidoka/syntax/settings'
import { GITHUB, type SlugStyle } from '../../links/anchors.js'
import { captured, defineDialect, type Directive } from '../../links/dialect.js'
import { maskTags } from '../../links/masks.js'
import { type Config, settingOf } from '../config.js'
import { mayAddPages } from '../plugins.js'
import { allBelow, baseOf, route } from '../route.js'
import type { Generator } from '../site.js'

/** The plugins that are modelled here, or that only arrange the navigation. */
const KNOWN =
  /^(?:material\/)?(?:mkdocstrings|autorefs|redirects|i18n|blog|tags|meta|macros|include-markdown|awesome-(?:pages|nav)|literate-nav|section-index|mike|typeset|info|exclude|markdownextradata)$/
const ONLY_ADDS_PAGES = /^(?:gen-files|api-autonav|mkdocs-jupyter|monorepo|multirepo|coverage)$/
/** The first line of an admonition, a tab or a definition, whose body is indented like that of a list item. */
const BLOCK_OPENER = /^([ \t]*)(?:(?:!!!|\?\?\?\+?|===[!+]{0,2}) +(?=\S)|: {3}(?=\S))/gm
const SECTION = String.raw`(?::(?<part>[a-z][\w-]*)|:[-\d:,]*)?`

export const PYTHON_MARKDOWN: SlugStyle = {
  slug: (heading) =>
    heading
      .normalize('NFKD')
      .replace(/[^\w\s-]/g, '')
      .trim()
      .toLowerCase()
      .replace(/[-\s]+/g, '-'),
  joint: '_',
  numbersEmpty: true,
}

const text = (name: string, mark: string, pattern: string): Directive => ({
  name,
  role: 'text',
  mark,
  pattern: new RegExp(pattern, 'dgm'),
  worksInCode: true,
})

const dialect = defineDialect({
  name: 'mkdocs',
  slugs: [PYTHON_MARKDOWN, GITHUB],
  directives: [
    text('snippet', '8<-', String.raw`^[ \t>]*-+8<-+[ \t]+["'](?<path>[^"'\n]+?)${SECTION}["'][ \t]*$`),
    text(
      'snippet',
      '8<-',
      String.raw`^(?<=-8<-+\n(?:[ \t]*[;\w./].*\n){0,20})[ \t]*(?<path>[\w./-]+\.\w+)${SECTION}$(?=(?:\n.+){0,20}\n[ \t]*-+8<-+$)`,
    ),
    text('include', 'include', String.raw`\{%-?\s*include(?:-markdown)?\s+["'](?<path>[^"'\n]+)["']`),
    text('markdown-include', '{!', String.raw`\{!>?\s*(?<path>[^\s!]+)[^!\n]{0,80}!\}`),
  ],
  uncomment: (source) => rewriteProse(source, /\{# [^]{0,5000}? #\}/g),
  rewrite(source) {
    const listed = source.replace(BLOCK_OPENER, (all, indent: string) => `${indent}-   `.padEnd(all.length, 'x'))
    // With this attribute, HTML holds Markdown. The ids of such tags are among the made anchors.
    const unwrapped = rewriteProse(listed, /<(?:div|figure|details|section)\b[^<>\n]* markdown\b[^<>\n]*>/g)
    return maskTags(unwrapped, /\{\{[^{}\n]{1,200}\}\}/g)
  },
  madeAnchors: (prose) => [
    '__*',
    ...captured(prose, /^[ \t]*\/{3,} [^|\n]*\|[^#\n]*#([\w-]+)/gm),
    ...captured(prose, /<\w+ [^<>\n]{0,300}?\bid="([^"\n]+)"/g),
    ...captured(prose, /^#{1,6}([^\s#].*)/gm).map(PYTHON_MARKDOWN.slug),
    ...captured(prose, /^[ \t]*===[!+]* +"(.+)"/gm).flatMap((tab) => [GITHUB.slug(tab), `*-${GITHUB.slug(tab)}`]),
    // mkdocstrings names each anchor by its object's path. Other extensions share the syntax.
    ...captured(prose, /^[ \t]*(?:#+ +)?::: ?(\S+)[ \t]*$/gm).map((name) =>
      /^[\w.]+$/.test(name) && !/^ +handler: (?!python)/m.test(prose) ? `${name.split('.')[0]}*` : '*',
    ),
    ...(/^[ \t]*(?:\{\{.*\(|\{%-? *for )|^#.*\bmaterial\/tags/m.test(prose) ? ['*'] : []),
  ],
})

/** Zensical builds the same sites, from the same settings in TOML. */
export const mkdocs: Generator = {
  config: /(?:^|\/)(?:mkdocs\.ya?ml|zensical\.toml)$/,
  read(config) {
    const own = settingOf(config.value(), 'project') ?? config.value()
    const chain = config.reader.chain(config.path, own, 'INHERIT')
    const isRead = isTable(own) && chain.installed.length === 0 && !config.reader.failed
    const settings = isRead ? mergeChain(chain) : { ...mergeChain(chain), [SPREAD]: [new Unknown('config')] }
    const docs = config.folder(config.get(settings, 'docs_dir'), 'docs')
    const [plugins, extensions] = [named(config, settings, 'plugins'), named(config, settings, 'markdown_extensions')]
    const hooks = config.list(settings, 'hooks').map((hook) => config.snapshot.peek(config.at(String(hook))))
    const hasHook = (event: RegExp): boolean => hooks.some((hook) => hook === undefined || event.test(hook))
    const others = [...plugins.keys()].filter((name) => !KNOWN.test(name) && mayAddPages(name))
    const makesFiles = !isRead || others.length > 0 || hasHook(/on_(?:files|pre_build|post_build)/)
    const editsPages = !isRead || others.some((name) => !ONLY_ADDS_PAGES.test(name)) || hasHook(/on_page_/)
    const snippets = extensions.get('pymdownx.snippets')
    // A base path counts from where MkDocs is run, unless `!relative` ties it to a folder or, if empty, to the page.
    const snippetFiles = (doc: string, path: string): (string | undefined)[] =>
      listOf(tableOf(snippets).base_path ?? '.').flatMap((setting) => {
        const [, variable, rest = ''] = /^(\$\w+)?(.*)/.exec(textOf(setting) ?? '') ?? []
        const folders = variable === '$docs_dir' ? [docs] : variable || rest ? [config.home, ''] : [folderOf(doc)]
        return folders.map((folder) => joinPath(folder, `${rest}/${path}`))
      })
    const languages = settingOf(plugins.get('i18n'), 'languages')
    const locales = Array.isArray(languages)
      ? languages.flatMap((each) => stringsOf(settingOf(each, 'locale')))
      : entriesOf(languages).map(([locale]) => locale)
    const hasFolders = settingOf(settings, 'use_directory_urls') !== false
    const routeOf = (name: string): string => {
      const page = withoutExtension(name).replace(/(^|\/)README$/, '$1index')
      return route(hasFolders ? `${page.replace(/(?:^|\/)index$/, '')}/` : `${page}.html`)
    }
    const blog = plugins.has('blog') ? (config.text(plugins.get('blog'), 'blog_dir') ?? 'blog') : undefined
    const redirected = entriesOf(settingOf(plugins.get('redirects'), 'redirect_maps')).map(([from]) => routeOf(from))

    return {
      dialect,
      pages: [{ folder: docs, route: '/' }],
      statics: [docs, ...stringsOf(settingOf(settings, 'theme', 'custom_dir')).map((folder) => config.at(folder))],
      base: baseOf(stringsOf(settingOf(settings, 'site_url'))[0]),
      unknownRoutes: [
        ...redirected,
        ...(blog === undefined ? [] : allBelow(blog)),
        ...(makesFiles || plugins.has('mike') ? ['*'] : []),
      ],
      unknown: {
        files: makesFiles,
        anchors: editsPages,
        labels: editsPages || plugins.has('mkdocstrings') || plugins.has('autorefs') || plugins.has('macros'),
      },
      hasOwnSlugs:
        settingOf(extensions.get('toc'), 'slugify') !== undefined ||
        settingOf(extensions.get('toc'), 'separator') !== undefined,
      appended: stringsOf(settingOf(snippets, 'auto_append'))
        .flatMap((path) => snippetFiles(config.path, path))
        .filter((file) => file !== undefined),

      routesOf: (file, name) => (isMarkdown(file) && name !== `${blog}/index.md` ? [routeOf(name)] : []),
      fallbacksOf(request) {
        const [, first = ''] = request.split('/')
        const rest = locales.includes(first) ? request.slice(first.length + 1) : request
        return [request, ...locales.flatMap((locale) => [rest, route(locale, rest), `${route(rest, '')}.${locale}`])]
      },
      filesOf(doc, path, directive) {
        const near = joinPath(folderOf(doc), path)
        if (directive === 'snippet') return extensions.has('pymdownx.snippets') ? snippetFiles(doc, path) : []
        if (directive === 'include') {
          const root = config.at(config.text(plugins.get('macros'), 'include_dir') ?? '.')
          return plugins.has('include-markdown') || plugins.has('macros')
            ? [near, joinPath(docs, path), joinPath(root, path)]
            : []
        }
        if (directive) {
          const extension = [...extensions].find(([name]) => /(?:markdown|mdx)_include/.test(name))
          return extension
            ? [config.at(`${config.text(extension[1], 'base_path') ?? '.'}/${path}`), joinPath(docs, path), near]
            : []
        }
        if (locales.length === 0 || near === undefined || path.startsWith('/')) return []
        // A translation falls back on the files of another language, told apart by a folder or by a suffix.
        const name = relativePath(docs, near).replace(/^[^/]+\//, (first) =>
          locales.includes(first.slice(0, -1)) ? '' : first,
        )
        const suffixed = locales.map((locale) => near.replace(/\.\w+$/, (extension) => `.${locale}${extension}`))
        return [near, ...suffixed, ...['.', ...locales].map((locale) => joinPath(docs, `${locale}/${name}`))]
      },
    }
  },
}

/** The options of each plugin or extension, which a config gives as a list or as a table. */
function named(config: Config, settings: unknown, key: string): Map<string, unknown> {
  const entries = config
    .list(settings, key)
    .flatMap((entry) => entriesOf(typeof entry === 'string' ? { [entry]: {} } : entry))
  // TOML splits a name at its dots.
  return new Map(
    entries.flatMap(([name, options]) =>
      name === 'pymdownx'
        ? entriesOf(options).map(([part, own]): [string, unknown] => [`${name}.${part}`, own])
        : [[name, options]],
    ),
  )
}
