import { childOf, MANIFEST_NAMES, type Snapshot, upwardFrom } from '@jidoka/core'
import { isSupportPath } from '@jidoka/syntax/languages'

/** The folder of the package that a folder is in. A fixture's manifest makes no package. */
export function packageOf(folder: string, snapshot: Snapshot): string {
  const isPackage = (above: string): boolean =>
    !isSupportPath(`${above}/_`) && MANIFEST_NAMES.some((name) => snapshot.entries.has(childOf(above, name)))
  return upwardFrom(folder).find(isPackage) ?? ''
}
