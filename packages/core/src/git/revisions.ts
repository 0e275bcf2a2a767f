import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal } from '../errors.js'
import { excerpt } from '../text/quote.js'
import type { Location } from './locate.js'

export const DEEPEN =
  'Run `git fetch --unshallow`; with actions/checkout set `fetch-depth: 0`, on GitLab `GIT_DEPTH: 0`.'

export function findCommit({ git }: Location, revision: string): string | undefined {
  return git.attempt(['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`])
}

/** The same for several names of our own, through one git process. */
export function findCommits({ git }: Location, names: readonly string[]): (string | undefined)[] {
  const lines = git.text(['cat-file', '--batch-check'], names.map((name) => `${name}^{commit}\n`).join('')).split('\n')
  return names.map((_, index) => /^(\w+) commit \d+$/.exec(lines[index] ?? '')?.[1])
}

export function requireCommit(location: Location, revision: string): string {
  const commit = findCommit(location, revision)
  if (commit !== undefined) return commit
  const cure = isShallow(location) ? `The clone is shallow. ${DEEPEN}` : 'Check its spelling, or fetch it first.'
  throw new Refusal(`The revision "${excerpt(revision)}" is not in this repository. ${cure}`)
}

/** The merge base of `commit` with a merge of all the `others`. */
export function findMergeBase({ git }: Location, commit: string, others: readonly string[]): string | undefined {
  return git.attempt(['merge-base', commit, ...others])
}

export function requireMergeBase(location: Location, revision: string, heads: readonly string[]): string {
  const base = findMergeBase(location, requireCommit(location, revision), heads)
  if (base !== undefined) return base
  const cure = isShallow(location) ? `The clone is shallow. ${DEEPEN}` : 'Pass a --base that this branch started from.'
  throw new Refusal(`"${excerpt(revision)}" shares no history with the change. ${cure}`)
}

export function isShallow({ commonDir }: Location): boolean {
  return existsSync(join(commonDir, 'shallow'))
}

/** The other parents of a merge in progress. A clean merge names them only in its hook's environment. */
export function mergingCommits({ gitDir }: Location, env: NodeJS.ProcessEnv): string[] {
  const file = join(gitDir, 'MERGE_HEAD')
  if (existsSync(file)) return readFileSync(file, 'utf8').match(/^[\da-f]{40,64}$/gm) ?? []
  return Object.keys(env).flatMap((name) => /^GITHEAD_([\da-f]{40,64})$/.exec(name)?.[1] ?? [])
}
