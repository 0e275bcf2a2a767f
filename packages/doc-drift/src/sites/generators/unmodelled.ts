import { folderOf, joinPath, withoutExtension } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { GITHUB } from '../../links/anchors.js'
import { defineDialect } from '../../links/dialect.js'
import { route } from '../route.js'
import type { Generator } from '../site.js'
import { PYTHON_MARKDOWN } from './mkdocs.js'
import { VITEPRESS } from './vitepress.js'

const INCLUDE =
  /^ *(?:::: +\w+\.[\w.]+$|-+8<-+|\{[%!] *include|\{!|\{\{ *#include|<!-- *@include|import .{1,200}\.mdx?['"])/m

export const unmodelledDialect = defineDialect({
  name: 'unmodelled',
  slugs: [GITHUB, VITEPRESS, PYTHON_MARKDOWN],
  directives: [],
  madeAnchors: (prose) => (INCLUDE.test(prose) ? ['*'] : []),
})

/** Any other generator. Its routes are unknown, so only links to files can be judged. */
export const unmodelled: Generator = {
  config:
    /(?:^|\/)(?:conf\.py|_config\.yml|(?:mint|docfx|docs|sidebars?)\.json|_sidebar\.md|_quarto\.yml|\.vuepress\/config\.[jt]s|\.?(?:eleventy|rspress|next|nuxt|svelte)\.config\.[cm]?[jt]s|gatsby-config\.[jt]s)$/,
  read: (config) => ({
    dialect: unmodelledDialect,
    pages: [{ folder: config.home, route: '/' }],
    statics: ['.', 'public', 'static'].map((name) => config.at(name)),
    base: '/',
    unknownRoutes: ['*'],
    unknown: { staticFiles: true },
    // MyST looks for a label in every page, and Sphinx makes more of them from the code.
    hasGlobalAnchors: config.has('conf.py') || config.has('_toc.yml'),
    routesOf: (file, name) =>
      isMarkdown(file) ? [route(withoutExtension(name).replace(/(?:^|\/)(?:_?index|README)$/, ''), '/')] : [],
    filesOf: (doc, path) =>
      path.startsWith('/')
        ? []
        : ['.md', '.mdx', '/index.md', '/index.mdx'].map((ending) =>
            joinPath(folderOf(doc), path.replace(/\.html$|\/$/, '') + ending),
          ),
  }),
}
