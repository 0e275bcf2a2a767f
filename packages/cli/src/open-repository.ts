import { Repository } from '@jidoka/core/engine'
import type { Flags } from './command.js'
import { showProgress } from './progress.js'
import { tuneForShortRuns, untune } from './tune.js'
import { BUILD } from './version.js'

export const CACHE_FLAG = {
  'no-cache': { type: 'boolean', description: 'Neither read nor write the cache in the git directory' },
} as const satisfies Flags

export const cacheKeyFor = (cache: boolean): string | undefined =>
  cache && !process.env.JIDOKA_NO_CACHE ? BUILD : undefined

export function openRepository(cwd = process.cwd(), { cache = true } = {}): Repository {
  tuneForShortRuns()
  const repository = new Repository(cwd, {
    cacheKey: cacheKeyFor(cache),
    workerScript: process.argv[1],
    servesRules: true,
    beforeThreadStarts: untune,
    onProgress: showProgress,
  })
  process.once('exit', () => repository.saveCache())
  return repository
}
