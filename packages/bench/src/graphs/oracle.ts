import type { Snapshot } from '@jidoka/core'
import type { Import, Language } from '@jidoka/syntax/languages'

/** A language's own tool, which gives the import graph that ours is held against. */
export interface Oracle {
  language: Language
  /** The tool's local edges, each as `from -> to`, and the units that it looked at. `args` follow the checkout on the command line. */
  graphOf(checkout: string, args: readonly string[]): { units: ReadonlySet<string>; edges: ReadonlySet<string> }
  /** What the tool calls the module, package or crate of a file. */
  unitOf(snapshot: Snapshot, file: string): string | undefined
  /** Whether the tool sees such an import at all. */
  counts?(one: Import, file: string): boolean
}
