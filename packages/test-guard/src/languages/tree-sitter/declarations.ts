import { memoize, oncePer, type Snapshot } from '@jidoka/core'

/**
 * Finds the file that declares a name without parsing any. `filesOf` lists the candidates for a folder, and the first
 * group that takes part in a match of `declaration` is the name.
 */
export function declarationIndex(
  filesOf: (snapshot: Snapshot, folder: string) => readonly string[],
  declaration: RegExp,
): (snapshot: Snapshot, folder: string) => ReadonlyMap<string, string> {
  const indexes = oncePer((snapshot: Snapshot) =>
    memoize((folder) => {
      const [paths, homes] = [filesOf(snapshot, folder), new Map<string, string>()]
      snapshot.preload(paths)
      for (const path of paths.toReversed()) {
        for (const match of snapshot.peek(path)?.matchAll(declaration) ?? []) {
          homes.set(match.slice(1).find(Boolean) ?? '', path)
        }
      }
      return homes
    }),
  )
  return (snapshot, folder) => indexes(snapshot)(folder)
}
