import { isDeepStrictEqual } from 'node:util'
import { type Change, type ChangedFile, type Facts, folderOf, isWithin, memoize, nameOf } from '@jidoka/core'
import { aliasFacts, BUNDLER_CONFIG } from './bundlers.js'
import type { Json } from './json.js'
import { MANIFEST, manifestFacts, type ManifestFacts } from './manifest.js'
import { matchPattern } from './subpaths.js'
import { tsconfigFacts, type TsconfigFacts } from './tsconfig.js'
import { splitSpecifier, WORKSPACE_FILES, workspaceFacts } from './workspaces.js'

/** Whether an import is worth resolving on both sides of a change. It errs only by saying yes. */
export type Suspicion = (from: string, specifier: string) => boolean

type Sides<Value> = [old: Value | undefined, now: Value | undefined]

const TSCONFIG = /[jt]sconfig[^/]*\.json$|(?:tsconfig|typescript)[^/]*\/[^/]*\.json$/
const anyBare: Suspicion = (_, specifier) => !specifier.startsWith('.')

/** The imports that the edit of a manifest or a config can send elsewhere, or nowhere. Undefined if it can send none. */
export function reroutedBy({ base, head }: Change, { path, before, after }: ChangedFile): Suspicion | undefined {
  const sides = <Value>(facts: Facts<Value>): Sides<Value> => [
    before === undefined ? undefined : base.facts(facts, before),
    after === undefined ? undefined : head.facts(facts, after),
  ]
  const isMoved = before !== undefined && after !== undefined && before !== after
  const isInside = (from: string): boolean => [before ?? path, path].some((one) => isWithin(folderOf(one), from))

  if (nameOf(path) === MANIFEST) return byManifest(sides(manifestFacts), isMoved, isInside)
  if (WORKSPACE_FILES.includes(nameOf(path)))
    return isMoved || differ(sides(workspaceFacts), (globs) => globs) ? anyBare : undefined
  if (BUNDLER_CONFIG.test(path)) return differ(sides(aliasFacts), (aliases) => aliases ?? []) ? anyBare : undefined
  // A config of another name is there to be extended, from anywhere.
  if (TSCONFIG.test(path))
    return byTsconfig(sides(tsconfigFacts), isMoved, /^[jt]sconfig\.json$/.test(nameOf(path)) ? isInside : () => true)
  return undefined
}

function byManifest(
  sides: Sides<ManifestFacts>,
  isMoved: boolean,
  isInside: (from: string) => boolean,
): Suspicion | undefined {
  if (differ(sides, (facts) => facts?.workspaces ?? [])) return anyBare
  const isRepointed = isMoved || differ(sides, (facts) => [facts?.name, facts?.mains, facts?.exports])
  // A dependency on the registry, the commonest edit, moves no import as it comes or goes.
  const links = changedKeys(
    sides.map((facts) => Object.fromEntries(Object.entries(facts?.dependencies ?? {}).filter(([, range]) => range))),
  )
  if (!isRepointed && links.length === 0 && !differ(sides, (facts) => facts?.imports)) return undefined
  return (from, specifier) => {
    const [name] = splitSpecifier(specifier)
    if (isRepointed && sides.some((facts) => facts?.name === name)) return true
    return isInside(from) && (links.includes(name) || /^[#$~]|^@\/|^[./]+$/.test(specifier))
  }
}

function byTsconfig(
  sides: Sides<TsconfigFacts>,
  isMoved: boolean,
  reaches: (from: string) => boolean,
): Suspicion | undefined {
  // A reference to another package is a dependency, and lends this one no alias.
  const outlineOf = (facts?: TsconfigFacts): unknown =>
    facts && [facts.extends, facts.settings, facts.references.filter((path) => /^(?!\.\.\/).*\.json$/.test(path))]
  if (isMoved || differ(sides, outlineOf)) {
    const mergesRoots = sides.some((facts) => facts?.settings.rootDirs)
    return (from, specifier) => reaches(from) && (mergesRoots || anyBare(from, specifier))
  }
  const aliases = Object.fromEntries(changedKeys(sides.map((facts) => facts?.paths ?? {})).map((key) => [key, true]))
  const isAliased = memoize((specifier) => matchPattern(aliases, specifier) !== undefined)
  return Object.keys(aliases).length === 0 ? undefined : (_, specifier) => isAliased(specifier)
}

function differ<Value>([old, now]: Sides<Value>, part: (value: Value | undefined) => unknown): boolean {
  return !isDeepStrictEqual(part(old), part(now))
}

function changedKeys([old = {}, now = {}]: Json[]): string[] {
  return Object.keys({ ...old, ...now }).filter((key) => !isDeepStrictEqual(old[key], now[key]))
}
