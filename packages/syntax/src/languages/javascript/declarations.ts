import { defineFacts, locator } from '@jidoka/core'
import type * as Oxc from 'oxc-parser'
import { isScript, parseScript } from '../../javascript/parse.js'
import type { Declaration } from '../language.js'

type Found = Pick<Declaration, 'kind' | 'isImplicitlyUsed'> & { id: Oxc.Node; whole: Oxc.Node }

export const declarations = defineFacts<readonly Declaration[]>({
  name: 'syntax/javascript-declarations',
  version: 1,
  extract(file) {
    if (!isScript(`file${file.extension}`)) return []
    const { body } = parseScript(file).program
    const locate = locator(file.text)
    const listed = body.flatMap((node) =>
      node.type === 'ExportNamedDeclaration' && !node.source ? node.specifiers : [],
    )
    const exported = new Set(listed.flatMap(({ local }) => (local.type === 'Identifier' ? local.name : [])))
    return body.flatMap((statement) => {
      const isDefault = statement.type === 'ExportDefaultDeclaration'
      const isExport = isDefault || statement.type === 'ExportNamedDeclaration'
      return foundIn(isExport ? statement.declaration : statement).map(({ id, whole, ...rest }): Declaration => {
        const name = file.text.slice(id.start, id.end)
        return {
          ...rest,
          // Whoever imports a default export chooses its name.
          ...(isDefault && { isImplicitlyUsed: true }),
          name,
          isExported: isExport || exported.has(name),
          at: locate(id.start, id.end),
          range: [whole.start, whole.end],
        }
      })
    })
  },
})

function foundIn(node: Oxc.Node | null): Found[] {
  if (node === null || ('declare' in node && node.declare)) return []
  switch (node.type) {
    case 'FunctionDeclaration':
      return node.id ? [{ kind: 'function', id: node.id, whole: node }] : []
    case 'VariableDeclaration':
      return node.declarations.flatMap((one) =>
        one.id.type === 'Identifier'
          ? { kind: isFunction(one.init) ? 'function' : 'value', id: bare(one.id), whole: one }
          : [],
      )
    case 'ClassDeclaration': {
      const methods = node.body.body.flatMap((member): Found | [] =>
        'key' in member && 'value' in member && isFunction(member.value)
          ? { kind: 'method', id: member.key, whole: member }
          : [],
      )
      const marks = node.decorators.length > 0 ? { isImplicitlyUsed: true as const } : {}
      return node.id ? [{ kind: 'type', id: node.id, whole: node, ...marks }, ...methods] : methods
    }
    case 'TSInterfaceDeclaration':
    case 'TSTypeAliasDeclaration':
    case 'TSEnumDeclaration':
      return [{ kind: 'type', id: node.id, whole: node }]
    default:
      return []
  }
}

/** A variable's name, less its type. */
const bare = <Id extends Oxc.Node & { name: string }>(id: Id): Id => ({ ...id, end: id.start + id.name.length })

function isFunction(node: Oxc.Node | null): boolean {
  return node?.type === 'ArrowFunctionExpression' || node?.type === 'FunctionExpression'
}
