// The test files whose checks a change can alter.
import { type Change, type ChangedFile, extensionOf, folderOf, nameOf, type Snapshot } from '@jidoka/core'
import { languages } from '../languages/index.js'
import { hashOfForm } from '../model/hash.js'
import { languageOf, type Layout, programOf } from '../program/layout.js'
import { changedHelpers } from './helpers.js'
import { testsNear, testsUnder } from './nearby.js'

/** The users of a helper that are evaluated. A few show what happened to it as well as hundreds do. */
const MAX_USERS = 8
const MAX_HELPERS = 16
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
  const candidates = change.files.filter(({ before, after }) => holdsTests(before) || holdsTests(after))
  change.head.preload(candidates.flatMap(({ after }) => after ?? []))
  const files = candidates.filter((file) => !meansTheSame(file, change))
  const before = new Set([...files.map((file) => file.before), ...others].filter(holdsTests))
  const after = new Set([...files.map((file) => file.after), ...others.map(change.pathAfter)].filter(holdsTests))
  return { before: [...before].sort(), after: [...after].sort(), users, readers }
}

/** A test file changes in no more than layout, comments and types. */
function meansTheSame({ before, after }: ChangedFile, { base, head }: Change): boolean {
  // Outside JavaScript, a comment can be a build constraint.
  if (after === undefined || before !== after || languageOf(after)?.frameworks === undefined) return false
  const [was, is] = [base, head].map((snapshot) => programOf(snapshot, after)?.body)
  return was !== undefined && was.length === is?.length && hashOfForm(was) === hashOfForm(is)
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
  const near = (): string[] =>
    testsNear(path, base, layout)
      .filter((test) => test !== path && (!language || languageOf(test) === language))
      .slice(0, MAX_READ)
  if (language === undefined)
    return after === undefined ? [] : base.mentioning([nameOf(path)], near()).slice(0, MAX_USERS)
  // Elsewhere, a file can use a helper without naming the file that it is in.
  const needsImport = language.frameworks !== undefined
  if (needsImport && layout.roleOf(path) === 'test' && !offersHelpers(path, base)) return []
  const importers = needsImport ? base.mentioning(spellingsOf(path), near()) : undefined
  const program = importers?.length === 0 ? undefined : programOf(base, path)
  const names = program ? changedHelpers(program, after === undefined ? undefined : programOf(head, after)) : []
  const users = names.length === 0 ? [] : base.mentioning(names, importers ?? near())
  const oneOfEach = names.slice(0, MAX_HELPERS).flatMap((name) => base.mentioning([name], users).slice(0, 1))
  return [...new Set([...oneOfEach, ...[...users, ...(importers ?? [])].slice(0, MAX_USERS)])]
}

/** How an import of a file can end. */
function spellingsOf(path: string): string[] {
  const stem = nameOf(path).slice(0, -extensionOf(path).length)
  const name = stem === 'index' ? nameOf(folderOf(path).replace(/\/(src|lib)$/, '')) : stem
  return ["'", '"', '.', '/'].map((end) => `${name}${end}`)
}

const offersHelpers = (path: string, snapshot: Snapshot): boolean =>
  /^export |\bexports\b/m.test(snapshot.peek(path) ?? '')
