import { defineFacts, locator } from '@jidoka/core'
import { parseTree, type TreeNode } from '../../tree-sitter/index.js'
import type { Declaration } from '../language.js'

const CALLED_BY_GO = /^(?:main|init)$|^(?:Test|Benchmark|Example|Fuzz)(?!\p{Ll})/u
const SPECS = new Set<unknown>(['type_spec', 'type_alias', 'var_spec', 'const_spec'])

export const isCapitalised = (name: string): boolean => /^\p{Lu}/u.test(name)

export const declarations = defineFacts<readonly Declaration[]>({
  name: 'syntax/go-declarations',
  version: 1,
  extract({ text }) {
    const locate = locator(text)
    const found: Declaration[] = []
    const linked = new Set<string>()

    function add(whole: TreeNode, kind: Declaration['kind'], isImplicit: boolean): void {
      const range = whole.range()
      for (const id of whole.fieldChildren('name')) {
        const { start, end } = id.range()
        const name = text.slice(start.index, end.index)
        if (name === '_' || name === ',' || name === '') continue
        const isCalled = isImplicit || linked.has(name) || (kind === 'function' && CALLED_BY_GO.test(name))
        found.push({
          name,
          kind,
          // Every file of a package sees all its names, whatever their case.
          isExported: true,
          ...(isCalled && { isImplicitlyUsed: true }),
          at: locate(start.index, end.index),
          range: [range.start.index, range.end.index],
        })
      }
    }

    for (const node of parseTree('go', text).children()) {
      const kind = node.kind()
      if (kind === 'comment') linked.add(/^\/\/(?:export|go:linkname|go:wasmexport) (\S+)/.exec(node.text())?.[1] ?? '')
      else if (kind === 'function_declaration') add(node, 'function', false)
      // Any method may be what satisfies an interface.
      else if (kind === 'method_declaration') add(node, 'method', true)
      else if (kind === 'type_declaration') for (const spec of specsOf(node)) add(spec, 'type', false)
      else if (kind === 'var_declaration' || kind === 'const_declaration') {
        // Taking a constant out of such a group would renumber those after it.
        const isCounted = kind === 'const_declaration' && node.find({ rule: { kind: 'iota' } }) !== null
        for (const spec of specsOf(node)) add(spec, 'value', isCounted)
      }
    }
    return found
  },
})

function specsOf(node: TreeNode): TreeNode[] {
  return node.children().flatMap((child) => {
    const kind = child.kind()
    if (kind === 'var_spec_list') return specsOf(child)
    return SPECS.has(kind) ? child : []
  })
}
