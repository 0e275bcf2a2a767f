import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Plugin } from '@jidoka/core'
import { check, type CheckOptions, type CheckResult, Repository } from '@jidoka/core/engine'
import spawn from 'cross-spawn'
import { onTestFinished } from 'vitest'

export const CHECKOUT = fileURLToPath(new URL('../../..', import.meta.url))
const CLI = join(CHECKOUT, 'packages/cli/bin/jidoka.js')
/** Programs on Windows do not start without these. */
const WINDOWS_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /^(?:ComSpec|PATHEXT|SystemRoot|TEMP)$/i.test(name)),
)

/** Paths and their content. An object is written as JSON, and `null` deletes. */
export type Tree = Readonly<Record<string, string | Buffer | object | null>>

export interface Run {
  status: number | null
  stdout: string
  stderr: string
}

export interface RunOptions {
  /** A folder of the repository. */
  cwd?: string
  env?: NodeJS.ProcessEnv
  input?: string
}

/** A folder that is removed when the test ends. */
export function scratchFolder(): string {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'jidoka-test-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** A real git repository on the branch `main`, shielded from the user's git config and from CI's variables. */
export class TestRepo {
  /** The repository's parent folder, free for clones and worktrees. */
  readonly home = scratchFolder()
  readonly top = join(this.home, 'repo')
  readonly env: NodeJS.ProcessEnv = {
    PATH: `${join(CHECKOUT, 'node_modules/.bin')}${delimiter}${process.env.PATH}`,
    HOME: this.home,
    ...WINDOWS_ENV,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: 'Test',
    GIT_AUTHOR_EMAIL: 'test@example.com',
    GIT_COMMITTER_NAME: 'Test',
    GIT_COMMITTER_EMAIL: 'test@example.com',
  }

  /** With `files`, they are committed on `main` and the branch `work` is checked out. */
  constructor(files?: Tree) {
    mkdirSync(this.top)
    this.git('init', '-q', '-b', 'main', '--template=')
    if (files) this.commit(files).git('switch', '-qc', 'work')
  }

  write(files: Tree): this {
    for (const [path, content] of Object.entries(files)) {
      const file = join(this.top, path)
      mkdirSync(dirname(file), { recursive: true })
      if (content === null) rmSync(file, { recursive: true })
      else if (typeof content === 'string' || Buffer.isBuffer(content)) writeFileSync(file, content)
      else writeFileSync(file, `${JSON.stringify(content, null, 2)}\n`)
    }
    return this
  }

  read(path: string): string {
    return readFileSync(join(this.top, path), 'utf8')
  }

  stage(files: Tree = {}): this {
    this.write(files).git('add', '-A')
    return this
  }

  commit(files: Tree = {}, message = 'change'): this {
    this.stage(files).git('commit', '-q', '--allow-empty', '-m', message)
    return this
  }

  /** Throws if git fails. */
  git(...args: string[]): string {
    const { status, stdout, stderr } = this.run('git', args)
    if (status !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}`)
    return stdout.trim()
  }

  run(program: string, args: readonly string[], { cwd = '.', env, input }: RunOptions = {}): Run {
    const options = { cwd: join(this.top, cwd), env: { ...this.env, ...env }, input, maxBuffer: Infinity }
    // On Windows, it also starts the `.cmd` files that stand for npm and for packages' programs.
    return spawn.sync(program, args, { ...options, encoding: 'utf8' })
  }

  /** Runs the built CLI. */
  jidoka(args: readonly string[], options?: RunOptions): Run {
    return this.run(process.execPath, [CLI, ...args], options)
  }

  /** Runs the engine in this process, from source. */
  check(
    plugins: Plugin | readonly Plugin[],
    { cwd = '.', ...options }: Partial<CheckOptions> & { cwd?: string } = {},
  ): CheckResult {
    return check(new Repository(join(this.top, cwd), { env: this.env }), { plugins: [plugins].flat(), ...options })
  }
}
