// What `jidoka report` counts.
import type { Snapshot } from '@jidoka/core'
import { CODE, looksForeign } from './files.js'
import { directivesOf } from './suppression/scan.js'

/** The directive of each comment, attribute and annotation in a file that silences a tool. */
export function suppressionsIn(snapshot: Snapshot, path: string): readonly string[] {
  return (CODE.test(path) && !looksForeign(path) && snapshot.facts(directivesOf, path)) || []
}
