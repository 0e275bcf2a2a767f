// The test files whose checks a change can alter.
import {
  type Change,
  type ChangedFile,
  extensionOf,
  folderOf,
  isWithin,
  memoize,
  nameOf,
  oncePer,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { languages } from '../languages/index.js'
import { languageOf, type Layout, programOf } from '../program/layout.js'

const MANIFESTS = [
  'package.json',
  'pyproject.toml',
  'go.mod',
  'Cargo.toml',
  'pom.xml',
  'build.gradle',
  'build.gradle.kts',
]
/** The users of a helper that are evaluated. A few show what happened to it as well as hundreds do. */
const MAX_USERS = 8
const MAX_READ = 400

export interface Affected {
  readonly before: readonly string[]
  readonly after: readonly string[]
  /** Those of the base that use a helper, fixture or snapshot which changes. */
  readonly users: ReadonlySet<string>
  /** Those among them that use a file which is not code. */
  readonly readers: ReadonlySet<string>
}

export function affectedTests(change: Change, layout: Layout): Affected {
  const holdsTests = (path: string | undefined): path is string => path !== undefined && layout.holdsTests(path)
  const helpers = change.files.filter(({ before }) => before !== undefined && !layout.isSource(before))
  change.base.preload(helpers.flatMap(({ before = '' }) => (languageOf(before) ? before : [])))
  const usersOfAll = (isCode: boolean): string[] =>
    helpers
      .filter(({ before = '' }) => (languageOf(before) !== undefined) === isCode)
      .flatMap((file) => usersOf(file, change, layout))
      .filter(holdsTests)
  const readers = new Set(usersOfAll(false))
  const users = new Set([...readers, ...usersOfAll(true)])
  const others = [...users, ...governedTests(change, layout)]
  const before = new Set([...change.files.map((file) => file.before), ...others].filter(holdsTests))
  const after = new Set([...change.files.map((file) => file.after), ...others.map(change.pathAfter)].filter(holdsTests))
  return { before: [...before].sort(), after: [...after].sort(), users, readers }
}

/** The test files that other files now keep from running. */
function governedTests({ files, base, head, pathAfter }: Change, layout: Layout): string[] {
  const candidates = files.filter(({ path }) => languageOf(path)?.collection)
  base.preload(candidates.flatMap(({ before }) => before ?? []))
  head.preload(candidates.flatMap(({ after }) => after ?? []))
  const governors = candidates.filter(({ path, before, after }) =>
    [before && base.peek(before), after && head.peek(after)].some(
      (text) => text && languageOf(path)?.collection?.governs(path, text),
    ),
  )
  return [...new Set(governors.map(({ path }) => folderOf(path)))].flatMap((folder) => {
    const tests = testsUnder(base)(layout)(folder).filter((path) => layout.roleOf(path) === 'test')
    const countIn = (snapshot: Snapshot, path: string | undefined): number =>
      (path !== undefined && languageOf(path)?.collection?.conditionsOn(snapshot, path).length) || 0
    return tests
      .filter((path) => countIn(head, pathAfter(path)) > 0 && countIn(head, pathAfter(path)) > countIn(base, path))
      .slice(0, MAX_USERS)
  })
}

function usersOf({ before: path = '', after }: ChangedFile, { base, head }: Change, layout: Layout): string[] {
  const owner = languages.flatMap(({ frameworks }) => frameworks?.ownerOf(path) ?? [])
  if (owner.length > 0) return owner.filter((test) => base.kindOf(test) === 'file')
  const language = languageOf(path)
  const among = (needles: readonly string[]): string[] => {
    if (needles.length === 0) return []
    const tests = testsNear(path, base, layout).filter(
      (test) => test !== path && (!language || languageOf(test) === language),
    )
    return base.mentioning(needles, tests.slice(0, MAX_READ)).slice(0, MAX_USERS)
  }
  if (language === undefined) return after === undefined ? [] : among([nameOf(path)])
  if (language.changedHelpers) {
    const program = programOf(base, path)
    return among(
      program ? language.changedHelpers(program, after === undefined ? undefined : programOf(head, after)) : [],
    )
  }
  if (layout.roleOf(path) === 'test' && isOnlyRun(path, base)) return []
  const stem = nameOf(path).slice(0, -extensionOf(path).length)
  const name = /^(index|__init__|mod)$/.test(stem) ? nameOf(folderOf(path).replace(/\/(src|lib)$/, '')) : stem
  return among(language.frameworks ? ["'", '"', '.', '/'].map((end) => `${name}${end}`) : [name])
}

/** A test file that offers nothing to others. */
function isOnlyRun(path: string, snapshot: Snapshot): boolean {
  return languageOf(path)?.frameworks === undefined || !/^export |\bexports\b/m.test(snapshot.peek(path) ?? '')
}

/** The test files of the package that a path is in, nearest first. */
export function testsNear(path: string, snapshot: Snapshot, layout: Layout): string[] {
  const folders = upwardFrom(folderOf(path))
  const isPackage = (folder: string): boolean =>
    !layout.roleOf(`${folder}/_`).startsWith('support') &&
    MANIFESTS.some((name) => snapshot.entries.has(folder ? `${folder}/${name}` : name))
  const root = folders.find(isPackage) ?? ''
  const distanceOf = (test: string): number => folders.findIndex((folder) => isWithin(folder, test))
  const tests = testsUnder(snapshot)(layout)(root)
  return tests
    .map((test) => ({ test, distance: distanceOf(test) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ test }) => test)
}

const testsUnder = oncePer((snapshot: Snapshot) =>
  oncePer((layout: Layout) =>
    memoize((root) =>
      snapshot.files.filter((path) => isWithin(root, path) && languageOf(path) && layout.holdsTests(path)),
    ),
  ),
)
