import { defineFacts, type Snapshot } from '@jidoka/core'
import { parseTree } from '../../tree-sitter/index.js'
import type { Import } from '../language.js'
import { declarations, isCapitalised } from './declarations.js'
import { header } from './imports.js'
import { filesOf, resolvePackage } from './resolve.js'

interface Uses {
  /** Each import's path, with its alias or ''. */
  aliases: [path: string, alias: string][]
  /** As `alias.Name`. With a dot import, every capitalised name is here too, as `..Name`. */
  selectors: string[]
}

const uses = defineFacts<Uses>({
  name: 'syntax/go-uses',
  version: 1,
  extract({ text }) {
    const root = parseTree('go', text)
    const textsOf = (kinds: string[], regex: string): string[] =>
      root.findAll({ rule: { any: kinds.map((kind) => ({ kind })), regex } }).map((node) => node.text())
    const aliases = root
      .findAll({ rule: { kind: 'import_spec' } })
      .map((spec): [string, string] => [
        spec.field('path')?.text().slice(1, -1) ?? '',
        spec.field('name')?.text() ?? '',
      ])
    const qualified = textsOf(['selector_expression', 'qualified_type'], String.raw`^\w+\s*\.\s*\p{Lu}\w*$`)
    const bare = aliases.some(([, alias]) => alias === '.')
      ? textsOf(['identifier', 'type_identifier'], '^\\p{Lu}')
      : []
    const selectors = [...qualified.map((one) => one.replace(/\s/g, '')), ...bare.map((name) => `..${name}`)]
    return { aliases, selectors: [...new Set(selectors)] }
  },
})

export function originsOf(snapshot: Snapshot, from: string, { specifier }: Import): string[] {
  const files = filesOf(resolvePackage(snapshot, from, specifier))
  const used = files.length > 0 ? snapshot.facts(uses, from) : undefined
  if (!used) return []
  const aliases = used.aliases.filter(([path]) => path === specifier).map(([, alias]) => alias)
  const built = [...snapshot.factsOfAll(header, files)].filter(([, { isIgnored }]) => !isIgnored)
  // A blank import is there for what the whole package does as it loads.
  if (aliases.includes('_')) return built.map(([file]) => file).sort()

  const prefixes = aliases.map((alias) => `${alias || (built[0]?.[1].name ?? '')}.`)
  const names = prefixes.flatMap((prefix) =>
    used.selectors.filter((one) => one.startsWith(prefix)).map((one) => one.slice(prefix.length)),
  )
  const wanted = new Set(names.filter(isCapitalised))
  const candidates = snapshot.mentioning(
    [...wanted],
    built.map(([file]) => file),
  )
  return [...snapshot.factsOfAll(declarations, candidates)]
    .filter(([, all]) => all.some(({ name, kind }) => kind !== 'method' && wanted.has(name)))
    .map(([file]) => file)
    .sort()
}
