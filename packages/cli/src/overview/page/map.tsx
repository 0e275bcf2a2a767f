import type { JSX } from 'preact'
import { useMemo, useRef, useState } from 'preact/hooks'
import { arrowsBetween } from './arrows.js'
import { BranchIcon, Card, type CardActions } from './card.js'
import { Details } from './details.js'
import { Diagram } from './diagram.js'
import type { Filter } from './findings.js'
import { draw } from './layout.js'
import { More } from './more.js'
import type { Atlas, Part } from './parts.js'
import { count } from './words.js'

interface Level {
  part: Part
  parts: Part[]
}

export function ArchitectureMap({
  atlas,
  showFindings,
}: {
  atlas: Atlas
  showFindings(filter: Filter): void
}): JSX.Element {
  const { imports, layers } = atlas.repository
  const levelOf = (part: Part): Level => ({ part, parts: atlas.partsIn(part) })
  const [trail, setTrail] = useState(() => [levelOf(atlas.whole)])
  const [selected, select] = useState<Part | undefined>(undefined)
  const [pointed, point] = useState<Part | undefined>(undefined)
  const crumbs = useRef<HTMLElement>(null)
  const level = trail.at(-1) as Level
  const drawing = useMemo(() => draw(level.parts, imports), [level])

  const part = selected ?? level.part
  const arrows = useMemo(() => {
    // What lies outside this level goes by the name that it has further up.
    const levels = selected ? trail : trail.slice(0, -1)
    return arrowsBetween(
      levels.flatMap(({ parts }) => parts),
      imports,
    )
  }, [trail, selected])
  const goTo = (next: Level[]): void => {
    setTrail(next)
    select(undefined)
    point(undefined)
    crumbs.current?.focus()
  }
  const actions: CardActions = { selected, select, point, open: (inner) => goTo([...trail, levelOf(inner)]) }
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key === 'Escape' && selected) select(undefined)
    else if (key === 'Escape' && trail.length > 1) goTo(trail.slice(0, -1))
  }
  const isLayered = layers.length > 0 && trail.length === 1
  const key = trail.map((each) => each.part.title).join('\n')

  return (
    <section id="map" aria-labelledby="map-heading" onKeyDown={onKeyDown}>
      <h2 id="map-heading">Architecture</h2>
      <p class="lead">
        {layers.length > 0
          ? 'The declared layers and their real imports.'
          : 'No layers are declared, so the folders are stacked by their imports.'}{' '}
        Select a box for its findings and all its arrows, or open it with ›.
      </p>
      <div class="panel map">
        <div class="canvas">
          <nav class="crumbs" aria-label="Level of the map" tabIndex={-1} ref={crumbs}>
            {trail.map((each, index) =>
              each === level ? (
                <bdi aria-current="location">{each.part.label}</bdi>
              ) : (
                <button class="link" onClick={() => goTo(trail.slice(0, index + 1))}>
                  {each.part.label}
                </button>
              ),
            )}
          </nav>
          {level.parts.length === 0 && <p class="empty">There are no files yet.</p>}
          {drawing.boxes.length > 0 && (
            <Diagram key={key} drawing={drawing} focus={pointed ?? selected} actions={actions} />
          )}
          {drawing.boxes.length > 0 && drawing.rest.length > 0 && (
            <h3 class="rest-heading">
              {isLayered
                ? 'Outside the layers'
                : drawing.crowdedOut > 0
                  ? `${count(drawing.rest.length, 'more folder')}, with fewer imports or none`
                  : 'No imports to or from the others'}
            </h3>
          )}
          <More key={`rest ${key}`} items={drawing.rest} first={drawing.boxes.length > 0 ? 10 : 40} class="rest">
            {(each) => (
              <li>
                <Card part={each} actions={actions} />
              </li>
            )}
          </More>
          <ul class="legend" aria-label="Legend">
            <li>
              <i class="stroke plain" /> imports (hidden where a chain of arrows leads the same way)
            </li>
            {layers.length > 0 && (
              <li>
                <i class="stroke breach" /> breach
              </li>
            )}
            {!isLayered && (
              <li>
                <i class="stroke cycle" /> closes a cycle
              </li>
            )}
            <li>
              <BranchIcon /> at work
            </li>
          </ul>
        </div>
        <Details key={part.title} atlas={atlas} part={part} arrows={arrows} showFindings={showFindings} />
      </div>
      {selected && (
        <a class="to-details" href="#details">
          Details of <bdi>{selected.label}</bdi> ↓
        </a>
      )}
    </section>
  )
}
