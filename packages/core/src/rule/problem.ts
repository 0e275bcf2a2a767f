import type { Span } from '../text/span.js'

/** Replaces a stretch of a file's text. Offsets count in the text as a snapshot gives it. */
export interface Edit {
  /** Defaults to the problem's file. */
  file?: string
  start: number
  end: number
  text: string
}

export type Review = 'required' | 'advised'

/** What a rule returns. The engine adds the rule, the severity and the fingerprint to make it a finding. */
export interface Problem {
  /** The path after the change; for a deleted file, the path that it had. */
  file: string
  /** Defaults to the top of the file. */
  at?: Partial<Span> & { line: number }
  /** What is wrong, with the specifics. */
  message: string
  /** What running the tests showed, in a sentence that follows the message. */
  witness?: string
  /** Why it matters, where the rule's own `why` does not fit. */
  why?: string
  /** What to do. Never a waiver, a suppression or a higher limit. */
  fix: string
  /**
   * What was found, free of line numbers, paths and layout. Problems in one file with the same key and target are
   * alike, and the fingerprint derives from it.
   */
  key: string
  /** Another file that is part of the problem's identity. It is followed through renames. */
  target?: string
  /** A size, such as a word count. An old problem blocks again when this grows. */
  measure?: number
  /** The evidence is not conclusive: a warning under every preset. */
  doubtful?: boolean
  /** A warning that a person must approve in CI, or should read. It takes the place of `doubtful`. */
  review?: Review
  /** It takes away a run of jidoka itself, so it counts in the report-only stage too. */
  weakensGate?: boolean
  /** For a rule that decides by a table: the cell, and the facts that led there. `jidoka explain` shows them. */
  decision?: { cell: string; facts: readonly (readonly [name: string, text: string])[] }
  /** Lines that the change took out, from `line` of the base on. They are shown in place of the code at `at`. */
  removed?: { line: number; lines: readonly string[] }
  /** A safe repair, which `--fix` applies. */
  edits?: readonly Edit[]
}

export type Wording = Pick<Problem, 'message' | 'fix'>
