import type * as Oxc from 'oxc-parser'
import { Landmarks } from './landmarks.js'
import type { Script } from './parse.js'
import { walkScript } from './tree.js'

/** `type` is gone after compilation; `lazy` runs later than the module's own load. */
export type ImportKind = 'eager' | 'lazy' | 'type'

/** An import, with the offsets of its quoted specifier. */
export interface ImportSite {
  specifier: string
  kind: ImportKind
  start: number
  end: number
  /** What it takes, by exported name; `*` for all. */
  names: string[]
  /** It passes what it takes on to its own importers. */
  reexport?: true
  /** It is in a `try` block, so the code copes without it. */
  optional?: true
}

/** Nothing below these nodes exists at run time. */
const TYPE_CONTEXT =
  /^TS(?:Type(?!Assertion)|Interface|ClassImplements|Declare|ImportType|IndexSignature|Abstract|EmptyBody)/
const DEFERRING = new Set(['FunctionDeclaration', 'FunctionExpression', 'ArrowFunctionExpression'])
const IN_JSDOC = /(?:\bimport\(\s*|@import\s[^'"@]{1,500})((['"])[^'"\n]+\2)/g
const REFERENCE = /^\/\s*<reference\s+path=((['"])[^'"]+\2)/g

/**
 * Every import of a script whose specifier is a constant. With `erases`, as in TypeScript, an import whose names are
 * used only as types is a type import; `usedElsewhere` names uses that the script does not show.
 */
export function importSites(
  { program, comments }: Script,
  text: string,
  erases: boolean,
  usedElsewhere: (name: string) => boolean = () => false,
): ImportSite[] {
  const sites: ImportSite[] = []
  /** Imports that stay type imports until one of their local names is seen as a value. */
  const unproven = new Map<string, { site: ImportSite; locals: string[] }>()
  const ends = { type: 0, lazy: 0, optional: 0 }
  const typed = new Set<string>()
  const invoked = new Set<Oxc.Node>()
  /** Names of properties, which use no binding. */
  const labels = new Set<Oxc.Node>()

  function add(source: Oxc.Node | undefined, kind: ImportKind, names: string[]): ImportSite | undefined {
    const specifier = source && constantOf(source)
    if (!source || !specifier) return undefined
    const { start, end } = source
    const site: ImportSite = { specifier, kind: start < ends.type ? 'type' : kind, start, end, names }
    if (start < ends.optional) site.optional = true
    sites.push(site)
    return site
  }

  function addDeclaration({ source, specifiers, importKind }: Oxc.ImportDeclaration): void {
    const values = specifiers.filter((each) => each.type !== 'ImportSpecifier' || each.importKind !== 'type')
    const isType = importKind === 'type' || (specifiers.length > 0 && values.length === 0)
    const locals = isType ? [] : values.map(({ local }) => local.name)
    // JSX uses its factory without naming it.
    const mayBeErased = erases && locals.length > 0 && !locals.some((name) => name === 'React' || usedElsewhere(name))
    const site = add(source, isType || mayBeErased ? 'type' : 'eager', specifiers.map(importedName))
    if (site && mayBeErased) for (const name of locals) unproven.set(name, { site, locals })
  }

  function addStatement(node: Oxc.Node): boolean {
    if (node.type === 'ImportDeclaration') addDeclaration(node)
    else if (node.type === 'TSImportEqualsDeclaration' && node.moduleReference.type === 'TSExternalModuleReference') {
      add(node.moduleReference.expression, node.importKind === 'type' ? 'type' : 'eager', ['*'])
    } else if ((node.type === 'ExportAllDeclaration' || node.type === 'ExportNamedDeclaration') && node.source) {
      const listed = node.type === 'ExportNamedDeclaration' ? node.specifiers : undefined
      const isType = node.exportKind === 'type' || (listed?.length && listed.every((one) => one.exportKind === 'type'))
      const site = add(node.source, isType ? 'type' : 'eager', listed?.map(({ local }) => nameOf(local)) ?? ['*'])
      if (site) site.reexport = true
    } else return false
    return true
  }

  const statements = program.body.filter((node) => !addStatement(node))
  const hasOwnRequire = statements.some((node) => node.type === 'FunctionDeclaration' && node.id?.name === 'require')
  const landmarks = new Landmarks(text, [
    ...unproven.keys(),
    'import',
    'require',
    ...(text.includes('declare module') ? ['from'] : []),
  ])

  function prove(name: string): void {
    const { site, locals = [] } = unproven.get(name) ?? {}
    if (site?.kind !== 'type') return
    site.kind = 'eager'
    landmarks.forget(locals)
  }

  function visit(node: Oxc.Node): boolean {
    if (!landmarks.anyWithin(node) && !mayOutgrowItsRange(node)) return false
    const inType = node.start < ends.type
    if (node.type === 'Identifier' || node.type === 'JSXIdentifier') {
      if (inType) typed.add(node.name)
      else if (!labels.has(node)) prove(node.name)
    } else if (node.type === 'CallExpression') {
      invoked.add(node.callee)
      if (isRequire(node.callee) && node.arguments.length === 1 && !hasOwnRequire) {
        add(node.arguments[0], node.start < ends.lazy ? 'lazy' : 'eager', ['*'])
      }
    } else if (node.type === 'ImportExpression') add(node.source, 'lazy', ['*'])
    else if (node.type === 'TSImportType') add(node.source, 'type', ['*'])
    else if (node.type === 'TryStatement') ends.optional = Math.max(ends.optional, node.handler ? node.block.end : 0)
    else if (addStatement(node)) return false
    else if (isDeferring(node)) {
      if (!invoked.has(node)) ends.lazy = Math.max(ends.lazy, node.end)
      // A `require` that is passed in belongs to a loader of its own.
      if ('params' in node && node.params.some(isRequire)) ends.optional = Math.max(ends.optional, node.end)
    }
    if ('computed' in node && !node.computed && !('shorthand' in node && node.shorthand)) {
      labels.add('key' in node ? node.key : 'property' in node ? node.property : node)
    }
    if (!inType && isTypeContext(node)) ends.type = node.end
    return true
  }

  for (const statement of statements) walkScript(statement, visit)
  // Whether an unused import runs depends on the compiler's settings.
  for (const [name, { locals }] of unproven) if (!locals.some((local) => typed.has(local))) prove(name)
  return [...sites, ...comments.flatMap((comment) => sitesInComment(comment, erases))].sort((a, b) => a.start - b.start)
}

function isRequire(node: Oxc.Node): boolean {
  return node.type === 'Identifier' && node.name === 'require'
}

function isDeferring(node: Oxc.Node): boolean {
  return DEFERRING.has(node.type) || (node.type === 'PropertyDefinition' && !node.static)
}

/** Decorators can stand before the start of what they decorate. */
function mayOutgrowItsRange(node: Oxc.Node): boolean {
  if (node.type === 'ExportNamedDeclaration' || node.type === 'ExportDefaultDeclaration') return true
  return 'decorators' in node && Boolean(node.decorators?.length)
}

function isTypeContext(node: Oxc.Node): boolean {
  if (node.type === 'ExportNamedDeclaration' || node.type === 'ExportSpecifier') return node.exportKind === 'type'
  return (node.type.startsWith('TS') && TYPE_CONTEXT.test(node.type)) || ('declare' in node && node.declare === true)
}

/** TypeScript reads JSDoc types in JavaScript files only, and `/// <reference path>` everywhere. */
function sitesInComment({ type, value, start }: Oxc.Comment, isTypeScript: boolean): ImportSite[] {
  const isJsdoc = !isTypeScript && value.startsWith('*') && !value.includes('@example')
  if (type === 'Line' ? !value.startsWith('/') : !isJsdoc) return []
  return [...value.matchAll(type === 'Line' ? REFERENCE : IN_JSDOC)].flatMap(({ 0: whole, 1: quoted = '', index }) => {
    const isInBraces = value.lastIndexOf('{', index) > value.lastIndexOf('}', index)
    if (whole.startsWith('import') && !isInBraces) return []
    const end = start + 2 + index + whole.length
    const written = quoted.slice(1, -1)
    const specifier = type === 'Line' && !written.startsWith('.') ? `./${written}` : written
    return { specifier, kind: 'type', start: end - quoted.length, end, names: ['*'] }
  })
}

function constantOf(node: Oxc.Node): string | undefined {
  if (node.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined
  if (node.type !== 'TemplateLiteral' || node.expressions.length > 0) return undefined
  return node.quasis[0]?.value.cooked ?? undefined
}

function importedName(specifier: Oxc.ImportDeclarationSpecifier): string {
  if (specifier.type === 'ImportSpecifier') return nameOf(specifier.imported)
  return specifier.type === 'ImportDefaultSpecifier' ? 'default' : '*'
}

function nameOf(name: Oxc.ModuleExportName): string {
  return name.type === 'Literal' ? name.value : name.name
}
