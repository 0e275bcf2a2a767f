import { childOf, defineFacts, folderOf, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { type Json, recordIn, recordOf, stringsOf } from './json.js'

/** What a package.json says about resolution. */
export interface ManifestFacts {
  name?: string
  /** `source`, `module`, `main` and `types`, in that order. */
  mains: string[]
  exports?: unknown
  imports: Json
  workspaces: string[]
  /** Each declared package, and its range where that is more than a version: `workspace:*`, `file:../x`. */
  dependencies: Record<string, string>
}

export interface Manifest extends ManifestFacts {
  folder: string
}

export const MANIFEST = 'package.json'
const DEPENDENCY_FIELDS = ['engines', 'peerDependencies', 'optionalDependencies', 'devDependencies', 'dependencies']

export const manifestFacts = defineFacts<ManifestFacts>({
  name: 'syntax/manifest',
  version: 1,
  extract({ text }) {
    const json = recordIn(text)
    const ranges = DEPENDENCY_FIELDS.flatMap((field) => Object.entries(recordOf(json[field])))
    const optionalPeers = Object.keys(recordOf(json.peerDependenciesMeta)).map((name) => [name, ''])
    return {
      ...(typeof json.name === 'string' && { name: json.name }),
      ...(json.exports !== undefined && { exports: json.exports }),
      mains: stringsOf([json.source, json.module, json.main, json.types, json.typings]),
      imports: recordOf(json.imports),
      workspaces: stringsOf(recordOf(json.workspaces).packages ?? json.workspaces),
      dependencies: Object.fromEntries([...optionalPeers, ...ranges.map(([name, range]) => [name, protocolOf(range)])]),
    }
  },
})

/** Versions are dropped, so that a bump changes no fact. */
function protocolOf(range: unknown): string {
  if (typeof range !== 'string' || /^catalog:|^[^:]*$/.test(range)) return ''
  return /^workspace:[\d*^~<>=]/.test(range) ? 'workspace:*' : range
}

export function manifestIn(snapshot: Snapshot, folder: string): Manifest | undefined {
  const path = childOf(folder, MANIFEST)
  const facts = snapshot.entries.has(path) ? snapshot.facts(manifestFacts, path) : undefined
  return facts && { ...facts, folder }
}

const chains = oncePer((snapshot: Snapshot) => {
  const chainOf = memoize((folder): readonly Manifest[] => {
    const [own, above] = [manifestIn(snapshot, folder), folder === '' ? [] : chainOf(folderOf(folder))]
    return own ? [own, ...above] : above
  })
  return chainOf
})

/** The manifests in a folder and its ancestors, nearest first. */
export function manifestsAbove(snapshot: Snapshot, folder: string): readonly Manifest[] {
  return chains(snapshot)(folder)
}

export function declaresPackage({ dependencies }: Manifest, name: string): boolean {
  return Object.hasOwn(dependencies, name)
}
