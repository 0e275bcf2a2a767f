import { Graph, layout } from '@dagrejs/dagre'
import { curveBumpY, line } from 'd3-shape'
import type { Imports } from '../data.js'
import { type Arrow, arrowsBetween, type SortedArrow, sortArrows } from './arrows.js'
import { findingsCaption, workCaption } from './captions.js'
import type { Part } from './parts.js'
import { tally } from './totals.js'
import { number } from './words.js'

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
  label: Spot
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
const MOST_MARKED_ARROWS = 8
const MARGIN = 14
const HEAD_LENGTH = 7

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
    ranksep: 46,
    marginx: MARGIN,
    marginy: MARGIN,
  })
  const idOf = (part: Part): string => `part ${drawn.indexOf(part)}`
  const boxes = drawn.map((part): Box => ({ part, x: 0, y: 0, ...sizeOf(part) }))
  for (const box of boxes) graph.setNode(idOf(box.part), box)
  const edges = new Map(shown.map((arrow) => [arrow, { points: [] as Spot[], weight: arrow.isUpward ? 1 : 2 }]))
  for (const [{ from, to, isUpward }, edge] of edges) {
    graph.setEdge(idOf(isUpward ? to : from), idOf(isUpward ? from : to), edge, String(isUpward))
  }
  if (boxes.length > 0) layout(graph)
  // The layout's own width leaves out the arrows that pass beside all boxes.
  const bends = [...edges.values()].flatMap(({ points }) => points)
  const left = Math.min(MARGIN, ...bends.map(({ x }) => x)) - MARGIN
  for (const spot of new Set([...boxes, ...bends])) spot.x -= left
  const width = MARGIN + Math.max(0, ...boxes.map(({ x, width }) => x + width / 2), ...bends.map(({ x }) => x))

  const routes = arrows.map((arrow): Route => {
    const ends = arrow.isUpward ? [arrow.to, arrow.from] : [arrow.from, arrow.to]
    const [upper, lower] = ends.map((part) => boxes[drawn.indexOf(part)]) as [Box, Box]
    // The two arrows of a cycle must not cover each other.
    const downward = pointsBetween(
      upper,
      lower,
      edges.get(arrow)?.points.slice(1, -1) ?? [],
      boxes,
      arrow.isUpward ? 16 : 0,
    )
    const points = arrow.isUpward ? downward.toReversed() : downward
    const [a, b] = points.slice(1) as [Spot, Spot]
    // On the first bend, where arrows that share a target have not met yet.
    const label = { x: a.x + (b.x - a.x) * 0.22, y: a.y + (b.y - a.y) * 0.34 }
    return { ...arrow, path: curve(points) ?? '', label, isAlwaysShown: edges.has(arrow) }
  })
  const { height = 0 } = graph.graph() as Partial<Drawing>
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

const ruler = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D

/** The sizes of the fonts and the padding are those of `.card`. */
function sizeOf(part: Part): Pick<Box, 'width' | 'height'> {
  const widthOf = (text: string, size: number): number => {
    ruler.font = `600 ${size}px ${getComputedStyle(document.body).fontFamily}`
    return ruler.measureText(text).width
  }
  const workers = workCaption(part)
  const figures = `${findingsCaption(part)}${part.change ? ` ▲${number(Math.abs(part.change))}` : ''}`
  const text = Math.max(widthOf(part.label, 13.5), widthOf(figures, 12), widthOf(workers ?? '', 12) + 18)
  return { width: Math.min(270, Math.max(120, text + 42)), height: workers ? 72 : 52 }
}

const curve = line<Spot>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBumpY)

/** An arrow runs straight through each row of boxes, at the places that the layout kept free, and bends between rows. */
function pointsBetween(upper: Box, lower: Box, bends: readonly Spot[], boxes: readonly Box[], shift: number): Spot[] {
  const reachAt = (y: number): number => Math.max(0, ...boxes.filter((box) => box.y === y).map((box) => box.height / 2))
  const passes = bends.filter(({ y }) => reachAt(y) > 0)
  const portOf = (box: Box, towards: Spot): number =>
    box.x + shift + (box.width / 2 - 24) * Math.tanh((towards.x - box.x) / 300)
  const [start, end] = [portOf(upper, passes[0] ?? lower), portOf(lower, passes.at(-1) ?? upper)]
  return [
    { x: start, y: upper.y + upper.height / 2 + 1 },
    { x: start, y: upper.y + reachAt(upper.y) + HEAD_LENGTH },
    ...passes.flatMap(({ x, y }) => [-1, 1].map((side) => ({ x, y: y + side * reachAt(y) }))),
    { x: end, y: lower.y - reachAt(lower.y) - HEAD_LENGTH },
    { x: end, y: lower.y - lower.height / 2 - 1 },
  ]
}
