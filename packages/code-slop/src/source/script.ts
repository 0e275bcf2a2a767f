import type { SourceFile } from '@jidoka/core'
import { parseScript, walkScript } from '@jidoka/syntax/javascript'
import type { Node } from 'oxc-parser'
import type { Reader, Routine, Stretch } from './parts.js'

export function scriptReader(file: SourceFile): Reader {
  const { program, comments } = parseScript(file)
  const textOf = ({ start, end }: Stretch): string => file.text.slice(start, end)
  return {
    comments: () => comments.map(({ start, end }) => ({ start, end })),

    routines() {
      const routines: Routine[] = []
      const owners: (Stretch & { name: string })[] = []
      walkScript(program, (node) => {
        const [id, value] = definitionIn(node) ?? []
        if (!id || !value) return
        while ((owners.at(-1)?.end ?? Infinity) <= node.start) owners.pop()
        const accessor = 'kind' in node && (node.kind === 'get' || node.kind === 'set') ? `${node.kind} ` : ''
        owners.push({ name: accessor + textOf(id), start: node.start, end: node.end })
        if (!isFunction(value) || !value.body) return
        const statements =
          value.body.type === 'BlockStatement' ? value.body.body.map(textOf) : [`return ${textOf(value.body)}`]
        const name = owners.map((owner) => owner.name).join('.')
        routines.push({
          name,
          parameters: value.params.map(textOf).join(', '),
          statements,
          start: id.start,
          end: id.end,
        })
      })
      return routines
    },

    emptyHandlers() {
      const found: ReturnType<Reader['emptyHandlers']> = []
      walkScript(program, (node) => {
        if (node.type === 'TryStatement' && node.handler?.body.body.length === 0)
          found.push({ handler: node.handler, statement: node })
        const call =
          node.type === 'ExpressionStatement' && node.expression.type === 'AwaitExpression' && node.expression.argument
        const handler = call && emptyCatchCallback(call)
        if (handler) found.push({ handler, statement: node })
      })
      return found
    },
  }
}

/** The name that a node defines, and its value. */
function definitionIn(node: Node): [id: Node | null, value: Node | null] | undefined {
  if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration') return [node.id, node]
  if (node.type === 'VariableDeclarator') return [node.id, node.init]
  if (node.type === 'MethodDefinition' || node.type === 'PropertyDefinition' || node.type === 'Property')
    return [node.key, node.value]
  return node.type === 'AssignmentExpression' ? [node.left, node.right] : undefined
}

type FunctionNode = Extract<Node, { params: unknown; async: boolean }>

function isFunction(node: Node): node is FunctionNode {
  return (
    node.type === 'FunctionDeclaration' || node.type === 'FunctionExpression' || node.type === 'ArrowFunctionExpression'
  )
}

/** The callback of `.catch(() => {})`. On a promise that is not awaited, that is the idiom for "handled elsewhere". */
function emptyCatchCallback(call: Node): Stretch | undefined {
  if (call.type !== 'CallExpression' || call.callee.type !== 'MemberExpression') return undefined
  const { object, property } = call.callee
  // Awaiting a promise that was made elsewhere only waits for it to settle.
  if (object.type !== 'CallExpression') return undefined
  const [callback] = call.arguments
  if (property.type !== 'Identifier' || property.name !== 'catch' || !callback || !isFunction(callback))
    return undefined
  return callback.body?.type === 'BlockStatement' && callback.body.body.length === 0
    ? { start: property.start, end: call.end }
    : undefined
}
