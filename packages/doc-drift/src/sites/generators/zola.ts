import { childOf, folderOf, joinPath, nameOf, withoutExtension } from '@jidoka/core'
import { entriesOf, stringsOf } from '@jidoka/syntax/settings'
import { defineDialect } from '../../links/dialect.js'
import { maskTags } from '../../links/masks.js'
import { settingOf } from '../config.js'
import { frontMatterOf } from '../front-matter.js'
import { allBelow, baseOf, route } from '../route.js'
import type { Generator } from '../site.js'

const DATE_PREFIX = /^\d{4}-\d\d-\d\d(?:T[\d:.+-]+Z?)?[-_]/

function slugify(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')
}

const dialect = defineDialect({
  name: 'zola',
  slugs: [{ slug: slugify, joint: '-' }],
  directives: [{ name: 'shortcode', role: 'component', pattern: /\{\{ *(?<path>\w+)\(/dg }],
  rewrite: (text) => maskTags(text, /\{\{[^{}]{1,500}\}\}|\{%[^{}]{1,500}%\}/g),
  // Zola spells other scripts in Latin letters, by a table that we lack.
  madeAnchors: (prose) => (/^#.*(?![\p{Script=Latin}])\p{L}/mu.test(prose) ? ['*'] : []),
})

export const zola: Generator = {
  config: /(?:^|\/)(?:config|zola)\.toml$/,
  recognises: (config) => config.has('content') && /^base_url *=/m.test(config.source),
  read(config) {
    const { snapshot } = config
    const settings = config.value()
    const content = config.at('content')
    const homes = [config.home, ...stringsOf(settingOf(settings, 'theme')).map((theme) => config.at(`themes/${theme}`))]
    const languages = entriesOf(config.get(settings, 'languages')).map(([code]) => code)
    const taxonomies = config.list(settings, 'taxonomies').flatMap((taxonomy) => stringsOf(settingOf(taxonomy, 'name')))
    const slug = (config.text(settings, 'slugify', 'paths') ?? 'on') === 'on' ? slugify : (name: string): string => name
    const routesOf = (file: string, name: string): string[] => {
      if (!file.endsWith('.md')) {
        const index = childOf(folderOf(file), 'index.md')
        const [page] = snapshot.kindOf(index) ? routesOf(index, childOf(folderOf(name), 'index.md')) : []
        return [page === undefined ? route(name) : route(page, nameOf(name))]
      }
      const matter = frontMatterOf(snapshot, file)
      const language = languages.find((code) => name.endsWith(`.${code}.md`))
      const stem = withoutExtension(language ? withoutExtension(name) : name)
      const page = stem.replace(/(?:^|\/)index$/, '')
      const last = nameOf(page) === '_index' ? '' : slug(matter.slug ?? nameOf(page).replace(DATE_PREFIX, ''))
      return [route(matter.path ?? route(language ?? '', folderOf(page), last), '/'), ...(matter.aliases ?? [])]
    }
    return {
      dialect,
      pages: [{ folder: content, route: '/' }],
      statics: homes.map((home) => childOf(home, 'static')),
      base: baseOf(config.text(settings, 'base_url')),
      readsFrontMatter: true,
      unknownRoutes: [
        '/',
        '*.css',
        '/processed_images/*',
        ...['', ...languages].flatMap((code) => taxonomies.flatMap((name) => allBelow(`${code}/${name}`))),
      ],
      hasOwnSlugs: settingOf(settings, 'slugify', 'anchors') !== undefined,
      routesOf,
      filesOf(_doc, path, directive) {
        if (directive)
          return homes.flatMap((home) =>
            ['html', 'md'].map((kind) => joinPath(home, `templates/shortcodes/${path}.${kind}`)),
          )
        return path.startsWith('@/') ? [joinPath(content, path.slice(2))] : []
      },
    }
  },
}
