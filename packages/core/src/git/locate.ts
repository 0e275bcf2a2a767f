import { existsSync, realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { Refusal } from '../errors.js'
import { type Git, gitIn } from './run.js'

export interface Location {
  git: Git
  /** The git directory of this worktree. */
  gitDir: string
  /** The git directory that all worktrees share. */
  commonDir: string
  /** Undefined in a bare repository. */
  workTree: string | undefined
  /** The starting folder, as a path in the repository. */
  folder: string
  hash: 'sha1' | 'sha256'
}

/** Finds the repository around `cwd`, or undefined outside git. */
export function locateRepository(cwd: string, env: NodeJS.ProcessEnv): Location | undefined {
  const { GIT_DIR, ...withoutGitDir } = env
  if (GIT_DIR === undefined || env.GIT_WORK_TREE !== undefined) return ask(cwd, env)

  // A hook exports GIT_DIR, which makes git take any current folder for the top of the working tree.
  const discovered = ask(cwd, withoutGitDir)
  const named = resolve(cwd, GIT_DIR)
  const agrees = discovered && (!existsSync(named) || realpathSync(named) === realpathSync(discovered.gitDir))
  return agrees ? discovered : ask(cwd, env)
}

function ask(cwd: string, env: NodeJS.ProcessEnv): Location | undefined {
  const questions = ['--absolute-git-dir', '--git-common-dir', '--show-object-format', '--is-inside-work-tree']
  const { ok, stdout, stderr } = gitIn(cwd, env).run(['rev-parse', ...questions, '--show-prefix', '--show-cdup'])
  if (!ok && /not a git repository \(or any/.test(stderr)) return undefined
  if (!ok) throw new Refusal(`git cannot open this repository: ${stderr}`)

  const [gitDir = '', commonDir = '', hash, inWorkTree, prefix = '', up = ''] = stdout.toString().split('\n')
  const here = realpathSync(cwd)
  const workTree = inWorkTree === 'true' ? resolve(here, up) : undefined
  // Later commands start at the top, where relative variables would point elsewhere.
  const pinned = env.GIT_DIR === undefined ? env : { ...env, GIT_DIR: gitDir, GIT_WORK_TREE: workTree }
  return {
    git: gitIn(workTree ?? here, pinned),
    gitDir,
    commonDir: resolve(here, commonDir),
    workTree,
    folder: prefix.replace(/\/$/, ''),
    hash: hash === 'sha256' ? 'sha256' : 'sha1',
  }
}
