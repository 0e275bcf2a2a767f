import { isBuiltin } from 'node:module'
import { childOf, folderOf, isWithin, joinPath, relativePath, type Snapshot } from '@jidoka/core'
import { isUnbuilt, namesakeOf, sourceOf } from './built.js'
import { bundlerTargets } from './bundlers.js'
import { declaresPackage, type Manifest, manifestsAbove } from './manifest.js'
import type { Probe } from './probe.js'
import { projectsOf } from './projects.js'
import { exportMap, subpathTargets } from './subpaths.js'
import { findLocalPackage, splitSpecifier } from './workspaces.js'

/** No longer one names a file, and each of its folders would cost a search. */
const LONGEST_SPECIFIER = 1024

export type Resolution =
  /** Where an import names a package of several files, `files` has them all, and `path` is the first. */
  | { kind: 'file'; path: string; files?: readonly string[] }
  /** An installed package, by its name without the subpath. */
  | { kind: 'package'; name: string }
  | { kind: 'builtin'; name: string }
  /** A local import that leads nowhere. `path` is where it points, if anywhere. */
  | { kind: 'missing'; path?: string }
  /** What a snapshot cannot hold: ignored or unbuilt output, a submodule, a URL, a bundler's virtual module. */
  | { kind: 'unseen'; /** The folder of the package in the repository that it is built from. */ package?: string }

