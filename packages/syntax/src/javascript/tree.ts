import { createRequire } from 'node:module'
import { once } from '@jidoka/core'
import type * as Oxc from 'oxc-parser'

const require = createRequire(import.meta.url)
const childKeys = once(() => (require('oxc-parser') as typeof Oxc).visitorKeys)

/** Visits nodes in source order, without recursion. Returning false skips a node's children. */
export function walkScript(root: Oxc.Node, visit: (node: Oxc.Node) => unknown): void {
  const keysByType = childKeys()
  for (let pending = [root], node; (node = pending.pop());) {
    if (visit(node) === false) continue
    const keys = keysByType[node.type] ?? []
    for (let index = keys.length - 1; index >= 0; index -= 1) {
      const child = (node as unknown as Record<string, Oxc.Node | (Oxc.Node | null)[] | null>)[keys[index] as string]
      if (!Array.isArray(child)) {
        if (child) pending.push(child)
      } else for (let at = child.length - 1; at >= 0; at -= 1) if (child[at]) pending.push(child[at] as Oxc.Node)
    }
  }
}
