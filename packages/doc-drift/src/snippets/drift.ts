import type { Problem } from '@jidoka/core'

/** How a fence differs from its source. */
export interface Drift extends Pick<Problem, 'key' | 'target' | 'message' | 'doubtful' | 'edits'> {
  /** The source to copy, as a fix names it; or else a whole fix. */
  remedy: { copy: string; before: string; after: string; content?: string } | string
}