const UNSEEN: Resolution = { kind: 'unseen' }
const PACKAGE_NAME = /^(?:@[\w.-]+\/)?\w[\w.-]*$/
/** Long-deprecated built-ins, whose names applications use for their own folders. */
const SHADOWED_BUILTINS = new Set(['constants', 'domain'])
/** Aliases that frameworks set up outside any committed tsconfig, and the folders that they may stand for. */
const USUAL_ALIASES: readonly [RegExp, readonly string[]][] = [
  [/^\$lib(?:\/|$)/, ['src/lib']],
  [/^(?:@|~)\//, ['src', 'app', '']],
  [/^(?:@@|~~|@site)\/|^\//, ['']],
]

/** The package that a specifier names, if it has the form of one. */
export function packageNameOf(specifier: string): string | undefined {
  const [name] = splitSpecifier(specifier)
  return PACKAGE_NAME.test(name) ? name : undefined
}

/** The rules of resolution, for the imports of one file. */
export class Importer {
  readonly #folder: string
  readonly #probe: Probe

  constructor(
    private readonly snapshot: Snapshot,
    private readonly from: string,
    probe: Probe,
  ) {
    this.#folder = folderOf(from)
    this.#probe = probe
  }

  resolve(written: string, except?: string): Resolution {
    // Less webpack's `loader!` in front, and a `?query` or `#fragment` behind.
    const start = written.lastIndexOf('!') + 1
    const specifier = written.slice(start, start + LONGEST_SPECIFIER).replace(/(?<=[^/])[?#].*/, '')
    if (/^\.\.?(?:\/|$)/.test(specifier)) return this.#relative(specifier)
    if (specifier.startsWith('node:')) return { kind: 'builtin', name: specifier.slice(5) }
    if (/^bun(?::|$)/.test(specifier)) return { kind: 'builtin', name: specifier }

    const aliased = this.#aliasTargets(specifier)
    const bundled = bundlerTargets(this.snapshot, this.#folder, specifier)
    const found = this.#firstFile([...aliased, ...bundled, ...this.#baseUrlTargets(specifier)])
    if (found !== undefined && found !== except) return { kind: 'file', path: found }
    if (isBuiltin(specifier)) return { kind: 'builtin', name: specifier }

    const resolution = specifier.startsWith('#') ? this.#subpathImport(specifier) : this.#bare(specifier)
    if (aliased.length === 0 || resolution.kind === 'file') return resolution
    const isPackage = resolution.kind === 'package' ? this.#isDeclared(resolution.name) : packageNameOf(specifier)
    const isCatchAll = projectsOf(this.snapshot, this.from).some(({ aliasOf }) => aliasOf(specifier)?.key === '*')
    return isPackage || isCatchAll ? resolution : this.#local(aliased)
  }

  #relative(specifier: string): Resolution {
    const path = joinPath(this.#folder, specifier)
    if (path === undefined) return UNSEEN
    const found = /(?:^|\/)\.{0,2}$/.test(specifier)
      ? (this.#probe.folder(path) ?? this.#probe.any(joinPath(path, 'index')))
      : this.#probe.any(path)
    if (found !== undefined) return { kind: 'file', path: found }

    const own = manifestsAbove(this.snapshot, path)[0]
    if (own?.folder === path && own.mains.length > 0) return this.#inPackage(own, '.')
    const roots = projectsOf(this.snapshot, this.from)[0]?.setting('rootDirs') ?? []
    const root = roots.filter((folder) => isWithin(folder, path)).sort((a, b) => b.length - a.length)[0]
    const merged = root === undefined ? [] : roots.flatMap((other) => joinPath(other, relativePath(root, path)) ?? [])
    return this.#local([path, ...merged])
  }

  #aliasTargets(specifier: string): string[] {
    return projectsOf(this.snapshot, this.from).flatMap(({ aliasOf }) => aliasOf(specifier)?.places ?? [])
  }

  #baseUrlTargets(specifier: string): string[] {
    if (isBuiltin(specifier) && !SHADOWED_BUILTINS.has(specifier)) return []
    const bases = projectsOf(this.snapshot, this.from).flatMap((project) => project.setting('baseUrl') ?? [])
    return bases.flatMap((base) => joinPath(base, specifier) ?? [])
  }

  #subpathImport(specifier: string): Resolution {
    const manifests = manifestsAbove(this.snapshot, this.#folder)
    for (const { folder, imports } of manifests) {
      const targets = subpathTargets(imports, specifier)
      if (targets[0] === undefined) continue
      const places = targets.flatMap((target) => (target.startsWith('.') ? (joinPath(folder, target) ?? []) : []))
      if (places.length > 0) return this.#local(places, true)
      return targets[0].includes('#') ? UNSEEN : this.resolve(targets[0])
    }
    // Without an `imports` field, it is a framework's, such as Nuxt's `#app`.
    return Object.keys(manifests[0]?.imports ?? {}).length > 0 ? { kind: 'missing' } : UNSEEN
  }

  #bare(specifier: string): Resolution {
    const home = manifestsAbove(this.snapshot, this.#folder)[0]?.folder ?? ''
    for (const [prefix, folders] of USUAL_ALIASES.filter(([pattern]) => pattern.test(specifier))) {
      const rest = specifier.replace(prefix, '')
      const found = this.#firstFile(folders.flatMap((folder) => joinPath(home, `${folder}/${rest}`) ?? []))
      if (found !== undefined) return { kind: 'file', path: found }
    }
    const name = packageNameOf(specifier)
    if (name === undefined) return UNSEEN
    const local = findLocalPackage(this.snapshot, this.#folder, name)
    if (local) return this.#inPackage(local, splitSpecifier(specifier)[1])

    const [underBase] = this.#baseUrlTargets(specifier)
    const isOwnFolder = this.#baseUrlTargets(name).some((path) => this.snapshot.kindOf(path) === 'folder')
    const isLocal = underBase !== undefined && name !== specifier && isOwnFolder && !this.#isDeclared(name)
    return isLocal ? this.#local([underBase]) : { kind: 'package', name }
  }

  #inPackage({ folder, exports, mains }: Manifest, subpath: string): Resolution {
    const place = (targets: string[]): string[] => targets.flatMap((target) => joinPath(folder, target) ?? [])
    const declared = [...subpathTargets(exportMap(exports), subpath), ...(subpath === '.' ? mains : [])]
    const resolution = declared.length > 0 ? this.#local(place(declared), true) : undefined
    if (resolution?.kind === 'file') return resolution

    // A bundler may name its output anything, so the usual places of sources come next.
    const stem = subpath === '.' ? 'index' : subpath
    const usual = place([
      `src/${stem}`,
      stem,
      `source/${stem}`,
      `lib/${stem}`,
      ...(subpath === '.' ? ['src/main'] : []),
    ])
    const found = this.#firstFile(usual) ?? namesakeOf(this.snapshot, folder, declared)
    if (found !== undefined) return { kind: 'file', path: found }
    const last = resolution ?? (subpath === '.' && exports === undefined ? UNSEEN : this.#local(place([subpath]), true))
    return last.kind === 'unseen' ? { ...last, package: folder } : last
  }

  /** The first of some places in the repository that has a file, or a source from which one is built. */
  #local(places: readonly string[], isEntry = false): Resolution {
    const { snapshot } = this
    for (const path of places) {
      const installed = /(?:^|\/)node_modules\/(?!.*\/node_modules\/)(.+)/.exec(path)?.[1]
      const found = this.#probe.any(path)
      if (found === undefined && installed !== undefined) return UNSEEN
      // An entry point's output may be committed, and its source is still the place that matters.
      const isOutput =
        found === undefined ? isEntry || isUnbuilt(snapshot, path) : isEntry && /(?:^|\/)dist\//.test(path)
      const source = (isOutput ? sourceOf(this.#probe, path) : undefined) ?? found
      if (source !== undefined) return { kind: 'file', path: source }
    }
    const isOutOfSight = (path: string): boolean =>
      snapshot.kindOf(path) === 'submodule' || isUnbuilt(snapshot, path) || isIgnored(snapshot, path)
    return places.some(isOutOfSight) ? UNSEEN : { kind: 'missing', path: places[0] }
  }

  #firstFile(places: readonly string[]): string | undefined {
    // A wildcard alias can have dozens of targets, and most lie in folders that do not exist.
    const likely = places.length > 3 ? places.filter((place) => this.snapshot.kindOf(folderOf(place))) : places
    for (const place of likely) {
      const found = this.#probe.any(place)
      if (found !== undefined) return found
    }
    return undefined
  }

  #isDeclared(name: string): boolean {
    return manifestsAbove(this.snapshot, this.#folder).some((manifest) => declaresPackage(manifest, name))
  }
}

/** Whether git ignores a path, with any extension that a generator might give it. */
function isIgnored(snapshot: Snapshot, path: string): boolean {
  const stem = path.replace(/\.[cm]?js$/, '')
  const ignores = (...spellings: string[]): boolean => spellings.some((spelling) => snapshot.isGitIgnored(spelling))
  if (stem === '') return false
  if (ignores(stem, `${stem}.ts`, `${stem}.tsx`, `${stem}.json`, `${stem}/index.ts`)) return true
  // Where TypeScript compiles in place, every .js file is ignored, and that says nothing of this one.
  return ignores(path, `${stem}.js`) && !ignores(childOf(folderOf(path), 'any.js'))
}
