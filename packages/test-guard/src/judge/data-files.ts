// Golden files and tables whose content the evaluator could not put into the checks, since their paths or formats hide it.
import {
  type ChangedFile,
  childOf,
  folderOf,
  groupBy,
  isWithin,
  joinPath,
  nameOf,
  type Snapshot,
  upwardFrom,
  withoutExtension,
} from '@jidoka/core'
import { hasSameCode, NO_FIXTURE } from '../affected/files.js'
import { testCodeUnder, testsUnder } from '../affected/nearby.js'
import { quoted, readersOf } from '../affected/users.js'
import type { Evaluator } from '../evaluate/evaluator.js'
import { FIXTURE_READERS, pathIn } from '../evaluate/fixtures.js'
import { languages } from '../languages/index.js'
import {
  argOf,
  calleeName,
  holdsTerm,
  isOperation,
  list,
  literal,
  accessChainOf,
  type Term,
  walkTerms,
} from '../model/term.js'
import { type Check, isForEachRow } from '../model/test.js'
import { isText, spellingOf, tokensOf, without } from '../model/tokens.js'
import { languageOf } from '../program/layout.js'
import { packageOf } from '../program/paths.js'
import { namesFile } from './evidence/files-read.js'
import type { Evidence } from './evidence/source-state.js'
import type { Witness } from './evidence/witness.js'
import type { Relation } from './loss.js'
import { decide, type Decision } from './policy.js'

export interface DataVerdict extends Decision {
  readonly path: string
  readonly relation: Relation
  readonly evidence: Evidence
  /** A test file that reads it. */
  readonly reader: string | undefined
  readonly removed: readonly string[]
  readonly added: readonly string[]
}

const GOLDEN =
  /\.(snap|golden|ambr|stdout|stderr)$|[._/-](golden|expected|approved|verified)[._]|(^|\/)_*(goldens?|expected|snapshots)_*\//i
/** insta's header says where a snapshot comes from, and is not compared. */
const HEADER = /^---\r?\n(?:.*\r?\n){1,200}?---\r?\n/
/** Their entries have names, so their order means nothing. */
const KEYED = /\.(snap|ambr|json|ya?ml|toml)\b/

type Finding = Pick<DataVerdict, 'path' | 'relation' | 'reader' | 'removed' | 'added'> & { readers: readonly string[] }

export function judgeDataFiles(witness: Witness, base: Evaluator): DataVerdict[] {
  return [...editedFiles(witness, base), ...lostFolders(witness, base)].map(({ readers, ...found }) => {
    const evidence = evidenceOf(readers, [found.removed, found.added], witness)
    return { ...found, evidence, ...decide(found.relation, evidence.source, () => undefined) }
  })
}

const checksIn = (paths: readonly string[], base: Evaluator): Check[] =>
  paths.flatMap((path) => base.testsOf(path) ?? []).flatMap(({ checks }) => checks)

function editedFiles(witness: Witness, base: Evaluator): Finding[] {
  const { change, layout } = witness
  const isData = (path: string): boolean => !languageOf(path) && !layout.isSource(path) && !NO_FIXTURE.test(path)
  const files = change.files.filter(
    ({ before, after }) => before !== undefined && after !== undefined && isData(before),
  )
  const unnamed = files.filter(({ path }) => !GOLDEN.test(path))
  const checks = checksIn([...new Set(readersOf(unnamed, change, layout))].filter(layout.holdsTests), base)
  const [expected, looping] = [
    new Set(checks.flatMap(({ constraint }) => namesReadBy(constraint))),
    checks.filter(isForEachRow),
  ]
  const inputs = new Set(checks.flatMap(({ subject }) => namesReadBy(subject)))
  const isGolden = (path: string): boolean =>
    GOLDEN.test(path) || (expected.has(nameOf(path)) && !inputs.has(nameOf(path)))

  return files.flatMap((file): Finding | [] => {
    const { path, before = path } = file
    const [had = [], has = []] = [change.base.peek(before), change.head.peek(path)].map(linesOf)
    const [removed, added] = [without(had, has), without(has, had)]
    if (isGolden(path)) {
      if (removed.length + added.length === 0 && !KEYED.test(path)) {
        removed.push(...had.filter((line, at) => line !== has[at]))
        added.push(...has.filter((line, at) => line !== had[at]))
      }
      if (isCompared(before, witness) || removed.length + added.length === 0) return []
      const readers = readersOfFile(file, witness)
      const isAlone = readers.length > 0 && !hasOtherTestChange(path, readers, isGolden, witness)
      if (!isAlone && removed.length === 0) return []
      return { path, relation: isAlone ? 'other' : 'unknown', readers, reader: readers[0], removed, added }
    }
    const loops =
      removed.length > 0
        ? looping.filter((check) => namesFile(check, before, change.base) && !readsForEachRow(check, before))
        : []
    const readers = loops.length > 0 ? readersOfFile(file, witness) : []
    const reader = readers.find((one) => loops.some(({ test }) => test.path === one))
    if (reader === undefined) return []
    if (added.length === 0) return { path, relation: 'gone', readers, reader, removed, added }
    // Rows that give no expected value are only input.
    if (loops.every(({ subject, constraint }) => hasRow(subject) && !hasRow(constraint))) return []
    // Another layout or a further column loses no word.
    if (without(wordsOf(removed), wordsOf(added)).length === 0) return []
    const isMoved =
      differsInExpected(had, has, loops, path) && !hasOtherTestChange(path, readers, (one) => one === path, witness)
    return { path, relation: isMoved ? 'other' : 'unknown', readers, reader, removed, added }
  })
}

