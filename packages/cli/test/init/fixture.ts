import { chmodSync, mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { plugins } from '@jidoka/preset'
import { CHECKOUT, TestRepo, type Tree } from '@jidoka/testkit'
import { expect } from 'vitest'

export const DOCS = { 'README.md': '# Shop\n\nSee [the guide](guide.md).\n', 'guide.md': '# Guide\n' }
/** A change that `drift/link` blocks, and that is nothing but a deletion. */
export const DEFECT = { 'guide.md': null }

const OTHER_RULES = plugins.flatMap(({ rules }) => rules).filter(({ id }) => id !== 'drift/link')
/** A config that keeps a drill short. */
export const LINKS_ONLY = { 'jidoka.json': { rules: Object.fromEntries(OTHER_RULES.map(({ id }) => [id, 'off'])) } }

export const inFolder = (folder: string, files: Tree): Tree =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]))

export function shop(files: Tree = {}): TestRepo {
  return new TestRepo({ ...DOCS, '.gitignore': 'node_modules\n', ...files })
}

export function init(repo: TestRepo, args: string[] = [], cwd = '.'): string {
  const { status, stdout, stderr } = repo.jidoka(['init', '--yes', ...args], { cwd })
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
  return stdout
}

export function adopt(repo: TestRepo, args: string[] = [], cwd = '.'): TestRepo {
  init(repo, args, cwd)
  return repo.commit({}, 'adopt')
}

export function addRemote(repo: TestRepo): TestRepo {
  repo.git('init', '-q', '--bare', '-b', 'main', '../remote')
  repo.git('remote', 'add', 'origin', join(repo.home, 'remote'))
  repo.git('push', '-q', '--no-verify', 'origin', 'main')
  return repo
}

export function writeHook(repo: TestRepo, path: string, script: string, mode = 0o755): void {
  chmodSync(join(repo.write({ [path]: script }).top, path), mode)
}

/** Runs git, and gives "passed", the rule that blocked it, or else what it said. */
export function outcome(repo: TestRepo, args: string[], options = {}): string {
  const { status, stdout, stderr } = repo.run('git', args, options)
  return status === 0 ? 'passed' : (/drift\/link/.exec(stdout + stderr)?.[0] ?? stdout + stderr)
}

/** Tries the defect as a commit and, past that hook, as a push. Needs a remote. */
export function expectGatesClosed(repo: TestRepo, defect: Tree = DEFECT): void {
  expect(outcome(repo.stage(defect), ['commit', '-m', 'defect'])).toBe('drift/link')
  repo.git('commit', '-q', '--no-verify', '-m', 'defect')
  expect(outcome(repo, ['push', 'origin', 'work'])).toBe('drift/link')
  repo.git('reset', '-q', '--hard', 'HEAD~')
  expect(outcome(repo, ['push', 'origin', 'work'])).toBe('passed')
}

/** The PATH with git, node and the shell's tools, and without this checkout's programs. */
export const BARE_PATH = { PATH: [dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(':') }

export function installJidoka(repo: TestRepo, folder = '.'): void {
  mkdirSync(join(repo.top, folder, 'node_modules/.bin'), { recursive: true })
  symlinkSync(join(CHECKOUT, 'packages/cli/bin/jidoka.js'), join(repo.top, folder, 'node_modules/.bin/jidoka'))
}
