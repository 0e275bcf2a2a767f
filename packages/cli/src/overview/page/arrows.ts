import type { Imports } from '../data.js'
import { ownersOf, type Part } from './parts.js'

export interface Arrow {
  from: Part
  to: Part
  count: number
  breaches: number
}

export interface SortedArrow extends Arrow {
  /** It runs against the order of the layers or, without layers, closes a cycle. */
  isUpward: boolean
  /** A chain of other arrows leads the same way. */
  isImplied: boolean
}

/** The imports between different parts, the most first. */
export function arrowsBetween(parts: readonly Part[], imports: readonly Imports[]): Arrow[] {
  const owners = ownersOf(parts)
  const byEnds = new Map(parts.map((part) => [part, new Map<Part, Arrow>()]))
  for (const { count, breaches, ...ends } of imports) {
    const [from, to] = [owners.get(ends.from), owners.get(ends.to)]
    if (!from || !to || from === to) continue
    const known = byEnds.get(from)?.get(to) ?? { from, to, count: 0, breaches: 0 }
    byEnds.get(from)?.set(to, { from, to, count: known.count + count, breaches: known.breaches + breaches })
  }
  return [...byEnds.values()].flatMap((arrows) => [...arrows.values()]).sort((a, b) => b.count - a.count)
}

/** Takes the heaviest first, so that in a cycle the lightest is the one that points up. */
export function sortArrows(arrows: readonly Arrow[]): SortedArrow[] {
  const below = new Map<Part, Part[]>()
  const leadsTo = (starts: readonly Part[], goal: Part): boolean => {
    const reached = new Set(starts)
    for (const part of reached) for (const next of below.get(part) ?? []) reached.add(next)
    return reached.has(goal)
  }
  const directed = arrows.map((arrow) => {
    const { from, to } = arrow
    const isUpward = from.rank !== undefined && to.rank !== undefined ? from.rank > to.rank : leadsTo([to], from)
    if (!isUpward) below.set(from, [...(below.get(from) ?? []), to])
    return { ...arrow, isUpward }
  })
  return directed.map((arrow) => {
    const others = (below.get(arrow.from) ?? []).filter((part) => part !== arrow.to)
    return { ...arrow, isImplied: !arrow.isUpward && leadsTo(others, arrow.to) }
  })
}
