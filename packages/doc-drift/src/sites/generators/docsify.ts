import { folderOf, joinPath, withoutExtension } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { GITHUB, type SlugStyle } from '../../links/anchors.js'
import { captured, defineDialect } from '../../links/dialect.js'
import { route } from '../route.js'
import type { Generator } from '../site.js'

const DOCSIFY: SlugStyle = {
  slug: (heading) =>
    heading
      .replace(/\{docsify-ignore(?:-all)?\}|\p{Extended_Pictographic}|\ufe0f/gu, '')
      .trim()
      .toLowerCase()
      .replace(/[\u2000-\u206f\u2e00-\u2e7f\\'!"#$%&()*+,./:;<=>?@[\]^`{|}~]/g, '')
      .replace(/\s/g, '-')
      .replace(/^(?=\d)/, '_'),
  joint: '-',
}

const dialect = defineDialect({
  name: 'docsify',
  // Before version 5, hyphens in a row became one.
  slugs: [DOCSIFY, { ...DOCSIFY, slug: (heading) => DOCSIFY.slug(heading).replace(/-+/g, '-') }, GITHUB],
  directives: [
    // docsify leaves such a link to the server.
    { name: 'ignore', role: 'link', pattern: /\]\((?<path>[^\s)]{1,300}) +["'][^"'\n]*:ignore/dg },
    { name: 'include', role: 'text', mark: ':include', pattern: /\]\((?<path>[^\s)]+\.md) +["'][^"'\n]*:include/dg },
  ],
  madeAnchors: (prose) => captured(prose, /^#.* :id=(\S+)/gm),
  normalise: (url) => url.replace(/^\/?#\//, '/').replace(/\?id=/, '#'),
})

/** The settings stand in a page's script, where only plain values can be read. */
export const docsify: Generator = {
  config: /(?:^|\/)index\.html$/,
  recognises: (config) =>
    config.snapshot.children(config.home).some(isMarkdown) &&
    /\$docsify\b|docsify(?:\.min)?\.js|npm\/docsify/.test(config.source),
  read(config) {
    const { source } = config
    const setting = (key: string): string | undefined =>
      new RegExp(String.raw`^(?![ \t]*//).*\b${key}["']?: *["']([^"']*)`, 'm').exec(source)?.[1]
    const pages = config.folder(setting('basePath')?.replace(/^\/$/, '.'), '.')
    const aliases = captured(/\balias: *\{([^}]*)/.exec(source)?.[1] ?? '', /["']([^"'\n]+)["'] *:/g)
    return {
      dialect,
      pages: [{ folder: pages, route: '/' }],
      statics: [pages, config.home],
      base: '/',
      dropsExtension: true,
      unknownRoutes: [
        '/',
        ...aliases.map((alias) => alias.replace(/\.md$/, '').replace(/\(?\.[*+]\??\)?|[([].*/g, '*')),
        ...(/\broutes: /.test(source) || !source.includes('$docsify') ? ['*'] : []),
      ],
      routesOf: (file, name) =>
        isMarkdown(file) ? [route(withoutExtension(name).replace(/(?:^|\/)README$/, '/'))] : [],
      filesOf(doc, path, directive) {
        if (directive === 'ignore') return []
        const isRelative = /\brelativePath: *true/.test(source) && !path.startsWith('/')
        const folders = directive ? [folderOf(doc), pages] : [isRelative ? folderOf(doc) : pages]
        return folders.flatMap((folder) => ['', '.md', '/README.md'].map((ending) => joinPath(folder, path + ending)))
      },
    }
  },
}
