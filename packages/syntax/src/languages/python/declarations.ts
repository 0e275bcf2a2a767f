import { defineFacts, locator } from '@jidoka/core'
import { parseTree, type TreeNode } from '../../tree-sitter/index.js'
import type { Declaration } from '../language.js'

interface Found {
  readonly id: TreeNode
  readonly whole: TreeNode
  readonly kind: Declaration['kind']
  readonly isImplicit: boolean
}

/** What stands in these is still at the top level. */
const TRANSPARENT = /^(?:block|ERROR|(?:if|try|with)_statement|(?:elif|else|except|finally)_clause)$/
/** Decorators that register nothing. */
const PLAIN_DECORATOR =
  /^@(?:\w+\.)?(?:staticmethod|classmethod|dataclass|cache|lru_cache|contextmanager|asynccontextmanager|final)\b/
/** Bases that neither collect their subclasses nor call methods by name. */
const PLAIN_BASES = /^\((?:\w+\.)?(?:object|Exception|\w*Error|TypedDict|NamedTuple)?\)$/
/** What Python, pytest, WSGI servers and serverless hosts look up by name. */
const LOOKED_UP =
  /^(?:__\w+__|_|main|app|application|handler|lambda_handler|pytestmark|load_tests)$|^(?:test|Test|pytest_|visit_|set[uU]p|tear[dD]own)/

export const declarations = defineFacts<readonly Declaration[]>({
  name: 'syntax/python-declarations',
  version: 1,
  extract({ text }) {
    const locate = locator(text)
    return foundIn(parseTree('python', text)).map(({ id, whole, kind, isImplicit }): Declaration => {
      const [place, { start, end }] = [id.range(), whole.range()]
      const name = text.slice(place.start.index, place.end.index)
      return {
        name,
        kind,
        isExported: !name.startsWith('_'),
        ...((isImplicit || LOOKED_UP.test(name)) && { isImplicitlyUsed: true }),
        at: locate(place.start.index, place.end.index),
        range: [start.index, end.index],
      }
    })
  },
})

function foundIn(scope: TreeNode | null, owner?: { mayOverride: boolean }): Found[] {
  return (scope?.children() ?? []).flatMap((whole): Found | Found[] => {
    const outer = String(whole.kind())
    if (TRANSPARENT.test(outer)) return foundIn(whole, owner)
    if (outer === 'expression_statement') return owner ? [] : assignedBy(whole)
    if (outer === 'type_alias_statement') {
      const id = owner ? null : whole.find({ rule: { kind: 'identifier' } })
      return id ? { id, whole, kind: 'type', isImplicit: false } : []
    }
    if (!outer.endsWith('_definition')) return []

    const node = whole.field('definition') ?? whole
    const id = node.field('name')
    if (!id) return []
    const isRegistered =
      node !== whole && whole.children().some((one) => one.kind() === 'decorator' && !PLAIN_DECORATOR.test(one.text()))
    if (node.kind() === 'function_definition')
      return { id, whole, kind: owner ? 'method' : 'function', isImplicit: isRegistered || !!owner?.mayOverride }
    const isDerived = !PLAIN_BASES.test(node.field('superclasses')?.text() ?? '()')
    const methods = foundIn(node.field('body'), { mayOverride: isDerived || isRegistered })
    return owner ? methods : [{ id, whole, kind: 'type', isImplicit: isDerived || isRegistered }, ...methods]
  })
}

function assignedBy(whole: TreeNode): Found[] {
  const assignment = whole.child(0)
  const id = assignment?.kind() === 'assignment' ? assignment.field('left') : null
  if (id?.kind() !== 'identifier') return []
  return [
    { id, whole, kind: assignment?.field('right')?.kind() === 'lambda' ? 'function' : 'value', isImplicit: false },
  ]
}
