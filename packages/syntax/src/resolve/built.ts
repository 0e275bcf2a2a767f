import {
  childOf,
  folderOf,
  isWithin,
  joinPath,
  memoize,
  nameOf,
  oncePer,
  pathsBelow,
  relativePath,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { manifestsAbove } from './manifest.js'
import type { Probe } from './probe.js'
import { type Project, projectAt } from './tsconfig.js'

const OUTPUT_FOLDER = /^(?:\.?(?:dist|build|out|output)(?:[-_.].+)?|lib(?:-.+)?|esm?|cjs|umd|types|typings)$/
const OUTPUT_EXTENSION = /(?:\.(?:esm?|cjs|umd|min|module|modern|browser|node)){0,5}(?:\.d\.[cm]?ts|\.[cm]?jsx?)$/
const SOURCE_FOLDERS = ['src', 'source', 'lib', '']

const emitters = oncePer((snapshot: Snapshot) =>
  memoize((folder) =>
    snapshot
      .children(folder)
      .filter((name) => /^tsconfig.*\.json$/.test(name))
      .flatMap((name) => projectAt(snapshot, childOf(folder, name)) ?? []),
  ),
)

/** The source that a build would turn into `path`: as a tsconfig says, else by the usual names of folders. */
export function sourceOf(probe: Probe, path: string): string | undefined {
  for (const [folder, rest] of originsOf(probe.snapshot, path)) {
    const place = joinPath(folder, rest)
    const found = probe.any(place?.replace(OUTPUT_EXTENSION, ''))
    if (found !== undefined && found !== path) return found
  }
  return undefined
}

/** The only source in a package that has the name of one of its outputs, wherever it lies. */
export function namesakeOf(snapshot: Snapshot, home: string, outputs: readonly string[]): string | undefined {
  const names = outputs.map((output) => nameOf(output).replace(OUTPUT_EXTENSION, '')).filter((name) => name !== 'index')
  const sources = names.length === 0 ? [] : pathsBelow(childOf(home, 'src'), snapshot.files)
  const namesakes = sources.filter((path) => names.includes(nameOf(path.replace(/(?:\/index)?\.[cm]?[jt]sx?$/, ''))))
  return namesakes.length === 1 ? namesakes[0] : undefined
}

/** Whether a path lies where a build writes: in an absent folder that is ignored, or that a config names as output. */
export function isUnbuilt(snapshot: Snapshot, path: string): boolean {
  const { folder: home = '', mains = [], exports, imports } = manifestsAbove(snapshot, folderOf(path))[0] ?? {}
  const [first = ''] = relativePath(home, path).split('/')
  const isNamed = (): boolean => JSON.stringify([mains, exports, imports]).replaceAll('"./', '"').includes(`"${first}/`)
  const isUsual = OUTPUT_FOLDER.test(first) && (isNamed() || snapshot.isGitIgnored(childOf(home, first)))
  const outputs = [...(isUsual ? [childOf(home, first)] : []), ...declaredOutputs(snapshot, path).map(([out]) => out)]
  return outputs.some((folder) => snapshot.kindOf(folder) === undefined)
}

function declaredOutputs(snapshot: Snapshot, path: string): [folder: string, project: Project][] {
  const projects = upwardFrom(folderOf(path)).flatMap(emitters(snapshot))
  return projects.flatMap((project) =>
    [...(project.setting('outDir') ?? []), ...(project.setting('declarationDir') ?? [])]
      .filter((folder) => folder !== project.folder && isWithin(folder, path))
      .map((folder): [string, Project] => [folder, project]),
  )
}

function* originsOf(snapshot: Snapshot, path: string): Generator<[folder: string, rest: string]> {
  for (const [output, project] of declaredOutputs(snapshot, path)) {
    const included = project.setting('include')?.map((glob) => glob.replace(/(?:^|\/)[^/*]*\*.*/, '')) ?? []
    for (const root of project.setting('rootDir') ?? [...included, project.folder]) {
      yield [root, relativePath(output, path)]
    }
  }
  const home = manifestsAbove(snapshot, folderOf(path))[0]?.folder ?? ''
  const segments = relativePath(home, path).split('/')
  if (!OUTPUT_FOLDER.test(segments[0] ?? '')) return
  // A second folder may name a format, as in dist/esm/index.js.
  for (const depth of [1, 2, 3].filter((skipped) => skipped < Math.max(2, segments.length))) {
    if (depth > 1 && !/^(?:[fm]?es|cjs|commonjs|umd|node|browser|types?|dts|src|lib)/.test(segments[depth - 1] ?? ''))
      return
    for (const source of SOURCE_FOLDERS.filter((name) => name !== '' || depth < segments.length)) {
      yield [joinPath(home, source) ?? home, segments.slice(depth).join('/')]
    }
  }
}
