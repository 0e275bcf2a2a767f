import { Unreadable } from '@jidoka/core'
import { type GrammarName, parseTree, type TreeNode } from '@jidoka/syntax/tree-sitter'
import type { Reader, Stretch } from './parts.js'

/** The kinds of node that matter in a grammar. */
interface Kinds {
  comments: string[]
  routines: string[]
  handler?: { kind: string; isBroadAndEmpty: RegExp }
}

/** Each routine costs as much as all that is around it and in it. */
const MAX_DEPTH = 200

const KINDS: Record<GrammarName, Kinds> = {
  python: {
    comments: ['comment'],
    routines: ['function_definition'],
    handler: {
      kind: 'except_clause',
      isBroadAndEmpty: /^except(?: (?:Base)?Exception(?: as \w+)?)? ?: ?(?:pass|\.\.\.)$/,
    },
  },
  go: { comments: ['comment'], routines: ['function_declaration', 'method_declaration'] },
  rust: { comments: ['line_comment', 'block_comment'], routines: ['function_item'] },
  java: {
    comments: ['line_comment', 'block_comment'],
    routines: ['method_declaration'],
    // By convention, the variable's name gives the reason.
    handler: {
      kind: 'catch_clause',
      isBroadAndEmpty: /^catch ?\((?![^)]* (?:ignored?|expected|unused|_) ?\))[^)]*\) ?\{ ?\}$/,
    },
  },
}

export function treeReader(grammar: GrammarName, text: string): Reader {
  const root = parseTree(grammar, text)
  const { comments, routines, handler } = KINDS[grammar]
  const all = (kinds: readonly string[]): TreeNode[] => root.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } })
  return {
    comments: () => all(comments).map(stretchOf),

    routines: () =>
      all(routines).flatMap((node) => {
        const [id, body] = [node.field('name'), node.field('body')]
        if (!id || !body) return []
        const ancestors = node.ancestors()
        if (ancestors.length > MAX_DEPTH) throw new Unreadable('nested too deeply')
        const owners = ancestors.flatMap((owner) => (owner.field('name') ?? owner.field('type'))?.text() ?? [])
        const receiver =
          node
            .field('receiver')
            ?.text()
            .match(/\b\w+(?=\W*$)/) ?? []
        const members = body
          .namedChildren()
          .flatMap((child) => (child.kind() === 'statement_list' ? child.namedChildren() : child))
        const statements = members
          .filter((child) => !comments.includes(String(child.kind())))
          .map((child) => child.text())
        return {
          ...stretchOf(id),
          name: [...owners.reverse(), ...receiver, id.text()].join('.'),
          parameters: (node.field('parameters')?.text() ?? '')
            .replace(/^\((?:&?(?:mut )?self\b|cls\b)?,?|\)$/g, '')
            .trim(),
          statements: grammar === 'python' && /^r?["']/.test(statements[0] ?? '') ? statements.slice(1) : statements,
        }
      }),

    emptyHandlers: () =>
      (handler ? all([handler.kind]) : [])
        .filter((node) => handler?.isBroadAndEmpty.test(node.text().replace(/\s+/g, ' ').trim()))
        .map((node) => ({ handler: stretchOf(node), statement: stretchOf(node.parent() ?? node) })),
  }
}

function stretchOf(node: TreeNode): Stretch {
  const { start, end } = node.range()
  return { start: start.index, end: end.index }
}
