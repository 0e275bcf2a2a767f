import { folderOf, isWithin, memoize, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { languageOf, type Layout } from '../program/layout.js'

const MANIFESTS = [
  'package.json',
  'pyproject.toml',
  'go.mod',
  'Cargo.toml',
  'pom.xml',
  'build.gradle',
  'build.gradle.kts',
]

/** The test files of the package that a path is in, nearest first. */
export function testsNear(path: string, snapshot: Snapshot, layout: Layout): string[] {
  const folders = upwardFrom(folderOf(path))
  const isPackage = (folder: string): boolean =>
    !layout.roleOf(`${folder}/_`).startsWith('support') &&
    MANIFESTS.some((name) => snapshot.entries.has(folder ? `${folder}/${name}` : name))
  const root = folders.find(isPackage) ?? ''
  const distanceOf = (test: string): number => folders.findIndex((folder) => isWithin(folder, test))
  const tests = testsUnder(snapshot)(layout)(root)
  return tests
    .map((test) => ({ test, distance: distanceOf(test) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ test }) => test)
}

export const testsUnder = oncePer((snapshot: Snapshot) =>
  oncePer((layout: Layout) =>
    memoize((root) =>
      snapshot.files.filter((path) => isWithin(root, path) && languageOf(path) && layout.holdsTests(path)),
    ),
  ),
)
