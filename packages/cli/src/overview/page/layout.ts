import { Graph, layout } from '@dagrejs/dagre'
import { curveBasis, line } from 'd3-shape'
import type { Imports } from '../data.js'
import { type Arrow, arrowsBetween, type SortedArrow, sortArrows } from './arrows.js'
import type { Part } from './parts.js'
import { tally } from './totals.js'

interface Spot {
  x: number
  y: number
}

/** `x` and `y` are its middle. */
export interface Box extends Spot {
  part: Part
  width: number
  height: number
}

export interface Route extends SortedArrow {
  path: string
  middle: Spot
  /** Otherwise it shows only with one of its ends. */
  isAlwaysShown: boolean
}

export interface Drawing {
  width: number
  height: number
  /** In reading order. */
  boxes: Box[]
  routes: Route[]
  /** The parts that have no arrow, or no room. */
  rest: Part[]
  /** How many of `rest` have arrows. */
  crowdedOut: number
}

/** More than this cannot be read. */
const MOST_BOXES = 20
const MOST_MARKED_ARROWS = 12

export function draw(parts: readonly Part[], imports: readonly Imports[]): Drawing {
  const all = arrowsBetween(parts, imports)
  const layers = parts.filter(({ rank }) => rank !== undefined)
  const candidates = layers.length > 0 ? layers : byImportance(all)
  const drawn = layers.length > 0 ? layers : candidates.slice(0, MOST_BOXES)
  const arrows = sortArrows(all.filter(({ from, to }) => drawn.includes(from) && drawn.includes(to)))
  const marked = arrows.filter(({ isUpward, breaches }) => isUpward && breaches === 0).slice(0, MOST_MARKED_ARROWS)
  const shown = arrows.filter(
    (arrow) => arrow.breaches > 0 || marked.includes(arrow) || !(arrow.isUpward || arrow.isImplied),
  )

  const graph = new Graph({ multigraph: true }).setGraph({
    nodesep: 14,
    edgesep: 14,
    ranksep: 40,
    marginx: 12,
    marginy: 14,
  })
  const idOf = (part: Part): string => `part ${drawn.indexOf(part)}`
  const boxes = drawn.map((part): Box => ({ part, x: 0, y: 0, ...sizeOf(part) }))
  for (const box of boxes) graph.setNode(idOf(box.part), box)
  const edges = new Map(shown.map((arrow) => [arrow, { points: [] as Spot[], weight: arrow.isUpward ? 1 : 2 }]))
  for (const [{ from, to, isUpward }, edge] of edges) {
    graph.setEdge(idOf(isUpward ? to : from), idOf(isUpward ? from : to), edge, String(isUpward))
  }
  if (boxes.length > 0) layout(graph)

  const routes = arrows.map((arrow): Route => {
    const ends = arrow.isUpward ? [arrow.to, arrow.from] : [arrow.from, arrow.to]
    const [upper, lower] = ends.map((part) => boxes[drawn.indexOf(part)]) as [Box, Box]
    const downward = pointsBetween(upper, lower, edges.get(arrow)?.points.slice(1, -1) ?? [])
    const path = curve(arrow.isUpward ? downward.toReversed() : downward) ?? ''
    return {
      ...arrow,
      path,
      middle: downward[Math.floor(downward.length / 2)] ?? upper,
      isAlwaysShown: edges.has(arrow),
    }
  })
  const { width = 0, height = 0 } = graph.graph() as Partial<Drawing>
  return {
    width,
    height,
    boxes: boxes.toSorted((a, b) => a.y - b.y || a.x - b.x),
    routes,
    rest: parts
      .filter((part) => !drawn.includes(part))
      .sort(
        (a, b) =>
          b.shared.length - a.shared.length ||
          b.branches.length - a.branches.length ||
          b.findings - a.findings ||
          b.files - a.files,
      ),
    crowdedOut: candidates.length - drawn.length,
  }
}

/** Those with a breach, and then those with the most imports. */
function byImportance(arrows: readonly Arrow[]): Part[] {
  const ends = arrows.flatMap((arrow) => [arrow.from, arrow.to].map((part) => ({ part, arrow })))
  const busiest = tally(
    ends,
    ({ part }) => part,
    ({ arrow }) => arrow.count,
  ).map(([part]) => part)
  return [...new Set([...ends.filter(({ arrow }) => arrow.breaches > 0).map(({ part }) => part), ...busiest])]
}

function sizeOf({ label, branches }: Part): Pick<Box, 'width' | 'height'> {
  const narrowest = branches.length > 0 ? 164 : 136
  return { width: Math.min(220, Math.max(narrowest, label.length * 7.6 + 50)), height: branches.length > 0 ? 74 : 52 }
}

const curve = line<Spot>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis)

/** It leaves the bottom of one box and meets the top of the other, each on the side towards which it runs. */
function pointsBetween(upper: Box, lower: Box, bends: readonly Spot[]): Spot[] {
  const port = (box: Box, towards: Spot, side: 1 | -1, stub: number): Spot => ({
    x: box.x + (box.width / 2 - 12) * Math.tanh((towards.x - box.x) / 260),
    y: box.y + side * (box.height / 2 + stub),
  })
  const [first = lower, last = upper] = [bends[0], bends.at(-1)]
  const [start, end] = [port(upper, first, 1, 1), port(lower, last, -1, 1)]
  const between = bends.length > 0 ? bends : [{ x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 }]
  return [start, port(upper, first, 1, 15), ...between, port(lower, last, -1, 15), end]
}
