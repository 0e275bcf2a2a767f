import { childOf, groupBy, nameOf, type Snapshot, upwardFrom } from '@jidoka/core'
import type { Packages } from '../language.js'
import { MANIFESTS } from './classes.js'
import { gradleDependencies } from './gradle.js'
import { mavenDependencies } from './maven.js'

const UNBOUNDED = /^(?:LATEST|RELEASE|latest\.\w+)$|(?:^|\.)\+$|,\s*[)[\]]$/

/** Nearest first. */
export function manifestsAbove(snapshot: Snapshot, folder: string): string[] {
  return upwardFrom(folder)
    .flatMap((above) => MANIFESTS.map((name) => childOf(above, name)))
    .filter((path) => snapshot.entries.has(path))
}

export const packages: Packages = {
  isManifest: (path) => MANIFESTS.includes(nameOf(path)),

  dependenciesOf(snapshot, manifest) {
    const all = (nameOf(manifest) === 'pom.xml' ? mavenDependencies : gradleDependencies)(snapshot, manifest)
    return [...groupBy(all, ({ name }) => name)].map(([name, mentions]) => ({
      name,
      isUnbounded: mentions.some(({ version }) => UNBOUNDED.test(version)),
      // Coordinates do not tell which packages a library holds.
      isIndirect: true,
      needles: [],
    }))
  },

  // Maven has no lock file, and Gradle's covers only the configurations that a build chooses.
  lockWithout: () => undefined,
}
