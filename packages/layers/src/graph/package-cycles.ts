// Cycles between folders, for languages whose files do not load one another.
import { type Change, childOf, folderOf, groupBy, isWithin, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { type Language, languageOf, servesTests } from '@jidoka/syntax/languages'
import { componentsFrom } from './components.js'
import { edgesOf, importsIn, isLocal, type LocalEdge, preloadImports } from './edges.js'

/** Rust's `ui.rs` heads the module whose other files lie in `ui/`. */
export function packageOf(snapshot: Snapshot, file: string): string {
  const stem = file.replace(/\.rs$/, '')
  return stem !== file && snapshot.kindOf(stem) === 'folder' ? stem : folderOf(file)
}

/** A file's imports of other packages. Where cycles are legal, a package and those inside it count as one whole. */
function outwardEdges(snapshot: Snapshot, file: string): LocalEdge[] {
  const own = packageOf(snapshot, file)
  const isNested = (other: string): boolean => isWithin(own, childOf(other, '_')) || isWithin(other, childOf(own, '_'))
  const isApart = (other: string): boolean => (languageOf(file)?.cycles === 'legal' ? !isNested(other) : other !== own)
  return (servesTests(file) ? [] : edgesOf(snapshot, file))
    .filter(isLocal)
    .filter(({ inTest, optional, to }) => !inTest && !optional && isApart(packageOf(snapshot, to.path)))
}

/** For each package, one import of each other package. */
const graphs = oncePer((snapshot: Snapshot) =>
  oncePer((language: Language) =>
    memoize((folder): ReadonlyMap<string, LocalEdge> => {
      const files = [...snapshot.children(folder).map((name) => childOf(folder, name)), `${folder}.rs`].filter(
        (file) =>
          language.owns(file) &&
          snapshot.entries.has(file) &&
          !servesTests(file) &&
          packageOf(snapshot, file) === folder,
      )
      preloadImports(snapshot, files)
      const edges = files.flatMap((file) => outwardEdges(snapshot, file)).reverse()
      return new Map(edges.map((edge) => [packageOf(snapshot, edge.to.path), edge]))
    }),
  ),
)

/** The shortest cycle of packages that starts with an edge. */
function cycleFrom(snapshot: Snapshot, first: LocalEdge): LocalEdge[] | undefined {
  const importsOf = graphs(snapshot)(languageOf(first.file) as Language)
  const routes = new Map([[packageOf(snapshot, first.to.path), [first]]])
  for (const [folder, route] of routes) {
    if (folder === packageOf(snapshot, first.file)) return route
    for (const [next, edge] of importsOf(folder)) if (!routes.has(next)) routes.set(next, [...route, edge])
  }
  return undefined
}

/** The cycles that some changed files close, one for each new link between packages that were in no cycle together. */
export function newPackageCycles(change: Change, files: readonly string[]): LocalEdge[][] {
  const { base, head } = change
  preloadImports(head, files)
  const added = files.flatMap((file) => {
    const before = change.pathBefore(file)
    const written = new Set(before === file ? importsIn(base, file).map(({ specifier }) => specifier) : [])
    return importsIn(head, file).every(({ specifier }) => written.has(specifier)) ? [] : outwardEdges(head, file)
  })
  const stood = (edge: LocalEdge): boolean => {
    const [file, path] = [edge.file, edge.to.path].map((one) => change.pathBefore(one) ?? one) as [string, string]
    const old = { ...edge, file, to: { ...edge.to, path } }
    const back = cycleFrom(base, old)?.at(-1)
    return back !== undefined && cycleFrom(base, back) !== undefined
  }
  const linkOf = ({ file, to }: LocalEdge): string => [file, to.path].map((path) => packageOf(head, path)).join('\0')
  const cycles = [...groupBy(added, linkOf).values()].flatMap(([edge]) => {
    const cycle = edge && cycleFrom(head, edge)
    return cycle && !stood(edge) ? [cycle] : []
  })
  const membersOf = (cycle: LocalEdge[]): string => String(cycle.map(({ file }) => packageOf(head, file)).sort())
  return [...groupBy(cycles, membersOf).values()].flatMap((alike) => alike.slice(0, 1))
}

/** One short cycle for each set of packages that all reach one another. */
export function standingPackageCycles(snapshot: Snapshot, files: readonly string[]): LocalEdge[][] {
  preloadImports(snapshot, files)
  return [...groupBy(files, languageOf)].flatMap(([language, alike]) => {
    const importsOf = graphs(snapshot)(language as Language)
    const folders = new Set(alike.map((file) => packageOf(snapshot, file)))
    return componentsFrom(folders, (folder) => [...importsOf(folder).keys()]).flatMap((members) => {
      const [first] = members.filter((folder) => folders.has(folder)).sort()
      const inward = [...importsOf(first ?? '\0')].filter(([other]) => members.includes(other))
      const cycles = inward.map(([, edge]) => cycleFrom(snapshot, edge) ?? [])
      return cycles.sort((a, b) => a.length - b.length).slice(0, 1)
    })
  })
}
