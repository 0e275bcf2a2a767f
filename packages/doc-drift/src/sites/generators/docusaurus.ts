import { childOf, folderOf, isWithin, joinPath, nameOf, relativePath, withoutExtension } from '@jidoka/core'
import { blank, isMarkdown, rewriteProse } from '@jidoka/syntax/markdown'
import { isCallable, stringsOf, Unknown } from '@jidoka/syntax/settings'
import { GITHUB } from '../../links/anchors.js'
import { captured, defineDialect } from '../../links/dialect.js'
import { baseIn, type Config, settingOf } from '../config.js'
import { frontMatterOf } from '../front-matter.js'
import { importedFiles, IMPORTS, withoutMdxComments } from '../imports.js'
import { filesIn } from '../pages.js'
import { mayAddAnchors, mayAddPages, type Plugin, pluginOf } from '../plugins.js'
import { allBelow, route } from '../route.js'
import type { Generator, Mount } from '../site.js'

const CONTENT_PLUGIN = /(?:^|[/-])content-(docs|blog|pages)\b/
const NUMBER_PREFIX = /^(?!\d+[-_.]\d)\d+ *[-_.]+ *(?=[^-_.\s])/
const DEFAULTS = { docs: ['docs', 'docs'], blog: ['blog', 'blog'], pages: ['src/pages', '/'] } as const
type Kind = keyof typeof DEFAULTS

interface Content extends Mount {
  kind: Kind
  locale: string
  /** The folders of the same content in every language. */
  siblings: string[]
  keepsNumbers: boolean
}

