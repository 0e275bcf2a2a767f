import { memoize, oncePer, type Snapshot } from '@jidoka/core'
import { isComponent, isModule, typeExportsOf } from '@jidoka/syntax/javascript'
import { type Import, languageOf } from '@jidoka/syntax/languages'
import { componentsFrom } from './components.js'
import { edgesOf, importsIn, isDeclaration, isLocal, type LocalEdge, preloadImports } from './edges.js'

/** A strongly connected component: files that all reach one another as they load, each with its imports of the others. */
export type CycleGroup = ReadonlyMap<string, readonly LocalEdge[]>

const TYPESCRIPT = /\.[cm]?tsx?$/

/** An import with `?raw`, `?worker` or the like does not run the file. */
const runsModule = (specifier: string): boolean => !/[?!]/.test(specifier)

export const loadsAsFile = (path: string): boolean => languageOf(path)?.cycles === 'files'

/** The imports that run when a file loads. */
export function eagerImports(snapshot: Snapshot, file: string): Import[] {
  return importsIn(snapshot, file).filter(({ kind, specifier }) => kind === 'eager' && runsModule(specifier))
}

const graphs = oncePer((snapshot: Snapshot) =>
  memoize((file) =>
    edgesOf(snapshot, file, eagerImports(snapshot, file))
      .filter(isLocal)
      .filter((edge) => loadsAsFile(edge.to.path) && !isDeclaration(edge.to.path) && !isSelfReference(edge)),
  ),
)

export function eagerEdges(snapshot: Snapshot, file: string): readonly LocalEdge[] {
  return graphs(snapshot)(file)
}

/** A recursive component, `import * as self` and a Python package name their own file on purpose. */
function isSelfReference({ file, to, names }: LocalEdge): boolean {
  return to.path === file && (isComponent(file) || !isModule(file) || names.includes('*'))
}

/** Each file that has been searched, and its cycle group if it is in one. */
const searched = oncePer<Snapshot, Map<string, CycleGroup | undefined>>(() => new Map())

/** The cycle groups that hold any of some files. Only what those files reach is read, and only once. */
export function cycleGroupsAround(snapshot: Snapshot, files: readonly string[]): CycleGroup[] {
  const known = searched(snapshot)
  const fresh = new Set<string>()
  for (let wave = files; wave.length > 0;) {
    wave = [...new Set(wave)].filter((file) => !known.has(file) && !fresh.has(file))
    for (const file of wave) fresh.add(file)
    preloadImports(snapshot, wave)
    wave = wave.flatMap((file) => eagerEdges(snapshot, file).map(({ to }) => to.path))
  }
  const cycleGroups = cycleGroupsAmong(snapshot, fresh)
  for (const file of fresh) known.set(file, undefined)
  for (const cycleGroup of cycleGroups) for (const file of cycleGroup.keys()) known.set(file, cycleGroup)
  return [...new Set(files.flatMap((file) => known.get(file) ?? []))]
}

function cycleGroupsAmong(snapshot: Snapshot, files: ReadonlySet<string>): CycleGroup[] {
  // Only the target knows whether `export { A } from` passes on a type, and that is worth asking only inside a cycle group.
  return cycleGroupsOf(files, (file) => eagerEdges(snapshot, file).filter(({ to }) => files.has(to.path))).flatMap(
    (rough) =>
      cycleGroupsOf(rough.keys(), (file) => (rough.get(file) ?? []).filter((edge) => !takesOnlyTypes(snapshot, edge))),
  )
}

function cycleGroupsOf(starts: Iterable<string>, edgesFrom: (file: string) => readonly LocalEdge[]): CycleGroup[] {
  return componentsFrom(starts, (file) => edgesFrom(file).map(({ to }) => to.path))
    .map((files) => {
      const members = new Set(files)
      return new Map(files.sort().map((file) => [file, edgesFrom(file).filter(({ to }) => members.has(to.path))]))
    })
    .filter((cycleGroup) => edgesIn(cycleGroup).length > 0)
}

function takesOnlyTypes(snapshot: Snapshot, { file, to, names }: LocalEdge): boolean {
  if (names.length === 0 || names.includes('*') || !TYPESCRIPT.test(file) || !TYPESCRIPT.test(to.path)) return false
  const types = snapshot.facts(typeExportsOf, to.path) ?? []
  return names.every((name) => types.includes(name))
}

export function edgesIn(cycleGroup: CycleGroup): LocalEdge[] {
  return [...cycleGroup.values()].flat()
}

/** The shortest cycle that starts with an edge of a cycle group. */
export function shortestCycle(cycleGroup: CycleGroup, first: LocalEdge): LocalEdge[] {
  const arrivals = new Map([[first.to.path, first]])
  for (const file of arrivals.keys()) {
    if (arrivals.has(first.file)) break
    for (const edge of cycleGroup.get(file) ?? []) if (!arrivals.has(edge.to.path)) arrivals.set(edge.to.path, edge)
  }
  const back: LocalEdge[] = []
  for (let edge = arrivals.get(first.file); edge && edge !== first; edge = arrivals.get(edge.file)) back.push(edge)
  return [first, ...back.reverse()]
}
