import { folderOf, isWithin, memoize, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { languageOf, type Layout } from '../program/layout.js'
import { packageOf } from '../program/paths.js'

/** The test files of the package that a path is in, nearest first. */
export function testsNear(path: string, snapshot: Snapshot, layout: Layout): string[] {
  const folders = upwardFrom(folderOf(path))
  const distanceOf = (test: string): number => folders.findIndex((folder) => isWithin(folder, test))
  const tests = testsUnder(snapshot)(layout)(packageOf(folderOf(path), snapshot))
  return tests
    .map((test) => ({ test, distance: distanceOf(test) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ test }) => test)
}

const codeUnder = (isWanted: (path: string, layout: Layout) => boolean): FilesUnder =>
  oncePer((snapshot: Snapshot) =>
    oncePer((layout: Layout) =>
      memoize((root) =>
        snapshot.files.filter((path) => isWithin(root, path) && languageOf(path) && isWanted(path, layout)),
      ),
    ),
  )

type FilesUnder = (snapshot: Snapshot) => (layout: Layout) => (root: string) => string[]

export const testsUnder = codeUnder((path, layout) => layout.holdsTests(path))
/** Tests and their helpers. */
export const testCodeUnder = codeUnder((path, layout) => layout.roleOf(path) !== 'source')
