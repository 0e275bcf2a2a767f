import type { JSX } from 'preact'
import { findingsCaption, workCaption } from './captions.js'
import { Change } from './change.js'
import type { Box } from './layout.js'
import type { Part } from './parts.js'

export interface CardActions {
  selected: Part | undefined
  select(part: Part | undefined): void
  point(part: Part | undefined): void
  open(part: Part): void
}

export function Card({ part, box, actions }: { part: Part; box?: Box; actions: CardActions }): JSX.Element {
  const { label, title, findings, change, shared, canOpen } = part
  const isSelected = actions.selected === part
  const place = box && {
    left: `${box.x - box.width / 2}px`,
    top: `${box.y - box.height / 2}px`,
    width: `${box.width}px`,
    height: `${box.height}px`,
  }
  const workers = workCaption(part)
  return (
    <div
      class={['card', findings > 0 && 'has-findings', shared.length > 0 && 'shared', isSelected && 'selected']
        .filter(Boolean)
        .join(' ')}
      style={place}
      onMouseEnter={() => actions.point(part)}
      onMouseLeave={() => actions.point(undefined)}
    >
      <button
        class="face"
        title={title}
        aria-pressed={isSelected}
        onClick={() => actions.select(isSelected ? undefined : part)}
      >
        <bdi class="name">{label}</bdi>
        <span class="figures">
          {findingsCaption(part)} <Change by={change} />
        </span>
        {workers && (
          <span class="workers">
            <BranchIcon /> {workers}
          </span>
        )}
      </button>
      {canOpen && (
        <button class="open" aria-label={`Open ${label}`} title={`Open ${label}`} onClick={() => actions.open(part)}>
          ›
        </button>
      )}
    </div>
  )
}

export function BranchIcon(): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 12 12" aria-hidden="true">
      <path d="M3 3.8v4.4M9 5c0 2-6 1-6 3" />
      <circle cx="3" cy="2.3" r="1.4" />
      <circle cx="3" cy="9.7" r="1.4" />
      <circle cx="9" cy="3.5" r="1.4" />
    </svg>
  )
}
