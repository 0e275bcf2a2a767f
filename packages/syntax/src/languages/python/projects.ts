// The projects in a repository, and the folders in which Python would look for a file's modules.
import {
  childOf,
  folderOf,
  groupBy,
  isTestData,
  isVendored,
  isWithin,
  memoize,
  oncePer,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { manifestsAbove, manifestsIn } from './manifests.js'
import { modulesOf } from './names.js'

const MARKERS = ['pyproject.toml', 'setup.py', 'setup.cfg']
/** Every project has its own, and installs none of them. */
const PRIVATE = /^(?:tests?|docs?|examples?|scripts|conftest|setup|main)$/

export interface Project {
  readonly folder: string
  readonly name: string | undefined
  readonly roots: readonly string[]
}

export function isPackage(snapshot: Snapshot, folder: string): boolean {
  return ['__init__.py', '__init__.pyi'].some((name) => snapshot.kindOf(childOf(folder, name)) === 'file')
}

function isProject(snapshot: Snapshot, folder: string): boolean {
  // A module of a package may be called `setup`.
  const markers = isPackage(snapshot, folder) ? ['pyproject.toml'] : MARKERS
  return markers.some((name) => snapshot.entries.has(childOf(folder, name)))
}

export function homeOf(snapshot: Snapshot, file: string): string | undefined {
  return upwardFrom(folderOf(file)).find((folder) => isProject(snapshot, folder))
}

function projectAt(snapshot: Snapshot, folder: string): Project {
  const manifests = manifestsIn(snapshot)(folder)
  const source = childOf(folder, 'src')
  const usual = snapshot.kindOf(source) === 'folder' ? [source, folder] : [folder]
  const roots = [...new Set([...manifests.flatMap((manifest) => manifest.roots), ...usual])]
  return { folder, name: manifests.find(({ name }) => name !== undefined)?.name, roots }
}

export const projectsOf = oncePer((snapshot: Snapshot): readonly Project[] => {
  const markers = snapshot.files.filter(
    (path) => MARKERS.some((name) => path.endsWith(name)) && !isTestData(path) && !isVendored(path),
  )
  snapshot.preload(markers)
  const folders = [...new Set(markers.map(folderOf))].filter((folder) => isProject(snapshot, folder))
  return folders.map((folder) => projectAt(snapshot, folder))
})

/** By top-level name, the projects that would install it, and where they keep it. */
export const installedOf = oncePer((snapshot: Snapshot) => {
  const tops = projectsOf(snapshot).flatMap((project) =>
    project.roots.flatMap((root) =>
      snapshot.children(root).flatMap((child) => {
        const top = child.replace(/\.pyi?$/, '')
        // A loose module beside a manifest is a script, unless the project is named after it.
        const isScript = top !== child && root === project.folder && !modulesOf(project.name ?? '').includes(top)
        return isScript || PRIVATE.test(top) ? [] : { top, project, path: childOf(root, top) }
      }),
    ),
  )
  return groupBy(tops, ({ top }) => top)
})

export interface Surroundings {
  /** The folders that the projects around it put on the module path, nearest first. */
  readonly roots: readonly string[]
  /** The folders at or above it that are not packages, so that a program may start there. */
  readonly starts: readonly string[]
  readonly renamed: readonly (readonly [name: string, folder: string])[]
  /** By top-level module, the dependencies that install it. */
  readonly declared: ReadonlyMap<string, readonly { name: string }[]>
}

const declaredIn = oncePer((snapshot: Snapshot) =>
  memoize((folder) => {
    const requirements = manifestsAbove(snapshot, folder).flatMap((manifest) => manifest.requirements)
    const modules = requirements.flatMap(({ name }) => modulesOf(name).map((module) => ({ module, name })))
    return groupBy(modules, ({ module }) => module)
  }),
)

export const surroundingsOf = oncePer((snapshot: Snapshot) =>
  memoize((folder): Surroundings => {
    const upward = upwardFrom(folder)
    const homes = upward.filter((one) => one === '' || isProject(snapshot, one))
    const packages = upward.filter((one) => isPackage(snapshot, one) && !homes.some((home) => isWithin(one, home)))
    return {
      roots: homes.flatMap((home) => projectAt(snapshot, home).roots),
      starts: upward.filter((one) => !packages.includes(one)),
      renamed: manifestsAbove(snapshot, folder).flatMap((manifest) => manifest.renamed),
      declared: declaredIn(snapshot)(upward.find((one) => manifestsIn(snapshot)(one).length > 0) ?? ''),
    }
  }),
)

/** The dotted name by which a file is imported, and the folder that the name starts from. */
export function moduleOf(snapshot: Snapshot, file: string): { name: string; root: string } {
  const { roots, starts, renamed } = surroundingsOf(snapshot)(folderOf(file))
  const dotted = (root: string): string[] =>
    file
      .slice(root === '' ? 0 : root.length + 1)
      .replace(/(?:(?:^|\/)__init__)?\.pyi?$/, '')
      .split('/')
      .filter((part) => part !== '')
  const [alias, folder] = renamed.find(([, place]) => isWithin(place, file)) ?? []
  if (folder !== undefined) return { name: [alias, ...dotted(folder)].join('.'), root: folder }
  const around = roots.filter((root) => isWithin(root, file) && starts.includes(root))
  const [nearest = ''] = around.sort((a, b) => b.length - a.length)
  const top = upwardFrom(folderOf(file)).findLast((one) => one.length > nearest.length && isPackage(snapshot, one))
  // Below a root that a project names, folders above the first package are a namespace.
  const isNamed = nearest !== '' || homeOf(snapshot, file) !== undefined
  const root = top === undefined || isNamed ? nearest : folderOf(top)
  return { name: dotted(root).join('.'), root }
}
