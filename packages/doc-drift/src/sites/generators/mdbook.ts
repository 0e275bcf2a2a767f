import { folderOf, joinPath, withoutExtension } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { entriesOf, stringsOf } from '@jidoka/syntax/settings'
import { GITHUB } from '../../links/anchors.js'
import { defineDialect, termAnchors } from '../../links/dialect.js'
import { maskTags } from '../../links/masks.js'
import { settingOf } from '../config.js'
import { mayAddPages } from '../plugins.js'
import { route } from '../route.js'
import type { Generator } from '../site.js'

const KNOWN = /^(?:links|index|toc|admonish|alerts|gettext)$/

const dialect = defineDialect({
  name: 'mdbook',
  slugs: [
    GITHUB,
    {
      slug: (heading) =>
        heading
          .toLowerCase()
          .replace(/\s/g, '-')
          .replace(/[^\p{L}\p{N}_-]/gu, ''),
      joint: '-',
    },
  ],
  directives: [
    {
      name: 'include',
      role: 'text',
      mark: '{{',
      pattern:
        /(?<!\\)\{\{\s*#(?:include|rustdoc_include|playground)\s+(?<path>[^\s:}]+)(?::(?<part>[a-z_][\w-]*))?/dgi,
      worksInCode: true,
    },
  ],
  rewrite: (text) => maskTags(text, /\{\{[^{}\n]{1,300}\}\}/g),
  madeAnchors: (prose) => ['admonition*', 'footnote-*', ...termAnchors(prose)],
})

export const mdbook: Generator = {
  config: /(?:^|\/)book\.toml$/,
  read(config) {
    const settings = config.value()
    const pages = config.folder(config.get(settings, 'book', 'src'), 'src')
    const html = settingOf(settings, 'output', 'html')
    const isExtended = entriesOf(config.get(settings, 'preprocessor')).some(
      ([name]) => !KNOWN.test(name) && mayAddPages(name),
    )
    return {
      dialect,
      pages: [{ folder: pages, route: '/' }],
      statics: [pages],
      base: stringsOf(settingOf(html, 'site-url'))[0] ?? '/',
      dropsExtension: true,
      unknownRoutes: [
        '/',
        '/print',
        ...entriesOf(settingOf(html, 'redirect')).map(([from]) => route(from)),
        ...(isExtended ? ['*'] : []),
      ],
      unknown: { anchors: isExtended, labels: isExtended },
      routesOf: (file, name) =>
        isMarkdown(file) ? [route(`${withoutExtension(name).replace(/(^|\/)readme$/i, '$1index')}.html`)] : [],
      filesOf: (doc, path, directive) => (directive ? [joinPath(folderOf(doc), path)] : []),
    }
  },
}
