import { childOf, folderOf, isWithin, memoize, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'

import { MANIFEST } from './manifest.js'
import { type Project, projectAt } from './tsconfig.js'

const MAIN_CONFIGS = ['tsconfig.json', 'jsconfig.json']
/** Found by the build tool rather than by TypeScript, so they count only where there is no main one. */
const OTHER_CONFIGS = ['tsconfig.app.json', 'tsconfig.base.json']

const finders = oncePer((snapshot: Snapshot) => {
  /** For each folder upward that has any, the projects that might own a file here. */
  const levelsOf = memoize((folder): Project[][] =>
    upwardFrom(folder)
      .map((home) => projectsIn(snapshot, home, folder))
      .filter((level) => level.length > 0),
  )
  return memoize((file): readonly Project[] => {
    const levels = levelsOf(folderOf(file))
    const [nearest = []] = levels
    const [first, ...others] = levels.flat()
    // Matching `include` is the costly part, and most often all candidates inherit the same aliases.
    if (first === undefined || others.every((other) => resolvesAlike(first, other))) return nearest.slice(0, 1)
    const owner = levels.flat().find((project) => project.includes(file))
    return [...new Set([...(owner ? [owner] : []), ...nearest])]
  })
})

/** The projects whose aliases apply to a file: the one that includes it, then the nearest and those it refers to. */
export function projectsOf(snapshot: Snapshot, file: string): readonly Project[] {
  return finders(snapshot)(file)
}

function projectsIn(snapshot: Snapshot, home: string, folder: string): Project[] {
  const named = (names: readonly string[]): Project[] =>
    names.flatMap((name) => projectAt(snapshot, childOf(home, name)) ?? [])
  const mains = named(MAIN_CONFIGS)
  const found = new Set(mains.length > 0 ? mains : named(OTHER_CONFIGS))
  for (const project of found) {
    for (const { path, place, isPackage } of referencesOf(snapshot)(project)) {
      // A reference to another package's tsconfig is a dependency, not a part of this project.
      const isPart = isWithin(place, folder) || (!isPackage && isWithin(home, path))
      const part = isPart ? projectAt(snapshot, path) : undefined
      if (part) found.add(part)
    }
  }
  return [...found]
}

/** A root config may list hundreds, and every folder goes through them. */
const referencesOf = oncePer((snapshot: Snapshot) =>
  oncePer(({ references }: Project) =>
    references.map((path) => {
      const place = folderOf(path)
      return { path, place, isPackage: snapshot.entries.has(childOf(place, MANIFEST)) }
    }),
  ),
)

function resolvesAlike(a: Project, b: Project): boolean {
  return a.aliasOf === b.aliasOf && a.homes === b.homes
}
