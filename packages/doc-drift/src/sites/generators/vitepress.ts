import { escapeRegExp, folderOf, joinPath, relativePath, withoutExtension } from '@jidoka/core'
import { entriesOf, isCallable, isTable, listOf, merge, SPREAD, stringsOf, Unknown } from '@jidoka/syntax/settings'
import type { SlugStyle } from '../../links/anchors.js'
import { defineDialect } from '../../links/dialect.js'
import { maskTags } from '../../links/masks.js'
import { baseIn, type Config, settingOf } from '../config.js'
import { importedFiles, IMPORTS } from '../imports.js'
import { filesIn } from '../pages.js'
import { patternOf, route } from '../route.js'
import type { Generator } from '../site.js'

const PARAMETER = /:\w+(?:\(\.\*\)|[*+])?|\(\.\*\)/g
const MOST_PARAMETERS = 4

export const VITEPRESS: SlugStyle = {
  slug: (heading) =>
    heading
      .normalize('NFKD')
      .replace(/[\u0300-\u036f]/g, '')
      .replace(/[\s~`!@#$%^&*()\-_+=[\]{}|\\;:"'“”‘’<>,.?/]+/g, '-')
      .replace(/^-|-$/g, '')
      .replace(/^(?=\d)/, '_')
      .toLowerCase()
      .normalize(),
  joint: '-',
}

const dialect = defineDialect({
  name: 'vitepress',
  slugs: [VITEPRESS],
  directives: [
    {
      name: 'include',
      role: 'text',
      mark: '@include',
      pattern: /<!--\s*@include: *(?<path>[^\s#{]+?)(?:#(?<part>[^\s{]+?))?(?:\{[\d,]*\})? *-->/dg,
    },
    { name: 'include', role: 'code', pattern: /^[ \t]*<<< *(?<path>[^\s#{[]+)(?:#(?<part>[\w-]+))?/dgm },
    ...IMPORTS,
  ],
  rewrite: (text) => maskTags(text, /\{\{[^{}\n]{1,300}\}\}/g),
  // A component that the theme registers, or a loop, may write headings.
  madeAnchors: (prose) => (/^<(?!Badge)[A-Z][^<>]*\/>|\s:id=/m.test(prose) && !/^import /m.test(prose) ? ['*'] : []),
})

export const vitepress: Generator = {
  config: /(?:^|\/)\.vitepress\/config(?:\/index)?\.[cm]?[jt]s$/,
  read(config) {
    const { snapshot } = config
    const own = config.value()
    const parent = settingOf(own, 'extends')
    const settings = isTable(own) ? merge([parent instanceof Unknown ? { [SPREAD]: [parent] } : parent, own]) : own
    const pages = config.folder(config.get(settings, 'srcDir'), '.')
    const rewrite = rewriterOf(config, config.get(settings, 'rewrites'))
    const publicDir = settingOf(settings, 'vite', 'publicDir')
    const ignored = listOf(settingOf(settings, 'ignoreDeadLinks')).filter(
      (each) => each !== true && !/https?|localhost/.test(String(each)),
    )
    const dynamic = filesIn(snapshot, pages).filter((file) => file.includes('[') && file.endsWith('.md'))
    const [anchor, setUp] = ['anchor', 'config'].map((key) => settingOf(settings, 'markdown', key))
    const markdownSource = [...config.reader.touched].map((file) => snapshot.peek(file)).join()
    return {
      dialect,
      pages: [{ folder: pages, route: '/' }],
      statics: [
        joinPath(pages, 'public') ?? pages,
        pages,
        ...stringsOf(publicDir).flatMap((folder) =>
          [pages, config.home, folderOf(config.path)].flatMap((from) => joinPath(from, folder) ?? []),
        ),
      ],
      base: baseIn(settings, 'base'),
      addsBase: true,
      dropsExtension: true,
      unknownRoutes: [
        ...dynamic.map((file) => patternOf(rewrite(relativePath(pages, file)))),
        ...ignored.filter(Boolean).map((each) => (typeof each === 'string' ? each : '*')),
      ],
      unknown: {
        staticFiles: publicDir instanceof Unknown,
        anchors:
          anchor instanceof Unknown ||
          (setUp !== undefined && /heading_open|anchor|markdown-it-include/i.test(markdownSource)),
      },
      hasOwnSlugs: anchor !== undefined,

      routesOf: (file, name) => (file.endsWith('.md') ? [route(`${withoutExtension(rewrite(name))}.html`)] : []),
      filesOf(doc, path, directive) {
        if (directive === 'include')
          return [path.startsWith('@') ? joinPath(pages, path.slice(1)) : joinPath(folderOf(doc), path)]
        return directive || /^[@~]/.test(path) ? importedFiles(snapshot, doc, path) : []
      },
    }
  },
}

/** Applies `rewrites`, whose keys and values are paths with parameters such as `:name` and `:rest*`. */
function rewriterOf(config: Config, rewrites: unknown): (name: string) => string {
  config.isPartlyUnknown ||= isCallable(rewrites) || settingOf(rewrites, SPREAD) !== undefined
  const rules = entriesOf(rewrites).flatMap(([from, to]) => {
    const [parameters, literals] = [from.match(PARAMETER) ?? [], from.split(PARAMETER)]
    if (typeof to !== 'string' || parameters.length > MOST_PARAMETERS || /[(){}?^]/.test(literals.join(''))) {
      config.isPartlyUnknown = true
      return []
    }
    const groups = parameters.map((parameter) => (/\w$/.test(parameter) ? '([^/]+?)' : '(.*)'))
    const pattern = new RegExp(
      `^${literals.map((literal, at) => escapeRegExp(literal) + (groups[at] ?? '')).join('')}$`,
    )
    return { pattern, names: parameters.map(nameOfParameter), to }
  })
  return (name) => {
    const rule = rules.find(({ pattern }) => pattern.test(name))
    const values = rule?.pattern.exec(name)?.slice(1) ?? []
    return (
      rule?.to.replace(PARAMETER, (parameter) => values[rule.names.indexOf(nameOfParameter(parameter))] ?? '') ?? name
    )
  }
}

function nameOfParameter(parameter: string): string {
  return parameter.replace(/\W/g, '')
}
