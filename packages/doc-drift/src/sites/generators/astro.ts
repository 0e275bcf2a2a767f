import { joinPath, nameOf, relativePath, withoutExtension } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { entriesOf, listOf, SPREAD, Unknown } from '@jidoka/syntax/settings'
import { GITHUB } from '../../links/anchors.js'
import { defineDialect } from '../../links/dialect.js'
import { settingOf } from '../config.js'
import { frontMatterOf } from '../front-matter.js'
import { importedFiles, IMPORTS, withoutMdxComments } from '../imports.js'
import { filesIn } from '../pages.js'
import { mayAddAnchors, mayAddPages, pluginOf } from '../plugins.js'
import { allBelow, patternOf, route } from '../route.js'
import type { Generator } from '../site.js'

const STARLIGHT = /^@astrojs\/starlight$/

const dialect = defineDialect({
  name: 'astro',
  slugs: [GITHUB, { slug: (heading) => GITHUB.slug(heading).replace(/-$/, ''), joint: '-' }],
  directives: IMPORTS,
  uncomment: withoutMdxComments,
  madeAnchors: () => ['_top', 'starlight__*'],
})

export const astro: Generator = {
  config: /(?:^|\/)astro\.config\.[cm]?[jt]s$/,
  read(config) {
    const { snapshot } = config
    const settings = config.value()
    const source = config.folder(config.get(settings, 'srcDir'), 'src')
    const [content = '', docs = '', pages = ''] = ['content', 'content/docs', 'pages'].map((name) =>
      joinPath(source, name),
    )
    const integrations = config.list(settings, 'integrations').flat().map(pluginOf)
    const starlight = integrations.find(({ name }) => STARLIGHT.test(name))
    const plugins = [
      ...integrations.filter((each) => each !== starlight),
      ...config.list(starlight?.options, 'plugins').map(pluginOf),
    ]
    const blogs = plugins.filter(({ name }) => name === 'starlight-blog')
    const others = plugins.filter((plugin) => !blogs.includes(plugin) && mayAddPages(plugin.name))
    const dynamic = filesIn(snapshot, pages)
      .map((file) => relativePath(pages, file))
      .filter((name) => name.includes('['))
    const hasDocs = config.source.includes('starlight') || dynamic.length === 0
    const collections = [...snapshot.children(source).map((name) => `${source}/${name}`), `${content}/config.ts`]
      .filter((file) => /content[./]config\.\w+$/.test(file))
      .map((file) => snapshot.peek(file))
    const locales = entriesOf(config.get(starlight?.options, 'locales')).map(([locale]) => locale)
    const defaultLocale = config.text(starlight?.options, 'defaultLocale')?.replace(/^root$/, '') ?? ''
    const redirects = config.get(settings, 'redirects')
    const isBare = settingOf(settings, 'trailingSlash') === 'never' || settingOf(settings, 'build', 'format') === 'file'
    const markdown = settingOf(settings, 'markdown')
    const processor = settingOf(markdown, 'processor')
    const pipelines = [
      markdown,
      ...(processor instanceof Unknown ? listOf(processor.args) : []),
      ...integrations.filter(({ name }) => name.endsWith('/mdx')).map(({ options }) => options),
    ]
    const isOpen =
      others.length > 0 ||
      settingOf(redirects, SPREAD) !== undefined ||
      settingOf(settings, 'i18n', 'fallback') !== undefined ||
      /generateId|glob\(/.test(starlight ? collections.join() : '')
    return {
      dialect,
      pages: [pages, content, ...(hasDocs ? [docs] : [])].map((folder) => ({ folder, route: '/' })).reverse(),
      statics: [config.folder(config.get(settings, 'publicDir'), 'public')],
      base: config.text(settings, 'base') ?? '/',
      readsFrontMatter: true,
      unknownRoutes: [
        ...[...dynamic, ...entriesOf(redirects).map(([from]) => from)].map(patternOf),
        ...blogs.flatMap(({ options }) => allBelow(config.text(options, 'prefix') ?? 'blog')),
        ...(isOpen ? ['*'] : []),
      ],
      unknown: {
        anchors: pipelines.some((each) =>
          ['remarkPlugins', 'rehypePlugins', 'mdastPlugins', 'hastPlugins'].some((key) =>
            mayAddAnchors(settingOf(each, key)),
          ),
        ),
      },

      routesOf(file, name, { folder }) {
        const isPage = folder === docs ? isMarkdown(file) || file.endsWith('.mdoc') : folder === pages
        if (!isPage || nameOf(name).startsWith('_')) return []
        const stem = withoutExtension(name)
        const path =
          folder === pages
            ? stem
            : (frontMatterOf(snapshot, file).slug ??
              stem
                .split('/')
                .map((part) => GITHUB.slug(part))
                .join('/'))
        return [route(path.replace(/(?:^|\/)index$/, ''), isBare ? '' : '/')]
      },
      fallbacksOf(request) {
        const [, first = ''] = request.split('/')
        return locales.includes(first) ? [request, route(defaultLocale, request.slice(first.length + 1))] : [request]
      },
      filesOf(doc, path, directive) {
        if (path.startsWith('/src/')) return [config.at(path)]
        return directive || /^[^./].*\.\w+$/.test(path) ? importedFiles(snapshot, doc, path) : []
      },
    }
  },
}
