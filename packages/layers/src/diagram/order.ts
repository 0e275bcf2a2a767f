import { componentsFrom } from '../graph/components.js'

/** How many imports run from one node to another. */
export type Weight = (from: number, to: number) => number

/** The search is exact up to this many nodes in one knot, and takes 2^n steps. */
const EXACT_LIMIT = 16

/** The nodes 0 to `size` - 1, top down, so that the least weight points upward. */
export function bestOrder(size: number, weight: Weight): number[] {
  const nodes = Array.from({ length: size }, (_, node) => node)
  const knots = componentsFrom(nodes.toReversed(), (from) => nodes.filter((to) => weight(from, to) > 0)).reverse()
  return knots.flatMap((knot) => (knot.length <= EXACT_LIMIT ? exactOrder(knot, weight) : siftedOrder(knot, weight)))
}

export function weightAgainst(order: readonly number[], weight: Weight): number {
  return sum(order.map((from, rank) => sum(order.slice(0, rank).map((to) => weight(from, to)))))
}

/** For each set of nodes that could be on top, the cheapest way to stack them. */
function exactOrder(nodes: readonly number[], weight: Weight): number[] {
  const weights = nodes.map((from) => nodes.map((to) => weight(from, to)))
  const costs = new Float64Array(2 ** nodes.length).fill(Infinity).fill(0, 0, 1)
  const lowest = new Uint8Array(costs.length)
  for (let above = 0; above < costs.length; above += 1) {
    for (const [next, row] of weights.entries()) {
      const set = above | (1 << next)
      if (set === above) continue
      const cost = row.reduce((total, each, to) => (above & (1 << to) ? total + each : total), costs[above] ?? 0)
      if (cost < (costs[set] ?? 0)) [costs[set], lowest[set]] = [cost, next]
    }
  }
  const order: number[] = []
  for (let set = costs.length - 1; set > 0; set ^= 1 << (lowest[set] ?? 0)) order.unshift(nodes[lowest[set] ?? 0] ?? 0)
  return order
}

/** Starts with the heaviest importers on top, then moves single nodes to their best rank until none gains. */
function siftedOrder(nodes: readonly number[], weight: Weight): number[] {
  const pull = (node: number, other: number): number => weight(node, other) - weight(other, node)
  const surplus = (node: number): number => sum(nodes.map((other) => pull(node, other)))
  let order = nodes.toSorted((a, b) => surplus(b) - surplus(a))
  for (let hasMoved = true; hasMoved;) {
    hasMoved = false
    for (const node of nodes) {
      const others = order.filter((other) => other !== node)
      const costs = [0]
      for (const other of others) costs.push((costs.at(-1) ?? 0) + pull(node, other))
      const least = Math.min(...costs)
      if (least === costs[order.indexOf(node)]) continue
      order = others.toSpliced(costs.indexOf(least), 0, node)
      hasMoved = true
    }
  }
  return order
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0)
}
