import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal } from '../errors.js'
import { excerpt } from '../text/quote.js'
import type { Location } from './locate.js'

const DEEPEN = 'Run `git fetch --unshallow`; with actions/checkout set `fetch-depth: 0`, on GitLab `GIT_DEPTH: 0`.'

export function findCommit({ git }: Location, revision: string): string | undefined {
  return git.attempt(['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`])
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

export interface Trunk {
  /** For people: "origin/main". */
  name: string
  /** Full ref names. There are two where both the local and the remote branch stand for it. */
  refs: string[]
}

/** What a branch is judged against: the default branch or, on that branch, its upstream. */
export function findTrunk({ git }: Location): Trunk | undefined {
  const usual = ['main', 'master'].map((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`])
  const listed = git.text([
    'for-each-ref',
    '--format=%(refname) %(symref)',
    'refs/remotes/origin/HEAD',
    ...usual.flat(),
  ])
  const targets = new Map(listed.split('\n').map((line) => line.split(' ') as [string, string]))

  const remoteDefault = targets.get('refs/remotes/origin/HEAD')
  const candidates = remoteDefault ? [[remoteDefault]] : usual.map((refs) => refs.filter((ref) => targets.has(ref)))
  const refs = candidates.find(({ length }) => length > 0)
  const name = refs?.[0]?.replace(/^refs\/(?:heads|remotes)\//, '')
  if (refs === undefined || name === undefined) return undefined
  if (git.attempt(['symbolic-ref', '--quiet', 'HEAD']) !== `refs/heads/${name.replace(/^origin\//, '')}`)
    return { name, refs }

  const upstream = git.attempt(['rev-parse', '--symbolic-full-name', '@{upstream}'])
  return upstream ? { name: upstream.replace(/^refs\/(?:heads|remotes)\//, ''), refs: [upstream] } : undefined
}
