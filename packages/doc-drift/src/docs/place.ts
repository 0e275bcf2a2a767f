import { locator, memoize, oncePer, type Snapshot, type Span } from '@jidoka/core'
import type { Nodes } from 'mdast'

/** Offsets in a text. Facts keep these, and lines are worked out only for what is reported. */
export interface Range {
  start: number
  end: number
}

export function rangeOf({ position }: Pick<Nodes, 'position'>): Range {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 }
}

const locators = oncePer((snapshot: Snapshot) => memoize((path) => locator(snapshot.text(path) ?? '')))

export function spanIn(snapshot: Snapshot, path: string, { start, end }: Range): Span {
  return locators(snapshot)(path)(start, end)
}
