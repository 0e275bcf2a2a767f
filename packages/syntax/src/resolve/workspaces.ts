import { createRequire } from 'node:module'
import {
  childOf,
  defineFacts,
  folderOf,
  globMatcher,
  groupBy,
  isWithin,
  joinPath,
  memoize,
  once,
  oncePer,
  type Snapshot,
  Unreadable,
  upwardFrom,
} from '@jidoka/core'
import type * as Yaml from 'yaml'
import { recordIn, stringsOf } from './json.js'
import { declaresPackage, MANIFEST, type Manifest, manifestFacts, manifestIn, manifestsAbove } from './manifest.js'

const require = createRequire(import.meta.url)

const LONGEST_YAML = 500_000

export const WORKSPACE_FILES = ['pnpm-workspace.yaml', 'lerna.json']

/** The globs of the members. */
export const workspaceFacts = defineFacts<string[]>({
  name: 'syntax/workspace',
  version: 1,
  extract({ text, extension }) {
    if (extension === '.json') return stringsOf(recordIn(text).packages)
    if (text.length > LONGEST_YAML) throw new Unreadable('settings of more than 500,000 characters')
    const { isScalar, isSeq, parseDocument } = require('yaml') as typeof Yaml
    const packages = parseDocument(text, { uniqueKeys: false }).get('packages')
    return isSeq(packages) ? stringsOf(packages.items.filter(isScalar).map(({ value }) => value)) : []
  },
})

/** `@scope/name/deep` is `@scope/name` and `./deep`. */
export function splitSpecifier(specifier: string): [name: string, subpath: string] {
  const end = specifier.indexOf('/', specifier.startsWith('@') ? specifier.indexOf('/') + 1 : 0)
  return end === -1 ? [specifier, '.'] : [specifier.slice(0, end), `.${specifier.slice(end)}`]
}

const indexes = oncePer((snapshot: Snapshot) => ({
  byName: once(() => {
    const paths = snapshot.files.filter((path) => path === MANIFEST || path.endsWith(`/${MANIFEST}`))
    const all = [...snapshot.factsOfAll(manifestFacts, paths)]
    return groupBy(
      all.map(([path, facts]): Manifest => ({ ...facts, folder: folderOf(path) })),
      ({ name }) => name,
    )
  }),
  rootsAbove: memoize((folder) =>
    upwardFrom(folder).filter(
      (home) =>
        WORKSPACE_FILES.some((name) => snapshot.entries.has(childOf(home, name))) ||
        manifestIn(snapshot, home)?.workspaces.length,
    ),
  ),
  membersOf: memoize((root) => {
    const globs = [
      ...(manifestIn(snapshot, root)?.workspaces ?? []),
      ...WORKSPACE_FILES.flatMap((name) => snapshot.facts(workspaceFacts, childOf(root, name)) ?? []),
    ]
    const manifests = globs.map((glob) => `${glob.replace(/\/$/, '')}/${MANIFEST}`)
    return globMatcher(manifests, root)
  }),
}))

/** The package in the repository that a name stands for, as an install would link it for a file in `folder`. */
export function findLocalPackage(snapshot: Snapshot, folder: string, name: string): Manifest | undefined {
  const above = manifestsAbove(snapshot, folder)
  const declaring = above.find((manifest) => declaresPackage(manifest, name))
  const range = declaring?.dependencies[name] ?? ''
  const route = /^(?:file:|link:|portal:|workspace:(?=\.))(.*)/.exec(range)?.[1]
  if (declaring && route !== undefined) {
    const home = joinPath(declaring.folder, route)
    return home === undefined ? undefined : manifestIn(snapshot, home)
  }
  const isLinked = range.startsWith('workspace:')
  if (range !== '' && !isLinked) return undefined
  const self = above.find((manifest) => manifest.name === name)
  if (self && !declaring) return self

  const { byName, rootsAbove, membersOf } = indexes(snapshot)
  const roots = rootsAbove(folder)
  if (roots.length === 0 && !isLinked) return undefined
  const namesakes = byName().get(/^workspace:(.+)@/.exec(range)?.[1] ?? name) ?? []
  if (isLinked && namesakes.length === 1) return namesakes[0]
  for (const root of roots) {
    const member = namesakes.find(
      ({ folder: home }) => isWithin(root, home) && membersOf(root)(childOf(home, MANIFEST)),
    )
    // A package that depends on its own name means an earlier release.
    if (member) return member.folder === declaring?.folder ? undefined : member
  }
  return isLinked ? namesakes[0] : undefined
}
