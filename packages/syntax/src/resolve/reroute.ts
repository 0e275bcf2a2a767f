import { isDeepStrictEqual } from 'node:util'
import { type Change, type ChangedFile, type Facts, nameOf } from '@jidoka/core'
import { MANIFEST, manifestFacts, type ManifestFacts } from './manifest.js'
import { tsconfigFacts } from './tsconfig.js'
import { WORKSPACE_FILES, workspaceFacts } from './workspaces.js'

/** Whether a changed file is a manifest or a config whose edit can send an untouched import elsewhere, or nowhere. */
export function mayReroute({ base, head }: Change, { path, before, after }: ChangedFile): boolean {
  const sides = <Value>(facts: Facts<Value>): (Value | undefined)[] => [
    before === undefined ? undefined : base.facts(facts, before),
    after === undefined ? undefined : head.facts(facts, after),
  ]
  const differs = ([old, now]: unknown[]): boolean => before !== after || !isDeepStrictEqual(old, now)

  if (nameOf(path) === MANIFEST) return differs(sides(manifestFacts).map(routesOf))
  if (WORKSPACE_FILES.includes(nameOf(path))) return differs(sides(workspaceFacts))
  if (!/[jt]sconfig[^/]*\.json$|(?:tsconfig|typescript)[^/]*\/[^/]*\.json$/.test(path)) return false
  return differs(sides(tsconfigFacts))
}

/** A dependency on the registry, the commonest edit, moves no import as it comes or goes. */
function routesOf(facts: ManifestFacts | undefined): unknown {
  return facts && { ...facts, dependencies: Object.entries(facts.dependencies).filter(([, range]) => range !== '') }
}
