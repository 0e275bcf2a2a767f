import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'
import { excerpt, joinPath, nearest, Refusal, type Rule } from '@jidoka/core'
import { realPathOf, Repository, type Scope } from '@jidoka/core/engine'
import type { Flags, Values } from './command.js'
import { showProgress } from './progress.js'
import { tuneForShortRuns } from './tune.js'
import { BUILD } from './version.js'

/** The flags that say what to judge. */
export const SCOPE_FLAGS = {
  staged: { type: 'boolean', description: 'Judge the index, as a commit hook does' },
  base: { type: 'string', value: 'REV', description: 'Judge against the merge base with REV' },
  head: { type: 'string', value: 'REV', description: 'With --base: judge this commit instead of the working tree' },
  all: { type: 'boolean', description: 'Judge everything that stands, old findings too' },
} as const satisfies Flags

export const RULE_FLAG = {
  rule: {
    type: 'string',
    value: 'ID',
    multiple: true,
    description: 'Run only this rule, or with a prefix such as tests/ these',
  },
} as const satisfies Flags

export const CACHE_FLAG = {
  'no-cache': { type: 'boolean', description: 'Neither read nor write the cache in the git directory' },
} as const satisfies Flags

export function openRepository(cwd = process.cwd(), { cache = true } = {}): Repository {
  tuneForShortRuns()
  const cacheKey = cache && !process.env.JIDOKA_NO_CACHE ? BUILD : undefined
  const repository = new Repository(cwd, { cacheKey, workerScript: process.argv[1], onProgress: showProgress })
  process.once('exit', () => repository.saveCache())
  return repository
}

export function scopeOf({ staged, base, head, all }: Values<typeof SCOPE_FLAGS>): Scope {
  const given = [staged && '--staged', base !== undefined && '--base', all && '--all'].filter(Boolean)
  if (given.length > 1) throw new Refusal(`${given.join(' and ')} do not go together. Pass one of them.`)
  if (head !== undefined && base === undefined)
    throw new Refusal('--head needs --base, the revision to judge it against.')
  return { staged, base, head, all }
}

export function ruleFilter(wanted: readonly string[] | undefined): ((rule: Rule) => boolean) | undefined {
  return wanted && ((rule) => wanted.some((name) => isNamed(rule, name)))
}

/** A misspelt `--rule` would run nothing and pass. */
export function requireKnownRules(wanted: readonly string[] | undefined, rules: readonly Rule[]): void {
  const unknown = wanted?.find((name) => !rules.some((rule) => isNamed(rule, name)))
  if (unknown === undefined) return
  throw new Refusal(
    `Unknown rule "${excerpt(unknown)}". Did you mean "${nearest(
      unknown,
      rules.map(({ id }) => id),
      1,
    )}"?`,
  )
}

function isNamed({ id }: Rule, name: string): boolean {
  return id === name || id.startsWith(name.endsWith('/') ? name : `${name}/`)
}

/** A path from the command line as a path in the repository. It need not exist. */
export function repositoryPath({ top, folder }: Repository, given: string): string {
  const [start, route] =
    isAbsolute(given) && top !== undefined
      ? ['', relative(top, join(realPathOf(dirname(given)), basename(given)))]
      : [folder, given]
  const path = isAbsolute(route) ? undefined : joinPath(start, route.replaceAll(sep, '/'))
  if (path === undefined) throw new Refusal(`${excerpt(given)} is outside the repository.`)
  return path
}
