// Finds the file of a class by its path. A file is parsed only where its path does not show its package.
import { childOf, folderOf, groupBy, memoize, nameOf, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { header } from './imports.js'
import { roleOf } from './roles.js'

export const MANIFESTS = ['pom.xml', 'build.gradle', 'build.gradle.kts']
const SOURCE_ROOT = /(?:^|\/)src\/[^/]+\/java\d*\//
const RESOURCES = /(?:^|\/)src\/\w+\/resources\//

const indexOf = oncePer((snapshot: Snapshot) => {
  const files = snapshot.files.filter((file) => file.endsWith('.java'))
  const folders = groupBy(files, folderOf)
  return {
    byName: groupBy(files, (file) => nameOf(file).slice(0, -'.java'.length)),
    inPackage: memoize((name): string[] => {
      const ending = `/${name.replaceAll('.', '/')}`
      return [...folders].flatMap(([folder, inside]) =>
        `/${folder}`.endsWith(ending) && isInPackage(snapshot, inside[0] ?? '', name) ? inside : [],
      )
    }),
    homeOf: memoize((folder) =>
      upwardFrom(folder).find((above) => MANIFESTS.some((name) => snapshot.entries.has(childOf(above, name)))),
    ),
  }
})

/** The folder of the Maven or Gradle module. */
export function homeOf(snapshot: Snapshot, file: string): string | undefined {
  return indexOf(snapshot).homeOf(folderOf(file))
}

export function filesInPackage(snapshot: Snapshot, name: string): readonly string[] {
  return indexOf(snapshot).inPackage(name)
}

export const isMain = (file: string): boolean => roleOf(file) === 'source'

/** The package that the layout of Maven and Gradle gives to a file. */
function packageByPath(file: string): string | undefined {
  const root = SOURCE_ROOT.exec(file)
  return root ? folderOf(file.slice(root.index + root[0].length)).replaceAll('/', '.') : undefined
}

function isInPackage(snapshot: Snapshot, file: string, name: string): boolean {
  return (packageByPath(file) ?? snapshot.facts(header, file)?.package) === name
}

export function hasClassNamed(snapshot: Snapshot, name: string): boolean {
  return indexOf(snapshot).byName.has(name)
}

/** The file of a top-level class, as `from` sees it. */
export function findClass(snapshot: Snapshot, from: string, packageName: string, name: string): string | undefined {
  const named = indexOf(snapshot).byName.get(name) ?? []
  const home = homeOf(snapshot, from)
  // Java files among resources are data, and the unnamed package does not reach across modules.
  const visible = named.filter((file) => !RESOURCES.test(file) || RESOURCES.test(from))
  const found = visible.filter(
    (file) => (packageName !== '' || homeOf(snapshot, file) === home) && isInPackage(snapshot, file, packageName),
  )
  const rank = (file: string): number =>
    (folderOf(file) === folderOf(from) ? 4000 : 0) +
    (homeOf(snapshot, file) === home ? 2000 : 0) +
    (isMain(file) ? 1000 : 0) +
    sharedDepth(file, from)
  return found.sort((a, b) => rank(b) - rank(a))[0]
}

/** The compiler does not insist that a file's folder matches its package. */
export function findMisplaced(snapshot: Snapshot, packageName: string, name: string): string | undefined {
  const named = (indexOf(snapshot).byName.get(name) ?? []).filter((file) => packageByPath(file) !== undefined)
  return named.find((file) => snapshot.facts(header, file)?.package === packageName)
}

function sharedDepth(a: string, b: string): number {
  const others = b.split('/')
  const parts = a.split('/')
  const depth = parts.findIndex((part, index) => part !== others[index])
  return depth === -1 ? parts.length : depth
}
