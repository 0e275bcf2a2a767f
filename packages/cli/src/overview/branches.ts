import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import { count, excerpt, printable } from '@jidoka/core'
import { findCommit, findDefaultBranch, findMergeBase, type Git, gitIn, type Location } from '@jidoka/core/engine'
import { agentOf } from './agents.js'
import type { Branch } from './data.js'

export interface Work extends Omit<Branch, 'modules'> {
  paths: string[]
}

interface Tip {
  name: string
  commit: string
  /** Where it is checked out. */
  folder?: string
}

interface Commit {
  id: string
  at: string
  author: string
  agents: string[]
}

/** A branch with no commit for this long is not at work, unless it is checked out. */
const ACTIVE_DAYS = 30
const MOST_BRANCHES = 50
const MOST_COMMITS = 500

/** The branches and worktrees that hold something which the default branch lacks. */
export function workIn(location: Location, env: NodeJS.ProcessEnv, now: Date): { work: Work[]; notes: string[] } {
  const { git } = location
  const main = findDefaultBranch(location)
  const copies = main === undefined ? [] : [`refs/heads/${main}`, `refs/remotes/origin/${main}`]
  const bases = copies.flatMap((ref) => findCommit(location, ref) ?? [])
  const worktrees = worktreesOf(git)
  const recent = recentBranches(git, now).filter(({ name }) => name !== main)
  const others = bases.length === 0 ? [] : unmerged(git, recent, bases)
  const all = [...worktrees, ...others.filter(({ name }) => !worktrees.some((worktree) => worktree.name === name))]
  const tips = all.slice(0, MOST_BRANCHES)

  const work = tips.flatMap((tip, index): Work | [] => {
    // Of two names for one commit, the first has its work.
    const isTwin = tips.findIndex(({ commit }) => commit === tip.commit) < index
    const ahead = isTwin || bases.length === 0 ? [] : commitsOf(git, tip.commit, bases)
    // A branch that is built on another does not get that one's commits.
    const below = tips.map(({ commit }) => commit).filter((id) => id !== tip.commit && ahead.some((c) => c.id === id))
    const commits = below.length === 0 ? ahead : commitsOf(git, tip.commit, [...bases, ...below])
    const committed = commits.length === 0 ? [] : pathsOf(location, tip.commit, bases, below)
    const uncommitted = tip.folder === undefined ? [] : uncommittedIn(tip.folder, env)
    if (committed.length + uncommitted.length === 0) return []
    const own = committed.length === 0 ? [] : commits
    return {
      name: printable(tip.name),
      worktree: tip.folder && printable(basename(tip.folder)),
      commits: own.length,
      uncommittedFiles: uncommitted.length,
      lastCommitAt: own[0]?.at,
      authors: [...new Set(own.map(({ author }) => author))],
      agents: [...new Set(own.flatMap(({ agents }) => agents))],
      paths: [...new Set([...committed, ...uncommitted])],
    }
  })
  const notes = [
    all.length > tips.length &&
      `The map leaves out the oldest branches: ${count(all.length - tips.length, 'more name')}.`,
    main === undefined && recent.length > 1 && 'The default branch is not known, so only uncommitted work is shown.',
  ]
  return { work, notes: notes.filter((note) => note !== false) }
}

function worktreesOf(git: Git): Tip[] {
  return git
    .text(['worktree', 'list', '--porcelain'])
    .split('\n\n')
    .flatMap((record) => {
      const [folder, commit, branch] = [/^worktree (.+)/m, /^HEAD (\w+)/m, /^branch refs\/heads\/(.+)/m].map(
        (field) => field.exec(record)?.[1],
      )
      if (folder === undefined || commit === undefined || /^0+$/.test(commit) || !existsSync(folder)) return []
      return { name: branch ?? `detached at ${commit.slice(0, 7)}`, commit, folder }
    })
}

/** Newest first. A local branch stands for its copies on remotes. */
function recentBranches(git: Git, now: Date): Tip[] {
  const format = '--format=%(committerdate:unix) %(objectname) %(refname)'
  const lines = git.text(['for-each-ref', '--sort=-committerdate', format, 'refs/heads', 'refs/remotes']).split('\n')
  const byName = new Map<string, Tip>()
  for (const line of lines) {
    const [, time, commit = '', place, name = 'HEAD'] =
      /^(\d+) (\w+) refs\/(heads|remotes\/[^/]+)\/(.+)/.exec(line) ?? []
    const isRecent = now.getTime() - Number(time) * 1000 < ACTIVE_DAYS * 86_400_000
    if (isRecent && name !== 'HEAD' && (place === 'heads' || !byName.has(name))) byName.set(name, { name, commit })
  }
  return [...byName.values()]
}

function unmerged(git: Git, tips: readonly Tip[], bases: readonly string[]): Tip[] {
  const revisions = [...tips.map(({ commit }) => commit), ...bases.map((base) => `^${base}`)]
  const ahead = new Set(git.text(['rev-list', '--stdin'], `${revisions.join('\n')}\n`).split('\n'))
  return tips.filter(({ commit }) => ahead.has(commit))
}

function commitsOf(git: Git, tip: string, bases: readonly string[]): Commit[] {
  const trailers = (key: string): string => `%(trailers:key=${key},valueonly,unfold,separator=%x01)`
  const format = `--format=%H%x00%ct%x00%an%x00%ae%x00${trailers('Co-authored-by')}%x00${trailers('Assisted-by')}`
  const lines = git.text(['rev-list', `--max-count=${MOST_COMMITS}`, format, tip, '--not', ...bases, '--']).split('\n')
  return lines
    .filter((line) => line.includes('\0'))
    .map((line) => {
      const [id = '', time, author = '', address, coauthors = '', assistants = ''] = line.split('\0')
      const signed = [`${author} <${address}>`, ...coauthors.split('\x01')].flatMap((each) => agentOf(each) ?? [])
      // This trailer names a tool, as in "Claude:claude-opus-4".
      const named = assistants.split('\x01').map((each) => agentOf(each) ?? excerpt(each.split(/[:<(]/)[0] ?? '', 40))
      const agents = [...signed, ...named.map((name) => name.trim()).filter(Boolean)]
      return { id, at: new Date(Number(time) * 1000).toISOString(), author: excerpt(author, 80), agents }
    })
}

/** What a branch changed. A file that the default branch has in the same state was merged by squash or rebase. */
function pathsOf(location: Location, tip: string, bases: readonly string[], below: readonly string[]): string[] {
  const start = findMergeBase(location, tip, [...bases, ...below])
  if (start === undefined) return []
  const differing = (from: string): string[] =>
    location.git.text(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, tip]).split('\0').slice(0, -1)
  const unlike = bases.map((base) => new Set(differing(base)))
  return differing(start).filter((path) => unlike.every((paths) => paths.has(path)))
}

function uncommittedIn(folder: string, env: NodeJS.ProcessEnv): string[] {
  // Inside a hook, these name the worktree that it runs in.
  const git = gitIn(folder, { ...env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined })
  const { stdout } = git.run(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'])
  const records = stdout.toString().split('\0').slice(0, -1)
  return records.map((record) => record.slice('XY '.length))
}
