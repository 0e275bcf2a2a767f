import {
  childOf,
  defineFacts,
  folderOf,
  globMatcher,
  joinPath,
  memoize,
  once,
  oncePer,
  type Snapshot,
} from '@jidoka/core'
import { type Json, recordIn, recordOf, stringsOf } from './json.js'
import { exportMap, matchPattern, subpathTargets } from './subpaths.js'
import { findLocalPackage, splitSpecifier } from './workspaces.js'

const CONFIG_DIR = '${configDir}'
const FOLDER_SETTINGS = ['baseUrl', 'rootDir', 'rootDirs', 'outDir', 'declarationDir'] as const
const FILE_SETTINGS = ['files', 'include', 'exclude'] as const
type Setting = (typeof FOLDER_SETTINGS)[number] | (typeof FILE_SETTINGS)[number]

export interface TsconfigFacts {
  extends: string[]
  references: string[]
  paths?: Json
  /** Those that are set, each as a list of paths. */
  settings: Partial<Record<Setting, string[]>>
}

export const tsconfigFacts = defineFacts<TsconfigFacts>({
  name: 'syntax/tsconfig',
  version: 1,
  extract({ text }) {
    const json = recordIn(text)
    const options = recordOf(json.compilerOptions)
    const written = [
      ...FOLDER_SETTINGS.map((name) => [name, options[name]] as const),
      ...FILE_SETTINGS.map((name) => [name, json[name]] as const),
    ].filter(([, value]) => value !== undefined)
    return {
      extends: stringsOf(json.extends),
      references: stringsOf([json.references].flat().map((reference) => recordOf(reference).path)),
      ...(options.paths !== undefined && { paths: recordOf(options.paths) }),
      settings: Object.fromEntries(written.map(([name, value]) => [name, stringsOf(value)])),
    }
  },
})

/** A tsconfig or jsconfig with what it extends. Its paths are paths of the snapshot. */
export interface Project {
  path: string
  folder: string
  references: readonly string[]
  /** Undefined where no config in the chain sets it. */
  setting(name: Setting): string[] | undefined
  /** The key of `paths` that a specifier falls under, and where it leads. */
  aliasOf: (specifier: string) => { key: string; places: string[] } | undefined
  /** With `aliasOf`, all that decides how imports resolve. */
  homes: string
  includes(path: string): boolean
}

interface Link extends TsconfigFacts {
  folder: string
}

const projects = oncePer<Snapshot, Map<string, Project | undefined>>(() => new Map())

export function projectAt(snapshot: Snapshot, path: string): Project | undefined {
  const known = projects(snapshot)
  if (!known.has(path)) known.set(path, snapshot.entries.has(path) ? load(snapshot, path) : undefined)
  return known.get(path)
}

function load(snapshot: Snapshot, path: string): Project {
  const folder = folderOf(path)
  const chain = chainOf(snapshot, path)
  const setting = memoize((name) => {
    const link = chain.find(({ settings }) => settings[name as Setting])
    return link?.settings[name as Setting]?.flatMap((written) => place(written, link.folder, folder) ?? [])
  })
  const aliasing = chain.find(({ paths }) => paths)
  const aliasHome = setting('baseUrl')?.[0] ?? aliasing?.folder ?? folder
  const paths = aliasing?.paths ?? NO_PATHS
  const aliasOf = aliasesIn(paths)(paths === NO_PATHS ? '' : aliasHome)(usesConfigDir(paths) ? folder : '')
  const matcher = once(() => {
    const [files, include] = [setting('files'), setting('include')]
    const excluded = setting('exclude')?.map((glob) => `!${glob}`) ?? []
    return globMatcher([...(include ?? (files ? [] : [folder])), ...excluded, ...(files ?? [])])
  })
  const references = (chain[0]?.references ?? []).flatMap((reference) => place(reference, folder, folder) ?? [])
  return {
    path,
    folder,
    references: references.map((target) => (target.endsWith('.json') ? target : childOf(target, 'tsconfig.json'))),
    setting,
    aliasOf,
    homes: JSON.stringify([setting('baseUrl'), setting('rootDirs')]),
    includes: (file) => matcher()(file),
  }
}

const NO_PATHS: Json = {}

// Hundreds of packages may inherit one `paths`, and then share one lookup.
const aliasesIn = oncePer((paths: Json) =>
  memoize((home) =>
    memoize((configDir) =>
      memoize((specifier) => {
        const match = matchPattern(paths, specifier)
        if (match === undefined) return undefined
        const places = stringsOf(paths[match.key]).flatMap((to) => place(match.fill(to), home, configDir) ?? [])
        return { key: match.key, places }
      }),
    ),
  ),
)
const usesConfigDir = oncePer((paths: Json) => JSON.stringify(paths).includes(CONFIG_DIR))

/** A path as a config in `home` writes it, when the config in `configDir` is the one being loaded. */
function place(written: string, home: string, configDir: string): string | undefined {
  const route = written.replaceAll('\\', '/')
  return route.startsWith(CONFIG_DIR) ? joinPath(configDir, route.slice(CONFIG_DIR.length)) : joinPath(home, route)
}

/** A config and its parents, strongest first. */
function chainOf(snapshot: Snapshot, start: string): Link[] {
  const chain = new Map<string, Link>()
  for (let pending = [start], path; (path = pending.pop());) {
    const facts = chain.has(path) ? undefined : snapshot.facts(tsconfigFacts, path)
    if (facts === undefined) continue
    const folder = folderOf(path)
    chain.set(path, { ...facts, folder })
    pending.push(...facts.extends.flatMap((name) => parentPath(snapshot, folder, name) ?? []))
  }
  return [...chain.values()]
}

/** Undefined for a parent that is installed or generated, and so not in the snapshot. */
function parentPath(snapshot: Snapshot, folder: string, name: string): string | undefined {
  let places = [joinPath(folder, name)]
  if (!name.startsWith('.')) {
    const [packageName, subpath] = splitSpecifier(name)
    const home = findLocalPackage(snapshot, folder, packageName)
    if (home === undefined) return undefined
    places = [...subpathTargets(exportMap(home.exports), subpath), subpath].map((to) => joinPath(home.folder, to))
  }
  return places
    .flatMap((place) => (place === undefined ? [] : [place, `${place}.json`, childOf(place, 'tsconfig.json')]))
    .find((candidate) => candidate.endsWith('.json') && snapshot.entries.has(candidate))
}
