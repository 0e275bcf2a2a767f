import {
  findCommit,
  findCommits,
  findMergeBase,
  type ListedSnapshot,
  type Location,
  type Repository,
} from '@jidoka/core/engine'
import { lookUp } from '../../commits.js'
import { carry, rememberTree } from './trees.js'

/** The state that an agent started from. */
export interface Start {
  /** The working tree, as a commit. */
  tree: string
  head?: string
  branch?: string
  /** The newest line of HEAD's reflog. Those above it tell the agent's own commits from others'. */
  mark?: string
  /** How many lines read like the mark. The same move within one second gives the same line again. */
  marks?: number
}

interface Move {
  commit: string
  action: string
}

const REFLOG = ['log', '--walk-reflogs', '--no-show-signature', '--date=raw', '--format=%H %gd%x09%gs']
/** What stands before the colon in the reflog when HEAD moves to a commit that was there already. */
const MERE_MOVE = /^(?:checkout|reset|clone|branch|initial pull)$|\((?:start|finish|abort|reset)\)$/
const MAY_FAST_FORWARD = /^(?:merge|pull|rebase)(?: [^(]*)?$/

export function startNow(repository: Repository, tree = rememberTree(repository)): Start {
  const location = repository.requireGit()
  const lines = reflogOf(location)
  const [mark, marks] = [lines[0], lines.filter((line) => line === lines[0]).length]
  return { tree, head: findCommit(location, 'HEAD'), branch: branchOf(location), mark, marks }
}

/** The commit that a linked worktree was made from; undefined if that was before `time`. */
export function startOfNewWorktree(repository: Repository, time: number): Start | undefined {
  const location = repository.requireGit()
  const mark = reflogOf(location).at(-1)
  const [, commit, seconds] = /^(\w+) HEAD@\{(\d+)/.exec(mark ?? '') ?? []
  if (commit === undefined || Number(seconds) < Math.floor(time / 1000)) return undefined
  return { tree: commit, head: commit, branch: branchOf(location), mark }
}

/**
 * The commit to judge an agent against: its start, with the work of others that it has since pulled, merged or checked
 * out. Undefined if git has collected the start.
 */
export function baselineOf(repository: Repository, start: Start): string | undefined {
  const location = repository.requireGit()
  const [kept, ...heads] = findCommits(location, [start.tree, 'HEAD', 'MERGE_HEAD'])
  if (kept === undefined) return undefined
  const tips = heads.filter((tip) => tip !== undefined)
  if (tips.every((tip) => tip === start.head)) return start.tree

  const moves = movesSince(location, start)
  const own = moves.length > 0 ? commitsMadeBy(moves) : unpublished(location, tips)
  const anchor = (branchOf(location) !== start.branch && arrivalOf(location, moves, own)) || start.head
  let baseline = anchor === undefined ? start.tree : carry(repository, start.tree, start.head, anchor)

  const parents = parentsByCommit(location, tips, anchor)
  const isOthers = (commit: string): boolean => parents.has(commit) && !own.has(commit)
  const lastOfOthers = new Set(
    [...tips, ...[...parents].flatMap(([id, ids]) => (own.has(id) ? ids : []))].filter(isOthers),
  )
  const known = anchor === undefined ? [] : [anchor]
  for (const [commit, ids] of parents) {
    // The agent's commits may come back beneath those of others, once pushed.
    if (isOthers(commit)) known.push(...ids.filter((id) => own.has(id)))
    if (!lastOfOthers.has(commit)) continue
    const from = known.length > 0 ? findMergeBase(location, commit, known) : undefined
    baseline = carry(repository, baseline, from, commit)
    known.push(commit)
  }
  return baseline
}

/** The agent's state when it last stopped, and what it was judged against. */
export interface Pause {
  tree: string
  baseline: string
}

export function pauseAt(repository: Repository, tree: ListedSnapshot, baseline: string): Pause {
  return { tree: rememberTree(repository, tree), baseline }
}

/** A new start that takes in what the person did while the agent paused. */
export function startAfter(repository: Repository, { tree, baseline }: Pause): Start {
  const isKept = [tree, baseline].every((commit) => lookUp(repository.requireGit(), commit))
  const now = rememberTree(repository)
  return startNow(repository, isKept ? carry(repository, baseline, tree, now) : now)
}

function branchOf({ git }: Location): string | undefined {
  return git.attempt(['symbolic-ref', '--quiet', 'HEAD'])
}

/** Newest first. */
function reflogOf({ git }: Location): string[] {
  return (git.attempt([...REFLOG, 'HEAD', '--']) ?? '')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
}

/** Newest first. */
function movesSince(location: Location, { mark, marks = 1 }: Start): Move[] {
  const lines = reflogOf(location)
  const end = lines.flatMap((line, index) => (line === mark ? index : [])).at(-marks)
  return lines
    .slice(0, end)
    .map((line) => ({ commit: line.slice(0, line.indexOf(' ')), action: line.split('\t')[1] ?? '' }))
}

function commitsMadeBy(moves: readonly Move[]): Set<string> {
  return new Set(moves.filter(({ action }) => !isMereMove(action)).map(({ commit }) => commit))
}

function isMereMove(action: string): boolean {
  const [command = '', outcome = ''] = action.split(': ')
  return MERE_MOVE.test(command) || (MAY_FAST_FORWARD.test(command) && /^fast-forward/i.test(outcome))
}

/** Where there is no reflog, all that no remote holds is taken for the agent's. */
function unpublished({ git }: Location, tips: readonly string[]): Set<string> {
  return new Set(git.text(['rev-list', ...tips, '--not', '--remotes', '--']).split('\n'))
}

/** Where the last checkout of another commit led, less the agent's own commits there. */
function arrivalOf({ git }: Location, moves: readonly Move[], own: ReadonlySet<string>): string | undefined {
  const arrival = moves.find(
    ({ action, commit }, index) => action.startsWith('checkout:') && commit !== moves[index + 1]?.commit,
  )
  if (arrival === undefined) return undefined
  const line = git.text(['rev-list', '--first-parent', `--max-count=${own.size + 1}`, arrival.commit, '--'])
  return line.split('\n').find((commit) => !own.has(commit)) || undefined
}

/** The commits that `tips` have over `anchor`, oldest first. */
function parentsByCommit(
  { git }: Location,
  tips: readonly string[],
  anchor: string | undefined,
): Map<string, string[]> {
  const range = anchor === undefined ? tips : [...tips, `^${anchor}`]
  const lines = git.text(['rev-list', '--topo-order', '--reverse', '--parents', ...range, '--']).split('\n')
  return new Map(lines.filter(Boolean).map((line) => [line.split(' ', 1).join(), line.split(' ').slice(1)]))
}
