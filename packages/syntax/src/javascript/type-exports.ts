import { defineFacts } from '@jidoka/core'
import type * as Oxc from 'oxc-parser'
import { parseScript } from './parse.js'

/** The names that a script exports as types and nothing else. */
export const typeExportsOf = defineFacts<readonly string[]>({
  name: 'syntax/type-exports',
  version: 1,
  extract(file) {
    const { body } = parseScript(file).program
    const [types, values] = [new Set<string>(), new Set<string>()]
    for (const statement of body) {
      const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement
      const isType = node?.type === 'TSInterfaceDeclaration' || node?.type === 'TSTypeAliasDeclaration'
      for (const name of node ? declaredBy(node) : []) (isType ? types : values).add(name)
    }
    const isType = (name: string): boolean => types.has(name) && !values.has(name)
    return body.flatMap((statement) => {
      if (statement.type !== 'ExportNamedDeclaration') return []
      if (statement.declaration) return declaredBy(statement.declaration).filter(isType)
      return statement.specifiers.flatMap(({ local, exported, exportKind }) => {
        const isMarked = statement.exportKind === 'type' || exportKind === 'type'
        return isMarked || (!statement.source && namesOf(local).some(isType)) ? namesOf(exported) : []
      })
    })
  },
})

function declaredBy(node: Oxc.Node): string[] {
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => namesOf(id))
  return 'id' in node && node.id ? namesOf(node.id) : []
}

function namesOf(node: Oxc.Node): string[] {
  return node.type === 'Identifier' ? [node.name] : []
}
