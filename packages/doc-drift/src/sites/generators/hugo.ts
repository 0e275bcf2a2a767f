import { childOf, folderOf, isWithin, joinPath, nameOf, once, withoutExtension } from '@jidoka/core'
import { blank, isMarkdown } from '@jidoka/syntax/markdown'
import { entriesOf, isTable, listOf, stringsOf, type Table } from '@jidoka/syntax/settings'
import { GITHUB } from '../../links/anchors.js'
import { defineDialect, termAnchors } from '../../links/dialect.js'
import { maskTags } from '../../links/masks.js'
import { type Config, settingOf } from '../config.js'
import { frontMatterOf } from '../front-matter.js'
import { filesIn } from '../pages.js'
import { allBelow, baseOf, follow, patternOf, route } from '../route.js'
import type { Generator, Mount } from '../site.js'

const PAGE_FORMS = ['', '.md', '/_index.md', '/index.md']

const dialect = defineDialect({
  name: 'hugo',
  slugs: [GITHUB],
  directives: [
    {
      name: 'ref',
      role: 'link',
      pattern:
        /\{\{[<%]\s*(?:rel)?ref\s+(?!\s)(?:path=)?["`]?(?<path>[^\s"`#=]*)(?:#(?<part>[^\s"`]+))?["`]?\s*[>%]\}\}/dg,
      worksInCode: true,
    },
    {
      // A shortcode without a body may write anything.
      name: 'shortcode',
      role: 'component',
      pattern:
        /\{\{[<%]\s*(?!(?:ref|relref|figure|param|youtube|vimeo|qr)\b)(?<path>\w[\w/-]*)\s(?![^]{0,20000}?\{\{[<%]\s*\/\k<path>\b)/dg,
    },
  ],
  uncomment: (text) => text.replace(/\{\{[<%] *(highlight|comment)\b[^]{0,20000}?\{\{[<%] *\/\1 *[>%]\}\}/g, blank),
  rewrite: (text) => maskTags(text, /\{\{[<%][^]{1,1000}?[>%]\}\}/g),
  // A layout of its own may show more than the page's text.
  madeAnchors: (prose) => [...termAnchors(prose), ...(/^layout *[:=]/m.test(prose) ? ['*'] : [])],
})

export const hugo: Generator = {
  config: /(?:^|\/)(?:config\/_default\/)?(?:hugo|config)\.(?:toml|ya?ml|json)$/,
  recognises: (config) =>
    config.snapshot.children(config.home).some((name) => /^(?:content|archetypes|layouts)\b/.test(name)) &&
    (/hugo\.\w+$|_default\//.test(config.path) || /^[ \t"']*baseurl\b/im.test(config.source)),
  read(config) {
    const { snapshot } = config
    const settings = settingsOf(config)
    const content = config.folder(config.get(settings, 'contentdir'), 'content')
    const main = config.text(settings, 'defaultcontentlanguage') ?? 'en'
    const languages = entriesOf(settings.languages).map(([code, own]) => ({
      code,
      folder: config.text(own, 'contentdir'),
    }))
    const mounts = listOf(settingOf(settings, 'module', 'mounts'))
    const mounted = (target: string): { folder: string; route: string }[] =>
      mounts.flatMap((mount) => {
        const [from, to = ''] = [config.text(mount, 'source'), config.text(mount, 'target')]
        return from && isWithin(target, to) ? { folder: config.at(from), route: route(to.slice(target.length)) } : []
      })
    const pages = [
      ...languages.flatMap(({ code, folder }) =>
        folder ? { folder: config.at(folder), route: route(code === main ? '' : code) } : [],
      ),
      ...mounted('content'),
      { folder: content, route: '/' },
    ]
    const themes = stringsOf(settings.theme).map((theme) => config.at(`themes/${theme}`))
    const hasModules =
      settingOf(settings, 'module', 'imports') !== undefined ||
      themes.some((theme) => snapshot.kindOf(theme) !== 'folder')
    const layouts = [config.home, ...themes].flatMap((home) => filesIn(snapshot, childOf(home, 'layouts')))
    const files = once(() => pages.flatMap(({ folder }) => filesIn(snapshot, folder)))
    const permalinks = entriesOf(settings.permalinks).flatMap(([key, value]) =>
      isTable(value) ? entriesOf(value) : [[key, value] as const],
    )
    const taxonomies =
      settings.taxonomies === undefined
        ? ['tags', 'categories']
        : entriesOf(settings.taxonomies).flatMap(([, name]) => stringsOf(name))
    const urlize = (path: string): string =>
      (settings.disablepathtolower ? path : path.toLowerCase()).replaceAll(' ', '-')
    const languageOf = (stem: string): string | undefined =>
      languages.find(({ code }) => stem.endsWith(`.${code}`))?.code
    const importsContent = /"target":"content/.test(JSON.stringify(settingOf(settings, 'module', 'imports') ?? []))
    const isOpen =
      importsContent ||
      Array.isArray(settings.permalinks) ||
      mounted('content').length > 1 ||
      files().some((file) => file.endsWith('.gotmpl'))
    const hasLinkHook = settings.canonifyurls === true || layouts.some((file) => file.includes('render-link'))

    const routesOf = (file: string, name: string, mount: Mount): string[] => {
      if (!isMarkdown(file) && !/\.(?:html|adoc|org|rst)$/.test(file)) {
        const index = childOf(folderOf(file), 'index.md')
        const [bundle] = snapshot.kindOf(index) ? routesOf(index, childOf(folderOf(name), 'index.md'), mount) : []
        return [route(bundle ?? route(mount.route, urlize(folderOf(name))), nameOf(name))]
      }
      const { slug, url, aliases = [] } = frontMatterOf(snapshot, file)
      const language = languageOf(withoutExtension(name))
      const stem = language ? withoutExtension(withoutExtension(name)) : withoutExtension(name)
      const path = stem.replace(/(?:^|\/)_?index$/, '')
      const prefix = route(mount.route, language === main ? '' : (language ?? ''))
      const named = urlize(slug === undefined || stem.endsWith('_index') ? path : childOf(folderOf(path), slug))
      const usual = route(prefix, named, settings.uglyurls === true ? '' : '/')
      const own = url === undefined ? usual : route(url, url.includes('.') ? '' : '/')
      const isTemplated = url === undefined && permalinks.some(([section]) => isWithin(section, name))
      const others = aliases.flatMap((alias) => (alias.startsWith('/') ? alias : (follow(route(own, ''), alias) ?? [])))
      return [...(isTemplated ? [''] : []), own, ...others]
    }
    return {
      dialect,
      pages,
      statics: [...stringsOf(settings.staticdir ?? 'static'), 'assets']
        .map((folder) => config.at(folder))
        .concat(
          themes.map((theme) => `${theme}/static`),
          mounted('static').map(({ folder }) => folder),
        ),
      base: baseOf(config.text(settings, 'baseurl')),
      addsBase: hasLinkHook,
      readsFrontMatter: true,
      unknownRoutes: [
        '/',
        ...pages.flatMap(({ folder, route: prefix }) =>
          snapshot
            .children(folder)
            .filter((name) => !name.includes('.'))
            .map((name) => route(prefix, urlize(name))),
        ),
        ...taxonomies.flatMap(allBelow),
        ...permalinks.map(([, template]) => patternOf(String(template))),
        ...(isOpen ? ['*'] : []),
      ],
      unknown: {
        staticFiles: hasModules || mounts.length > 0,
        anchors: layouts.some((file) => /render-heading/.test(file) && !snapshot.peek(file)?.includes('.Anchor')),
      },
      hasOwnSlugs: /autoHeadingIDType|autoIDType/i.test(config.source),

      routesOf,
      fallbacksOf(request, doc) {
        const [, first = ''] = request.split('/')
        const rest = languages.some(({ code }) => code === first) ? route(request.slice(first.length + 1)) : request
        const own = pages.find(({ folder }) => isWithin(folder, doc))?.route ?? ''
        return [request, route(own, languageOf(withoutExtension(doc)) ?? '', request), rest]
      },
      filesOf(doc, path, directive) {
        if (directive === 'shortcode')
          return layouts.filter((file) => withoutExtension(file).endsWith(`shortcodes/${path}`))
        // A render hook resolves a plain link as `ref` does.
        if (!directive && !isMarkdown(path) && !hasModules && !hasLinkHook) return []
        if (path === '') return [doc]
        const folders = [
          ...(path.startsWith('/') ? [] : [folderOf(doc), folderOf(folderOf(doc))]),
          ...pages.map(({ folder }) => folder),
        ]
        const stem = path.replace(/(?:\/_?index)?\.md$|\/$/, '')
        const places = folders.flatMap((folder) => [
          joinPath(folder, path),
          ...PAGE_FORMS.map((form) => joinPath(folder, stem + form)),
        ])
        if (!directive || places.some((place) => place && snapshot.kindOf(place) === 'file')) return places
        if (
          isOpen ||
          places.some(
            (place) =>
              place && snapshot.kindOf(place) === 'folder' && pages.some(({ folder }) => folder === folderOf(place)),
          )
        )
          return []
        // Hugo ignores the letter case and the language, and finds a page by the end of its path.
        const wanted = `/${stem.replace(/^[./]+/, '').toLowerCase()}`
        return [
          ...places,
          ...files().filter((file) =>
            file
              .toLowerCase()
              .replace(/(?:\/_?index)?(?:\.[a-z-]{2,5})?\.\w+$/, '')
              .endsWith(wanted),
          ),
        ]
      },
    }
  },
}

/** Hugo ignores the letter case of keys, and a file in `config/_default` holds the setting that it is named after. */
function settingsOf(config: Config): Table {
  const lowered = (value: unknown): unknown =>
    Array.isArray(value)
      ? value.map(lowered)
      : isTable(value)
        ? Object.fromEntries(entriesOf(value).map(([key, each]) => [key.toLowerCase(), lowered(each)]))
        : value
  const parts = filesIn(config.snapshot, config.at('config/_default'))
    .filter((file) => /\/(?:languages|module|permalinks|taxonomies)\.\w+$/.test(file))
    .map((file) => [withoutExtension(nameOf(file)), config.reader.data(file)] as const)
  config.isPartlyUnknown ||= !isTable(config.value())
  return lowered(Object.fromEntries([...entriesOf(config.value()), ...parts])) as Table
}