const syntax = { slugs: [GITHUB], directives: IMPORTS }
const commonMark = defineDialect({ ...syntax, name: 'docusaurus-md' })
const mdx = defineDialect({
  ...syntax,
  name: 'docusaurus',
  isMdx: true,
  uncomment(text) {
    const unwrapped = text.replace(/^(`{3,})mdx-code-block\n([^]*?)^\1$/gm, (all, fence: string, code: string) =>
      `${blank(`${fence}mdx-code-block`)}\n${code}`.padEnd(all.length),
    )
    return rewriteProse(withoutMdxComments(unwrapped), /<!--(?! *#[\w-]+ *-->)(?:(?!<!--)[^])*?-->/g)
  },
  // MDX would take `{#id}` for an expression.
  rewrite: (text) =>
    text.replace(/(?<=^#.{1,300})\{(#[^{}\n]+)\}[ \t]*$/gm, (all, id: string) => `[${id}]`.padEnd(all.length)),
  madeAnchors: (prose) => captured(prose, /<!-- *#([\w-]+) *-->/g),
})

export const docusaurus: Generator = {
  config: /(?:^|\/)docusaurus\.config\.[cm]?[jt]s$/,
  read(config) {
    const { snapshot } = config
    const settings = config.value()
    const plugins = pluginsOf(config)
    const contents = plugins.flatMap((plugin) => contentsOf(config, plugin))
    const others = plugins.filter(({ name }) => !CONTENT_PLUGIN.test(name) && !/client-redirects/.test(name))
    const slash = settingOf(settings, 'trailingSlash')
    const contentOf = (doc: string): Content | undefined => contents.findLast(({ folder }) => isWithin(folder, doc))
    const statics = config.texts(settings, 'staticDirectories') ?? ['static']
    return {
      dialect: /^(?:md|detect)$/.test(stringsOf(settingOf(settings, 'markdown', 'format')).join()) ? commonMark : mdx,
      pages: contents,
      statics: statics.map((folder) => config.at(folder)),
      base: baseIn(settings, 'baseUrl'),
      addsBase: true,
      readsFrontMatter: true,
      unknownRoutes: [
        '/search',
        ...contents.flatMap((content) => listingsOf(config, content)),
        ...plugins.flatMap((plugin) => redirectsOf(config, plugin, contents)),
        ...(others.some(({ name }) => mayAddPages(name)) || settingOf(settings, 'markdown', 'parseFrontMatter')
          ? ['*']
          : []),
      ],
      unknown: {
        files: others.some(({ name }) => /^$|typedoc|api|remote|docgen|graphql/.test(name)),
        anchors: plugins.some(({ options }) =>
          ['remarkPlugins', 'rehypePlugins', 'beforeDefaultRemarkPlugins'].some((key) =>
            mayAddAnchors(settingOf(options, key)),
          ),
        ),
      },

      routesOf(file, name, mount) {
        const { kind, keepsNumbers } = mount as Content
        if (/(?:^|\/)_/.test(name) || !(isMarkdown(file) || (kind === 'pages' && /\.[jt]sx?$/.test(file)))) return []
        const { slug, id, parse_number_prefixes } = frontMatterOf(snapshot, file)
        const plain = (part: string): string =>
          kind !== 'docs' || keepsNumbers || parse_number_prefixes === 'false' ? part : part.replace(NUMBER_PREFIX, '')
        const [folder, stem] = [folderOf(name), withoutExtension(nameOf(name))]
        if (kind === 'blog') return slug === undefined ? [] : [route(mount.route, slug)]
        const indexNames = kind === 'docs' ? ['index', 'readme', nameOf(folder).toLowerCase()] : ['index']
        const last = slug ?? (indexNames.includes(stem.toLowerCase()) ? '/' : (id ?? plain(stem)))
        const own = route(mount.route, slug?.startsWith('/') ? '' : folder.split('/').map(plain).join('/'), last)
        const [bare, slashed] = [route(own, ''), route(own, '/')]
        return [slash === true ? slashed : slash === false ? bare : own]
      },
      fallbacksOf(request, doc) {
        const locale = contentOf(doc)?.locale ?? ''
        const [, first = ''] = request.split('/')
        const isTranslated = stringsOf(settingOf(settings, 'i18n', 'locales')).includes(first)
        return isTranslated ? [request, route(request.slice(first.length + 1))] : [route(locale, request), request]
      },
      filesOf(doc, path, directive) {
        if (path.startsWith('@site/')) {
          const file = config.at(path.slice('@site/'.length))
          return directive ? importedFiles(snapshot, config.path, `./${relativePath(config.home, file)}`) : [file]
        }
        if (directive) return importedFiles(snapshot, doc, path)
        const content = contentOf(doc)
        if (!content || !/\.[a-z]\w*$/i.test(path)) return []
        const folder = relativePath(content.folder, folderOf(doc))
        const near = path.startsWith('/') ? [] : content.siblings.map((root) => joinPath(root, `${folder}/${path}`))
        const roots = isMarkdown(path) && !/^\.\.?\//.test(path) ? [...content.siblings, config.home] : []
        return [...near, ...roots.map((root) => joinPath(root, path))]
      },
    }
  },
}

/** The plugins, with those that the classic preset stands for. */
function pluginsOf(config: Config): Plugin[] {
  const settings = config.value()
  const presets = config.list(settings, 'presets').map(pluginOf)
  const listed = [...config.list(settings, 'plugins'), ...config.list(settings, 'themes')].map(pluginOf)
  // A config that names no content, or cannot be read, most likely has the usual one.
  if (presets.length === 0 && !listed.some(({ name }) => CONTENT_PLUGIN.test(name)))
    presets.push({ name: 'classic', options: settings instanceof Unknown ? settings : {} })
  const fromPresets = presets.flatMap(({ name, options }) => [
    ...(/classic/.test(name) ? [] : [{ name, options: {} }]),
    ...Object.keys(DEFAULTS)
      .map((kind) => ({ name: `content-${kind}`, options: settingOf(options, kind) }))
      .filter((plugin) => plugin.options !== false && (/classic/.test(name) || plugin.options !== undefined)),
  ])
  return [...fromPresets, ...listed]
}

/** The folders of a content plugin: one for each version and language. */
function contentsOf(config: Config, { name, options }: Plugin): Content[] {
  const kind = CONTENT_PLUGIN.exec(name)?.[1] as Kind | undefined
  if (kind === undefined) return []
  const [defaultFolder, defaultRoute] = DEFAULTS[kind]
  const id = config.text(options, 'id')?.replace(/^default$/, '')
  const prefix = config.text(options, 'routeBasePath') ?? defaultRoute
  const own = id ? `${id}_` : ''
  const isVersioned = kind === 'docs' && config.get(options, 'disableVersioning') !== true
  const released = isVersioned ? stringsOf(config.reader.data(config.at(`${own}versions.json`))) : []
  const last = config.text(options, 'lastVersion') ?? released[0] ?? 'current'
  const parser = config.get(options, 'numberPrefixParser')
  config.isPartlyUnknown ||= isCallable(parser)
  const locales = config.snapshot.children(config.at('i18n'))

  return ['current', ...released].flatMap((version) => {
    const isCurrent = version === 'current'
    const path =
      config.text(options, 'versions', version, 'path') ?? (version === last ? '' : isCurrent ? 'next' : version)
    const folder = isCurrent
      ? config.folder(config.get(options, 'path'), defaultFolder)
      : config.at(`${own}versioned_docs/version-${version}`)
    const subfolder = kind !== 'docs' ? '' : isCurrent ? version : `version-${version}`
    const translated = (locale: string): string =>
      config.at(`i18n/${locale}/docusaurus-plugin-content-${kind}${id ? `-${id}` : ''}/${subfolder}`)
    return ['', ...locales].map((locale) => ({
      kind,
      locale,
      folder: locale ? translated(locale) : folder,
      route: route(locale, prefix, path),
      siblings: locale ? [translated(locale), folder] : [folder],
      keepsNumbers: parser === false,
    }))
  })
}

/** The pages that list others: a blog's, and those of tags and categories. */
function listingsOf({ snapshot, home }: Config, { kind, folder, route: prefix }: Content): string[] {
  if (kind === 'blog') return prefix === '/' && snapshot.kindOf(folder) ? ['*'] : prefix === '/' ? [] : allBelow(prefix)
  if (kind === 'pages') return []
  const sidebars = [
    ...snapshot.children(home).map((name) => childOf(home, name)),
    ...filesIn(snapshot, childOf(home, 'versioned_sidebars')),
    ...filesIn(snapshot, folder),
  ].filter((file) => /sidebars?[^/]*\.(?:[cm]?[jt]s|json)$|\/_category_\.\w+$/i.test(file))
  snapshot.preload(sidebars)
  const slugs = sidebars.flatMap((file) => captured(snapshot.peek(file) ?? '', /\bslug["']?: *["']?([^\s"',]+)/g))
  return [...allBelow(route(prefix, 'tags')), route(prefix, 'category/*'), ...slugs.map((slug) => route(prefix, slug))]
}

function redirectsOf(config: Config, { name, options }: Plugin, contents: readonly Content[]): string[] {
  if (!name.includes('client-redirects')) return []
  const listed = config.list(options, 'redirects').flatMap((redirect) => config.texts(redirect, 'from') ?? [])
  // A function gives existing pages further addresses, which as a rule end in the same name.
  const pages = config.get(options, 'createRedirects')
    ? contents.flatMap(({ folder }) => filesIn(config.snapshot, folder))
    : []
  return [...listed, ...pages.map((page) => `*/${withoutExtension(nameOf(page))}`)]
}
