// A project's test harness can be thousands of lines. Only what is small, or asserts, is worth evaluating.
import { oncePer } from '@jidoka/core'
import type { FunctionExpression } from '../program/form.js'
import { walk } from '../program/walk.js'
import type { Closure } from './runtime.js'

const SMALL = 200
const MAX_DEPTH = 2
const TESTING_NAME = /^(expect\w*|assert|(it|test|describe|suite)|(before|after)(Each|All))$/

const outlineOf = oncePer((node: FunctionExpression) => {
  const outline = { size: 0, asserts: false, callees: new Set<string>() }
  walk([node], (part) => {
    outline.size += 1
    if (part.kind === 'assert' || part.kind === 'fail' || part.kind === 'test' || part.kind === 'skip')
      outline.asserts = true
    if (part.kind === 'name' && TESTING_NAME.test(part.name)) outline.asserts = true
    if (
      part.kind === 'member' &&
      (/^(assert|expect|should)$/.test(part.name) || (part.of.kind === 'name' && part.of.name === 't'))
    )
      outline.asserts = true
    if (part.kind === 'call' && part.callee.kind === 'name') outline.callees.add(part.callee.name)
  })
  return outline
})

function mayAssert({ node, scope }: Closure, seen: Set<FunctionExpression>): boolean {
  if (seen.has(node)) return false
  seen.add(node)
  const { asserts, callees } = outlineOf(node)
  return (
    asserts ||
    [...callees].some((name) => {
      const value = scope.find(name)?.value
      return (
        typeof value === 'object' &&
        (value.native !== undefined || (value.closure !== undefined && mayAssert(value.closure, seen)))
      )
    })
  )
}

/** `stack` has the functions that are being inlined already. */
export function isWorthInlining(closure: Closure, stack: readonly Closure[], testPath: string): boolean {
  const isForeign = ({ scope }: Closure): boolean => scope.module.path !== testPath
  if (!isForeign(closure) || mayAssert(closure, new Set())) return true
  const depth = stack.filter((outer) => isForeign(outer) && !outlineOf(outer.node).asserts).length
  return depth < MAX_DEPTH && outlineOf(closure.node).size <= SMALL
}
