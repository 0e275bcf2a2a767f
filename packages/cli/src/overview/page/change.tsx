import type { JSX } from 'preact'
import { number } from './words.js'

export type Better = 'lower' | 'higher' | 'neither'

/** A rise or a fall, by its sign as well as its colour. */
export function Change({ by = 0, better = 'lower' }: { by?: number; better?: Better }): JSX.Element | null {
  if (by === 0) return null
  const tone = better === 'neither' ? '' : by < 0 === (better === 'lower') ? 'good' : 'bad'
  return (
    <span class={`change ${tone}`} role="img" aria-label={`${by > 0 ? 'up' : 'down'} ${number(Math.abs(by))}`}>
      {by > 0 ? '▲' : '▼'}
      {number(Math.abs(by))}
    </span>
  )
}
