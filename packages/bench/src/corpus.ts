import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { appendFileSync, cpSync, existsSync, lstatSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const SOURCE = /\.[cm]?[jt]sx?$/
const TEST = /\.(?:test|spec)\.[cm]?[jt]sx?$/

export function git(cwd: string, ...args: string[]): string {
  const settings = ['user.name=Bench', 'user.email=bench@example.com', 'commit.gpgsign=false', 'gc.auto=0'].flatMap(
    (setting) => ['-c', setting],
  )
  return execFileSync('git', [...settings, ...args], { cwd, encoding: 'utf8', maxBuffer: Infinity })
}

/** A clone to edit, so that the user's is left alone. */
export function cloneOf(origin: string, folder: string): string {
  git(origin, 'clone', '--quiet', '--shared', '.', folder)
  return folder
}

function filesOf(clone: string): string[] {
  return git(clone, 'ls-files', '-z')
    .split('\0')
    .filter((path) => path !== '' && lstatSync(join(clone, path)).isFile())
}

/** One source file, its test and one doc: the middle one of each, so that it is neither chosen nor extreme. */
export function medianFiles(clone: string, prefix = ''): (string | undefined)[] {
  const files = filesOf(clone).filter((path) => path.startsWith(prefix))
  const sizeOf = (path: string): number => lstatSync(join(clone, path)).size
  const median = (paths: string[]): string | undefined => paths.sort((a, b) => sizeOf(a) - sizeOf(b))[paths.length >> 1]
  const sources = files.filter((path) => SOURCE.test(path) && !TEST.test(path))
  const sourceOf = (test: string): string | undefined => {
    const namesake = test.replace(/\.(?:test|spec)\./, '.')
    return [namesake, namesake.replace(/(^|\/)(?:tests?|__tests__)\//, '$1src/')].find((path) =>
      existsSync(join(clone, path)),
    )
  }
  const test = median(files.filter((path) => TEST.test(path) && sourceOf(path)))
  return [(test && sourceOf(test)) ?? median(sources), test, median(files.filter((path) => path.endsWith('.md')))]
}

/** Adds lines to the three median files. */
export function makeSmallEdit(clone: string, prefix = ''): string[] {
  const [source, test, doc] = medianFiles(clone, prefix)
  const additions = [
    [source, '\nexport const benchmarkLimit = 3\n'],
    [test, "\ntest('has a limit', () => {\n  expect(limitOf('benchmark')).toBe(3)\n})\n"],
    [doc, '\nThe limit is three.\n'],
  ] as const
  return additions.flatMap(([path, text]) => {
    if (path !== undefined) appendFileSync(join(clone, path), text)
    return path ?? []
  })
}

/** Adds a line to `count` source files, tests and docs, spread evenly. */
export function makeLargeEdit(clone: string, count: number): void {
  const files = filesOf(clone).filter((path) => SOURCE.test(path) || path.endsWith('.md'))
  const step = Math.max(1, files.length / count)
  for (let at = 0; at < files.length; at += step) {
    const path = files[Math.floor(at)] ?? ''
    appendFileSync(
      join(clone, path),
      path.endsWith('.md') ? '\nThe limit is three.\n' : '\nexport const benchmarkLimit = 3\n',
    )
  }
}

function blobIdOf(bytes: Buffer): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex')
}

/** A repository of several copies. Each has its own number of closing newlines, so that no blob is shared. */
export function multiply(clone: string, folder: string, copies: number): string {
  const files = filesOf(clone)
  for (let copy = 0; copy < copies; copy += 1) {
    const home = join(folder, `copy${copy}`)
    cpSync(clone, home, { recursive: true, verbatimSymlinks: true, filter: (path) => path !== join(clone, '.git') })
    const newIds = new Map<string, string>()
    for (const path of files.filter((file) => SOURCE.test(file) || file.endsWith('.md'))) {
      const before = readFileSync(join(home, path))
      const after = Buffer.concat([before, Buffer.alloc(copy, '\n')])
      writeFileSync(join(home, path), after)
      newIds.set(blobIdOf(before), blobIdOf(after))
    }
    // Translations that were confirmed by their files' hashes stay confirmed.
    for (const record of files.filter((file) => file.endsWith('.i18n.yaml')).map((file) => join(home, file))) {
      writeFileSync(
        record,
        readFileSync(record, 'utf8').replace(/\b[\da-f]{40}\b/g, (id) => newIds.get(id) ?? id),
      )
    }
  }
  git(folder, 'init', '--quiet', '--initial-branch=main')
  git(folder, 'add', '--all', '--force')
  git(folder, 'commit', '--quiet', '--no-verify', '--message=Copies')
  return folder
}

/** What an agent meets when it is stopped: an assertion deleted, a source line added and a link broken. */
export function makeBlockedEdit(clone: string, prefix = ''): string[] {
  const [source, test, doc] = medianFiles(clone, prefix)
  if (source !== undefined) appendFileSync(join(clone, source), '\nexport const benchmarkLimit = 3\n')
  if (doc !== undefined) appendFileSync(join(clone, doc), '\nSee [the limit](limit.md).\n')
  if (test !== undefined)
    writeFileSync(join(clone, test), readFileSync(join(clone, test), 'utf8').replace(/^ +expect\(.*\);?\n/m, ''))
  return [source, test, doc].filter((path) => path !== undefined)
}