const hasRow = (value: Term): boolean => holdsTerm(value, (part) => isOperation(part, 'each'))

/** Each row has a file of this name, which is thus no table. */
const readsForEachRow = ({ subject, constraint }: Check, path: string): boolean =>
  holdsTerm(
    list([subject, constraint]),
    (part) => part.kind === 'call' && hasRow(argOf(part, 1)) && namesReadBy(part).includes(nameOf(path)),
  )

const wordsOf = (lines: readonly string[]): string[] => lines.join('\n').match(/-?[\p{L}\p{N}]+/gu) ?? []

/** The names of the files whose content a value is, where their folders may be computed. */
function namesReadBy(value: Term): string[] {
  const read = accessChainOf(value).find((part) => FIXTURE_READERS.test(calleeName(part) ?? ''))
  return read ? [...tokensOf([argOf(read, 1)])].filter(isText).map((token) => nameOf(spellingOf(token))) : []
}

/** The rows are as they were, apart from the cells that the checks only expect. */
function differsInExpected(had: string[], has: string[], loops: readonly Check[], path: string): boolean {
  const keysIn = (values: readonly Term[]): string[] => {
    const keys: string[] = []
    walkTerms(values, (part) => part.kind === 'member' && isOperation(argOf(part), 'each') && keys.push(part.name))
    return keys
  }
  // Either side of a comparison can be the result, which is the one that more is done to.
  const plain = loops.filter(({ subject, constraint }) => constraint.depth < subject.depth)
  const inputs = new Set(keysIn(loops.flatMap(({ subject, test }) => [subject, ...test.steps])))
  const keys = keysIn(plain.map(({ constraint }) => constraint)).filter((key) => !inputs.has(key))
  const cellsOf = (line = ''): string[] => line.split(/[,\t]/).map((cell) => cell.trim())
  const header = cellsOf(had[0])
  const masked = (line: string): string =>
    /\.[ct]sv$/.test(path)
      ? cellsOf(line)
          .filter((_, at) => !keys.includes(header[at] ?? ''))
          .join()
      : line.replace(/\b(\w+)"?: (?:\[[^\]]*\]|[^,}]*)/g, (cell, key: string) => (keys.includes(key) ? key : cell))
  return had.map(masked).join('\n') === has.map(masked).join('\n')
}

/** A folder of cases goes, from one that an unchanged test lists. */
function lostFolders(witness: Witness, base: Evaluator): Finding[] {
  const { change, layout } = witness
  const folders = change.removedPaths.flatMap((path) => {
    if (layout.isSource(path) || change.pathAfter(path) !== undefined) return []
    return upwardFrom(folderOf(path)).findLast((one) => one !== '' && change.head.children(one).length === 0) ?? []
  })
  return [...groupBy([...new Set(folders)], folderOf)].flatMap(([parent, lost]): Finding | [] => {
    const [had, has] = [change.base.children(parent), change.head.children(parent)]
    // A case has files like those of the others. One that is replaced may only have another name.
    const usual = new Set(has.flatMap((name) => change.head.children(childOf(parent, name))))
    const cases = lost.filter((one) => change.base.children(one).some((name) => usual.has(name)))
    if (cases.length === 0 || has.length >= had.length) return []
    const tests = change.base.mentioning(
      [nameOf(parent)],
      testsUnder(change.base)(layout)(packageOf(parent, change.base)),
    )
    const listers = change.base
      .mentioning(['dir', 'Dir'], tests)
      .filter((one) => !change.files.some(({ before }) => before === one))
    const reader = listers.find((one) => checksIn([one], base).some((check) => lists(check, parent, change.base)))
    if (reader === undefined) return []
    return {
      path: reader,
      relation: 'gone',
      readers: [reader],
      reader,
      removed: cases.map((one) => `${one}/`),
      added: [],
    }
  })
}

/** The check is made for each entry of this folder. */
function lists({ subject, constraint, test }: Check, folder: string, snapshot: Snapshot): boolean {
  return holdsTerm(list([subject, constraint]), (part) => {
    const isListing = isOperation(part, 'each') && /^(read_?|list)dir/i.test(calleeName(argOf(part)) ?? '')
    const path = isListing ? pathIn(argOf(argOf(part), 1)) : undefined
    const places = path ? upwardFrom(folderOf(test.path)).flatMap((start) => joinPath(start, path) ?? []) : []
    return places.find((one) => snapshot.children(one).length > 0) === folder
  })
}

/** Without blank lines, comments, and the commas that follow all rows but the last. */
const linesOf = (text = ''): string[] =>
  text
    .replace(HEADER, '')
    .split('\n')
    .map((line) => line.trim().replace(/,$/, ''))
    .filter((line) => line !== '' && !/^(#|\/\/) /.test(line))

const isCompared = (path: string, { inlinedData }: Witness): boolean =>
  inlinedData.has(path) || languages.some(({ frameworks }) => frameworks?.ownerOf(path))

function readersOfFile(file: ChangedFile, { change, layout }: Witness): string[] {
  const { base } = change
  const { path, before = path } = file
  const stated = /^source: (.+)$/m.exec(HEADER.exec(base.peek(before) ?? '')?.[0] ?? '')?.[1]
  // A folder of snapshots or test data stands beside the tests that use it.
  const home = /^(?:(.*)\/)?_*(?:snapshots|testdata)_*\//.exec(before)
  const beside = home ? base.children(home[1] ?? '').map((name) => childOf(home[1] ?? '', name)) : []
  const namesake = beside.filter((one) => withoutExtension(nameOf(one)) === withoutExtension(nameOf(before)))
  // A helper may know the folder, and the test only the stem of the name.
  const code = testCodeUnder(base)(layout)(packageOf(folderOf(before), base))
  const helpers = code.filter((one) => !layout.holdsTests(one))
  const hasHelper =
    base.mentioning([`${nameOf(folderOf(before))}/`, ...quoted(nameOf(folderOf(before)))], helpers).length > 0
  const callers = hasHelper ? base.mentioning(quoted(withoutExtension(nameOf(before))), code) : []
  const found = [stated ? [stated] : [], namesake, readersOf([file], change, layout), beside, callers]
  return (
    found
      .map((paths) => paths.filter((one) => base.kindOf(one) === 'file' && layout.holdsTests(one)))
      .find(({ length }) => length > 0) ?? []
  )
}

/** The package's tests or their inputs change too, which may be why a result does. */
function hasOtherTestChange(
  data: string,
  readers: readonly string[],
  isExpected: (path: string) => boolean,
  { change, layout }: Witness,
): boolean {
  const folder = packageOf(folderOf(data), change.base)
  // An output can show the lines of the test's own file.
  const isIdle = (path: string): boolean =>
    readers.includes(path) && !change.base.peek(data)?.includes(`${nameOf(path)}:`) && hasSameCode(path, change)
  return change.files.some(
    ({ path }) => isWithin(folder, path) && layout.roleOf(path) !== 'source' && !isExpected(path) && !isIdle(path),
  )
}

/** By files alone, since it is not known which test of a file reads the data. */
function evidenceOf(
  readers: readonly string[],
  [removed = [], added = []]: readonly (readonly string[])[],
  witness: Witness,
): Evidence {
  const { change, layout } = witness
  const closures = readers.slice(0, 1).map(witness.reach().closureOf)
  const isRemote = readers.length !== 1 || closures.some((closure) => closure.isRemote)
  const isReached = (path: string): boolean =>
    isRemote || !languageOf(path) || closures.some(({ files }) => files.has(path))
  // A program's output can show even its comments, as in a help text.
  const cause =
    witness.source().edits.find(({ path }) => isReached(path)) ??
    (closures.some((closure) => closure.isRemote) ? change.files.find(({ path }) => layout.isSource(path)) : undefined)
  if (cause) return { source: 'changed', cause, isPossible: true }
  const history = witness.history()
  const spelt = history.thatExchanged(undefined, [literal(removed.join('\n')), literal(added.join('\n'))], isReached)
  if (spelt !== undefined) return { source: 'explained', cause: { path: spelt } }
  const path = history.thatJustChanged(undefined, isReached)
  return path === undefined ? { source: 'untouched' } : { source: 'earlier', cause: { path } }
}
