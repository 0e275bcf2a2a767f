import { realpathSync } from 'node:fs'
import { type Repository, Workspace } from '@jidoka/core/engine'
import type { Flags } from './command.js'
import { showProgress } from './progress.js'
import { tuneForShortRuns, untune } from './tune.js'
import { BUILD } from './version.js'

export const CACHE_FLAG = {
  'no-cache': { type: 'boolean', description: 'Neither read nor write the cache in the git directory' },
} as const satisfies Flags

export const cacheKeyFor = (cache: boolean): string | undefined =>
  cache && !process.env.JIDOKA_NO_CACHE ? BUILD : undefined

/** In a resident, the repository of the latest run, whose facts the next one takes over. */
let resident: { latest?: Repository } | undefined

export const isResident = (): boolean => resident !== undefined

/** Returns what saves the cache. */
export function becomeResident(): () => void {
  resident = {}
  return () => resident?.latest?.saveCache()
}

export function openWorkspace(cwd = process.cwd(), { cache = true } = {}): Workspace {
  const cacheKey = cacheKeyFor(cache)
  if (resident) {
    const workspace = new Workspace(cwd, { cacheKey, follows: resident.latest, refusesPackages: true })
    resident.latest = workspace.repository
    return workspace
  }
  tuneForShortRuns()
  const threads = { script: realpathSync(process.argv[1] ?? ''), beforeStart: untune }
  const workspace = new Workspace(cwd, { cacheKey, threads, onProgress: showProgress })
  process.once('exit', () => workspace.repository.saveCache())
  return workspace
}

export function openRepository(cwd?: string, options?: { cache?: boolean }): Repository {
  return openWorkspace(cwd, options).repository
}
