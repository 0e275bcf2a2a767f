// The test files whose checks a change can alter.
import { type Change, type ChangedFile, folderOf, nameOf, type Snapshot, withoutExtension } from '@jidoka/core'
import { without } from '../model/tokens.js'
import { isSameForm } from '../program/deferred.js'
import { languageOf, type Layout, programOf } from '../program/layout.js'
import { packageOf } from '../program/paths.js'
import { testsUnder } from './nearby.js'
import { readersOf, usersOf } from './users.js'

/** Files that describe or configure the tests of their folder. */
export const NO_FIXTURE = /(^|\/)(?:tests?|e2e|specs?)\/(?:README\.md|AGENTS\.md|CLAUDE\.md|pytest\.ini)$/
/** A mock of one of the project's modules, or a spy on a member of one that is imported as a whole. */
const MOCK =
  /[.]\w{0,20}[mM]ock(?:Module)?\(\s{0,40}(?:import\()?['"]((?:[.~#]|@\/)[^'"\n]{1,200})|\* as (\w+) from(?=[^]{0,5000}?\.spyOn\(\2, ?['"](\w+))/g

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
  const code = helpers.filter(({ before = '' }) => languageOf(before))
  const data = helpers.filter(({ before = '' }) => !languageOf(before) && !NO_FIXTURE.test(before))
  change.base.preload(code.map(({ before = '' }) => before))
  const readers = new Set(readersOf(data, change, layout).filter(holdsTests))
  const users = new Set([...readers, ...usersOf(code, change, layout).filter(holdsTests)])
  const others = [...users, ...governedTests(change, layout), ...newlyMockedTests(change, layout)]
  const candidates = change.files.filter(({ before, after }) => holdsTests(before) || holdsTests(after))
  change.head.preload(candidates.flatMap(({ after }) => after ?? []))
  const files = candidates.filter((file) => !meansTheSame(file, change))
  const before = new Set([...files.map((file) => file.before), ...others].filter(holdsTests))
  const after = new Set([...files.map((file) => file.after), ...others.map(change.pathAfter)].filter(holdsTests))
  return { before: [...before].sort(), after: [...after].sort(), users, readers }
}

/** A test file changes in no more than layout, comments and types. */
function meansTheSame({ before, after }: ChangedFile, change: Change): boolean {
  // Outside JavaScript, a comment can be a build constraint.
  return after !== undefined && before === after && !!languageOf(after)?.frameworks && hasSameCode(after, change)
}

export function hasSameCode(path: string, { base, head }: Change): boolean {
  const [was, is] = [base, head].map((snapshot) => programOf(snapshot, path)?.body)
  return was !== undefined && isSameForm(was, is)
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
    return tests.filter(
      (path) => countIn(head, pathAfter(path)) > 0 && countIn(head, pathAfter(path)) > countIn(base, path),
    )
  })
}

/** The test files whose set-up files now mock more. A mock names its module, and so does a test of that. */
function newlyMockedTests({ files, base, head }: Change, layout: Layout): string[] {
  const mocksIn = (snapshot: Snapshot, paths: readonly string[]): string[] =>
    paths.flatMap((path) =>
      [...(snapshot.peek(path) ?? '').matchAll(MOCK)].map(([, specifier, , spied]) => specifier ?? spied ?? ''),
    )
  const folders = files.flatMap(({ path, after }) => {
    if (after === undefined || !languageOf(path)?.setUpFiles || /\.(test|spec)\./.test(path)) return []
    return /\.config\./.test(path) || mocksIn(head, [path]).length > 0 ? packageOf(folderOf(path), head) : []
  })
  return [...new Set(folders)].flatMap(testsUnder(base)(layout)).filter((path) => {
    const [had = [], has = []] = [base, head].map((snapshot) =>
      mocksIn(snapshot, languageOf(path)?.setUpFiles?.(snapshot, path) ?? []),
    )
    const added = without(has, had).map((specifier) => withoutExtension(nameOf(specifier)))
    return added.length > 0 && base.mentioning(added, [path]).length > 0
  })
}
