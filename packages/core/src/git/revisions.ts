import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal } from '../errors.js'
import { excerpt } from '../text/quote.js'
import type { Location } from './locate.js'
import type { Git } from './run.js'

const REMOTE_HEAD = 'refs/remotes/origin/HEAD'
const DEEPEN = 'Run `git fetch --unshallow`; with actions/checkout set `fetch-depth: 0`, on GitLab `GIT_DEPTH: 0`.'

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

export interface Trunk {
  /** For people: "origin/main". */
  name: string
  /** Full ref names. There are two where both the local and the remote branch stand for it. */
  refs: string[]
}

/** The names are full ones, or '' for none. */
interface Ref {
  target: string
  upstream: string
  isCheckedOut: boolean
}

/** What a branch is judged against: the default branch or, on that branch, its upstream. */
export function findTrunk({ git }: Location): Trunk | undefined {
  const usual = ['main', 'master'].map((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`])
  const known = describeRefs(git, [REMOTE_HEAD, ...usual.flat()])
  const remoteDefault = known.get(REMOTE_HEAD)?.target
  const candidates = remoteDefault ? [[remoteDefault]] : usual.map((refs) => refs.filter((ref) => known.has(ref)))
  const refs = candidates.find(({ length }) => length > 0)
  if (refs?.[0] === undefined) return undefined

  const name = shortName(refs[0])
  const branch = `refs/heads/${name.replace(/^origin\//, '')}`
  const local = known.get(branch) ?? describeRefs(git, [branch]).get(branch)
  if (!local?.isCheckedOut) return { name, refs }
  const { upstream } = local
  const exists = upstream !== '' && (known.has(upstream) || describeRefs(git, [upstream]).has(upstream))
  return exists ? { name: shortName(upstream), refs: [upstream] } : undefined
}

/** Of the refs that exist, all that one git process can tell. */
function describeRefs(git: Git, refs: readonly string[]): Map<string, Ref> {
  const lines = git.text(['for-each-ref', '--format=%(refname) %(symref) %(upstream) %(HEAD)', ...refs]).split('\n')
  return new Map(
    lines.map((line) => {
      const [ref = '', target = '', upstream = '', mark] = line.split(' ')
      return [ref, { target, upstream, isCheckedOut: mark === '*' }]
    }),
  )
}

function shortName(ref: string): string {
  return ref.replace(/^refs\/(?:heads|remotes)\//, '')
}
