import { defineFacts, type SourceFile } from '@jidoka/core'
import type * as Oxc from 'oxc-parser'
import { importsOf, mayImport } from './imports.js'
import { readModuleRecord } from './parse.js'

/** Each list may hold more than `importsOf` finds, and never holds less. */
export interface ImportOutline {
  readonly specifiers: readonly string[]
  /** Those that may be loaded along with the module. */
  readonly eager: readonly string[]
}

/** Forms that the module record lacks and `CALL` does not find. */
const NEEDS_TREE = /<reference|@import\s|declare\s+module|export\s*(?:type\s*)?\{\s*(?:\}\s*(?:from|\/)|\/)/
/** Its specifier if that is plain, or else a sign that one may follow. */
const CALL = /\b(import|require)\s*(?:\(\s*(?:(['"`])([^'"`\\]{1,300})\2|([^\w$]))|(\/[/*]|\?\.|[<)]))/g

/** What a module may import. It finds a syntax error as `importsOf` does, and is much faster on many files. */
export const importOutlineOf = defineFacts<ImportOutline>({
  name: 'syntax/import-outline',
  version: 1,
  extract(file) {
    const found = mayImport(file) ? (withoutTree(file) ?? fromTree(file)) : []
    const specifiersOf = (some: readonly Found[]): string[] => [...new Set(some.map(([specifier]) => specifier))]
    return { specifiers: specifiersOf(found), eager: specifiersOf(found.filter(([, mayBeEager]) => mayBeEager)) }
  },
})

type Found = readonly [specifier: string, mayBeEager: boolean]

function fromTree(file: SourceFile): Found[] {
  return importsOf.extract(file).map(({ specifier, kind }) => [specifier, kind === 'eager'])
}

function withoutTree(file: SourceFile): Found[] | undefined {
  if (NEEDS_TREE.test(file.text)) return undefined
  const called: Found[] = []
  for (const [, callee, , specifier] of file.text.matchAll(CALL)) {
    if (specifier === undefined) return undefined
    called.push([specifier, callee === 'require'])
  }
  return readModuleRecord(file, (record) => [...statementsIn(record), ...called])
}

function statementsIn({ staticImports, staticExports }: Oxc.EcmaScriptModule): Found[] {
  const found: Found[] = []
  for (const { moduleRequest, entries } of staticImports)
    found.push([moduleRequest.value, entries.length === 0 || entries.some(({ isType }) => !isType)])
  for (const { entries } of staticExports)
    for (const { moduleRequest, isType } of entries) if (moduleRequest) found.push([moduleRequest.value, !isType])
  return found
}
