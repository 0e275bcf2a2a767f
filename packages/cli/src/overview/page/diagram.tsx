import type { JSX } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { Card, type CardActions } from './card.js'
import type { Drawing, Route } from './layout.js'
import type { Part } from './parts.js'
import { count, number } from './words.js'

/** Below this the names cannot be read, so the drawing scrolls instead. */
const SMALLEST_SCALE = 0.72
const KINDS = ['plain', 'lit', 'cycle', 'breach'] as const

interface Props {
  drawing: Drawing
  /** The part whose every arrow shows. */
  focus: Part | undefined
  actions: CardActions
}

export function Diagram({ drawing, focus, actions }: Props): JSX.Element {
  const { width, height, boxes, routes } = drawing
  const frame = useRef<HTMLDivElement>(null)
  const [room, setRoom] = useState(width)
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? 0))
    if (frame.current) observer.observe(frame.current)
    return () => observer.disconnect()
  }, [])
  const scale = Math.max(SMALLEST_SCALE, Math.min(1, (room - 1) / width))
  useLayoutEffect(() => frame.current?.scrollTo({ left: (boxes[0]?.x ?? 0) * scale - room / 2 }), [drawing, room])

  const isLit = ({ from, to }: Route): boolean => from === focus || to === focus
  const kindOf = (route: Route): (typeof KINDS)[number] =>
    route.breaches > 0 ? 'breach' : route.isUpward ? 'cycle' : isLit(route) ? 'lit' : 'plain'
  const shown = routes
    .filter((route) => route.isAlwaysShown || isLit(route))
    .sort((a, b) => KINDS.indexOf(kindOf(a)) - KINDS.indexOf(kindOf(b)))
  return (
    <>
      <div class="frame" ref={frame}>
        <div class="diagram" style={{ width: `${width}px`, height: `${height}px`, zoom: String(scale) }}>
          <svg width={width} height={height} aria-hidden="true">
            {KINDS.map((kind) => (
              <marker
                id={`head-${kind}`}
                class={kind}
                viewBox="0 0 8 8"
                refX="7"
                refY="4"
                markerWidth="8"
                markerHeight="8"
                markerUnits="userSpaceOnUse"
                orient="auto"
              >
                <path d="M0 0 8 4 0 8z" />
              </marker>
            ))}
            {shown.map((route) => (
              <path
                class={`arrow ${kindOf(route)}`}
                d={route.path}
                stroke-width={Math.min(2.6, 1.1 + Math.log10(route.count) * 0.6)}
                marker-end={`url(#head-${kindOf(route)})`}
              >
                <title>{`${route.from.label} → ${route.to.label}: ${count(route.count, 'import')}`}</title>
              </path>
            ))}
          </svg>
          {boxes.map((box) => (
            <Card key={box.part.title} part={box.part} box={box} actions={actions} />
          ))}
          {shown
            .filter(({ breaches }) => breaches > 0)
            .map(({ from, to, breaches, label }) => (
              <button
                class="breach-count"
                style={{ left: `${label.x}px`, top: `${label.y}px` }}
                aria-label={`${count(breaches, 'breach', 'breaches')} from ${from.label} to ${to.label}`}
                onClick={() => actions.select(from)}
              >
                ✕ {number(breaches)}
              </button>
            ))}
        </div>
      </div>
      {width * scale > room && <p class="hint">← The map goes on to the sides →</p>}
    </>
  )
}
