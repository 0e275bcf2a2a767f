import { appendFileSync, cpSync, existsSync, lstatSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { childOf, excerpt, Refusal } from '@jidoka/core'
import { findCommit, runProgram } from '@jidoka/core/engine'
import { routeWithin } from '../disk.js'
import { activeHooksFolder } from '../git-gates/hooks-folder.js'
import type { Project } from '../init/project.js'

export interface Outcome {
  passed: boolean
  output: string
}

const TIME_LIMIT_MINUTES = 15
const IDENTITY = { 'user.name': 'jidoka drill', 'user.email': 'drill@example.invalid' }
/** Nothing may ask for a key, start a daemon or outlive the drill. */
const QUIET = {
  'commit.gpgSign': 'false',
  'push.gpgSign': 'false',
  'merge.verifySignatures': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'core.fsmonitor': 'false',
}
const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv']
/** Ignored files that hook managers read. */
const LOCAL_SETTINGS = /^\.?lefthook-local\b/

/** A throwaway repository with the project's files as they are now, its hooks, and a remote that is as throwaway. */
export class Copy {
  readonly top: string
  readonly env: NodeJS.ProcessEnv

  /** `home` is an empty folder, which the caller deletes. */
  constructor(
    private readonly project: Project,
    readonly home: string,
  ) {
    const { git, commonDir, hash } = project.location
    const inherited = new Set(git.text(['rev-parse', '--local-env-vars']).split('\n'))
    const env = Object.entries(project.repository.env).filter(([name]) => !inherited.has(name))
    this.env = {
      ...Object.fromEntries(env),
      GIT_ALLOW_PROTOCOL: 'file',
      GIT_LFS_SKIP_SMUDGE: '1',
      GIT_LFS_SKIP_PUSH: '1',
      GIT_TERMINAL_PROMPT: '0',
    }
    this.top = join(home, 'copy')
    mkdirSync(this.top)

    for (const gitDir of [join(this.top, '.git'), join(home, 'remote')]) {
      this.git('init', '--template=', `--object-format=${hash}`, ...(gitDir.endsWith('.git') ? [] : ['--bare', gitDir]))
      appendFileSync(join(gitDir, 'objects/info/alternates'), `${join(commonDir, 'objects')}\n`)
    }
    this.git('config', '--file', join(home, 'remote/config'), 'core.hooksPath', join(home, 'no-hooks'))
    this.git('remote', 'add', 'origin', join(home, 'remote'))
    const identity = Object.entries(IDENTITY).map(
      ([key, value]) => [key, git.attempt(['config', key]) ?? value] as const,
    )
    for (const [key, value] of [...identity, ...Object.entries(QUIET)]) this.git('config', key, value)
    this.#copyFiles()
    this.#copyHooks()
    this.#linkInstalls()
  }

  /** Runs git with the hooks, which may refuse. */
  attempt(args: readonly string[], env: NodeJS.ProcessEnv = {}): Outcome {
    const options = {
      cwd: this.top,
      env: { ...this.env, ...env },
      timeout: TIME_LIMIT_MINUTES * 60_000,
      maxBuffer: Infinity,
    }
    const { status, signal, stdout, stderr, error } = runProgram('git', args, options)
    if (signal)
      throw new Refusal(error ? `A hook took more than ${TIME_LIMIT_MINUTES} minutes.` : 'The drill was interrupted.')
    return { passed: status === 0, output: error?.message ?? `${stdout}${stderr}` }
  }

  /** Runs git without hooks, to set the scene. */
  git(...args: string[]): string {
    return this.gitWith({}, args)
  }

  gitWith(env: NodeJS.ProcessEnv, args: readonly string[]): string {
    const { passed, output } = this.attempt(['-c', `core.hooksPath=${join(this.home, 'no-hooks')}`, ...args], env)
    if (!passed) throw new Refusal(`Could not set up the throwaway copy: git ${args[0]}: ${excerpt(output, 400)}`)
    return output.split('\n', 1)[0] ?? ''
  }

  /** Files are copied from disk, so that what is not committed yet is there, and a partial clone fetches nothing. */
  #copyFiles(): void {
    const { top, location } = this.project
    const paths = [...this.project.workingTree().entries].flatMap(([path, { kind }]) =>
      kind === 'submodule' ? [] : path,
    )
    for (const path of [...paths, ...readdirSync(top).filter((name) => LOCAL_SETTINGS.test(name))])
      copy(join(top, path), join(this.top, path))
    // With the real index's entries, git knows which ignored files are tracked.
    const head = findCommit(location, 'HEAD')
    if (head !== undefined) this.git('read-tree', head)
    this.git('add', '--all')
  }

  #copyHooks(): void {
    const { top, location } = this.project
    for (const name of readdirSync(location.commonDir).filter((entry) => entry.startsWith('hooks')))
      copy(join(location.commonDir, name), join(this.top, '.git', name))
    const settings = location.git.attempt(['config', '--local', '-z', '--get-regexp', '^hooks?\\.']) ?? ''
    for (const setting of settings.split('\0').filter(Boolean)) {
      const [key = '', ...value] = setting.split('\n')
      this.git('config', '--add', key, value.length > 0 ? value.join('\n') : 'true')
    }

    if (location.git.attempt(['config', 'core.hooksPath']) === undefined) return
    const active = activeHooksFolder(location)
    const route = routeWithin(location.commonDir, active)?.replace(/^/, '.git/') ?? routeWithin(top, active)
    if (route !== undefined && !existsSync(join(this.top, route))) copy(active, join(this.top, route))
    this.git('config', 'core.hooksPath', route ?? active)
  }

  /** Each package is linked by itself, so that a tool's cache in node_modules stays in the copy. */
  #linkInstalls(): void {
    const { top, location, packageHomes } = this.project
    const manifests = this.project.workingTree().files.filter((path) => path.endsWith('/package.json'))
    for (const home of new Set([...packageHomes, ...manifests.map(dirname)])) {
      const path = childOf(home, 'node_modules')
      const source = [top, dirname(location.commonDir)].map((tree) => join(tree, path)).find(existsSync)
      if (source === undefined || lstatSync(join(this.top, path), { throwIfNoEntry: false })) continue
      mkdirSync(join(this.top, path), { recursive: true })
      for (const name of readdirSync(source).filter((entry) => !/^\.(?:cache|vite|tmp)/.test(entry)))
        symlinkSync(join(source, name), join(this.top, path, name), 'junction')
    }
    for (const path of this.project.homes.flatMap((home) => VIRTUAL_ENVIRONMENTS.map((name) => childOf(home, name))))
      if (this.project.has(path) && !existsSync(join(this.top, path)))
        symlinkSync(join(top, path), join(this.top, path), 'junction')
    mkdirSync(join(this.top, '.git/info'), { recursive: true })
    appendFileSync(join(this.top, '.git/info/exclude'), ['node_modules', ...VIRTUAL_ENVIRONMENTS, ''].join('\n'))
  }
}

function copy(from: string, to: string): void {
  if (lstatSync(from, { throwIfNoEntry: false })) cpSync(from, to, { recursive: true, verbatimSymlinks: true })
}
