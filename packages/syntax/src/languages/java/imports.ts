import { defineFacts, groupBy, locator } from '@jidoka/core'
import { parseTree, type TreeNode } from '../../tree-sitter/index.js'
import type { Import } from '../language.js'

export const TYPE_KINDS = ['class', 'interface', 'enum', 'record', 'annotation_type'].map(
  (kind) => `${kind}_declaration`,
)
const anyOf = (...kinds: string[]): { any: { kind: string }[] } => ({ any: kinds.map((kind) => ({ kind })) })

const CAPITALISED = String.raw`^\p{Lu}`
/** A capitalised name that stands first in a type or an expression. */
const SIMPLE_NAME = {
  any: [
    {
      all: [
        { kind: 'type_identifier', regex: CAPITALISED },
        { not: { all: [{ inside: { kind: 'scoped_type_identifier' } }, { not: { nthChild: 1 } }] } },
      ],
    },
    {
      all: [
        { kind: 'identifier', regex: CAPITALISED },
        {
          any: [
            { inside: { ...anyOf('method_invocation', 'field_access'), field: 'object' } },
            {
              all: [
                {
                  inside: anyOf(
                    'method_reference',
                    'scoped_identifier',
                    'annotation',
                    'marker_annotation',
                    'record_pattern',
                  ),
                },
                { nthChild: 1 },
              ],
            },
          ],
        },
      ],
    },
  ],
}
/** A package and a class. The grammar cannot tell that from a variable and its field, so resolution does. */
const FULL_NAME = {
  ...anyOf('scoped_type_identifier', 'scoped_identifier', 'field_access'),
  regex: String.raw`^(\p{Ll}\w*\s*\.\s*)+(@\w+\s+)*\p{Lu}[\w$]*$`,
}

interface Site {
  specifier: string
  start: number
  end: number
}

function siteOf(node: TreeNode, text: string): Site {
  const { start, end } = node.range()
  const specifier = text.slice(start.index, end.index).replace(/@\w+|\s/g, '')
  return { specifier, start: start.index, end: end.index }
}

function statementsOf(root: TreeNode, kind: string, text: string): Site[] {
  return root.findAll({ rule: { kind } }).flatMap((statement) => {
    const parts = statement.children().map((node) => ({ node, kind: node.kind() }))
    const name = parts.find((part) => part.kind === 'scoped_identifier' || part.kind === 'identifier')
    const star = parts.find((part) => part.kind === 'asterisk')
    if (!name) return []
    const site = siteOf(name.node, text)
    return star ? { ...site, specifier: `${site.specifier}.*`, end: star.node.range().end.index } : site
  })
}

/** The file's own types and type parameters, each with the stretch of text in which it hides a class of its name. */
function scopesOf(root: TreeNode): Map<string, Site[]> {
  const scopes = root.findAll({ rule: anyOf(...TYPE_KINDS, 'type_parameter') }).flatMap((node): Site | [] => {
    const isParameter = node.kind() === 'type_parameter'
    const name = isParameter ? node.find({ rule: { kind: 'type_identifier' } }) : node.field('name')
    const around = node.parent()
    const scope = (isParameter ? around?.parent() : around)?.range()
    return name && scope ? { specifier: name.text(), start: scope.start.index, end: scope.end.index } : []
  })
  return groupBy(scopes, ({ specifier }) => specifier)
}

const lastPart = (specifier: string): string => specifier.slice(specifier.lastIndexOf('.') + 1)

/** The import statements, and then the first use of each other name that may be a class. */
export const imports = defineFacts<readonly Import[]>({
  name: 'syntax/java-imports',
  version: 1,
  extract({ text }) {
    const root = parseTree('java', text)
    const sites = statementsOf(root, 'import_declaration', text)
    const headerEnd = (sites.at(-1) ?? statementsOf(root, 'package_declaration', text)[0])?.end ?? 0
    const known = new Set(sites.flatMap(({ specifier }) => [specifier, lastPart(specifier)]))
    const scopes = scopesOf(root)
    // In package-info.java, annotations stand before the imports.
    const headerStart = sites[0]?.start ?? headerEnd
    for (const node of root.findAll({ rule: { any: [SIMPLE_NAME, FULL_NAME] } })) {
      const site = siteOf(node, text)
      const isInHeader = site.start >= headerStart && site.end <= headerEnd
      if (isInHeader || known.has(site.specifier) || /^(?:this|super)\./.test(site.specifier)) continue
      if (scopes.get(site.specifier)?.some(({ start, end }) => start <= site.start && site.end <= end)) continue
      known.add(site.specifier)
      sites.push(site)
    }
    const locate = locator(text)
    return sites
      .sort((a, b) => a.start - b.start)
      .map(({ specifier, start, end }) => ({
        specifier,
        kind: 'eager',
        names: [lastPart(specifier)],
        at: locate(start, end),
      }))
  },
})

/** A file's package, and the specifiers of its import statements. */
export const header = defineFacts<{ package: string; imports: string[] }>({
  name: 'syntax/java-header',
  version: 1,
  extract({ text }) {
    // This only spares parsing the rest. A match in a comment or a string makes the header longer, never wrong.
    const last = [...text.matchAll(/(?:^|[;/)])[ \t]{0,80}(?:import|package)\s/gm)].at(-1)
    const end = last ? text.indexOf(';', last.index + 1) + 1 : 0
    const root = parseTree('java', end > 0 ? text.slice(0, end) : text.slice(0, 10_000))
    return {
      package: statementsOf(root, 'package_declaration', text)[0]?.specifier ?? '',
      imports: statementsOf(root, 'import_declaration', text).map(({ specifier }) => specifier),
    }
  },
})
