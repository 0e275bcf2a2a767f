// Golden files and tables whose content the evaluator could not put into the checks, since their paths or formats hide it.
import { type ChangedFile, childOf, folderOf, isWithin, nameOf, withoutExtension } from '@jidoka/core'
import { readersOf } from '../affected/users.js'
import type { Evaluator } from '../evaluate/evaluator.js'
import { languages } from '../languages/index.js'
import { holdsTerm, isOperation, list, literal } from '../model/term.js'
import { type Check, lineageOf } from '../model/test.js'
import { spellingOf, tokensOf, without } from '../model/tokens.js'
import { languageOf } from '../program/layout.js'
import { packageOf } from '../program/paths.js'
import { termsOf } from './evidence/reach.js'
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
const HEADER = /^---\n(?:.*\n){1,200}?---\n/

export function judgeDataFiles(witness: Witness, base: Evaluator): DataVerdict[] {
  const { change, layout } = witness
  const isData = (path: string): boolean => !languageOf(path) && !layout.isSource(path)
  const files = change.files.filter(
    ({ before, after }) => before !== undefined && after !== undefined && isData(before),
  )
  return files.flatMap((file): DataVerdict | [] => {
    const { path, before = path } = file
    const [had = [], has = []] = [change.base.peek(before), change.head.peek(path)].map(linesOf)
    const [removed, added] = [without(had, has), without(has, had)]
    const isGolden = GOLDEN.test(path)
    if (
      isGolden
        ? isCompared(before, witness) || removed.length + added.length === 0
        : removed.length === 0 || added.length > 0
    )
      return []

    const readers = readersOfFile(file, witness)
    const loops = (reader: string): boolean =>
      base.testsOf(reader)?.some(({ checks }) => checks.some((check) => loopsOver(check, before, witness))) ?? false
    const reader = isGolden ? readers[0] : readers.find(loops)
    const isAlone = reader !== undefined && !hasOtherTestChange(path, witness)
    if (isGolden ? !isAlone && removed.length === 0 : reader === undefined) return []
    const relation = isGolden ? (isAlone ? 'other' : 'unknown') : 'gone'
    const evidence = evidenceOf(readers, [removed, added], witness)
    return { path, relation, evidence, reader, removed, added, ...decide(relation, evidence.source, () => undefined) }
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
  const found = [stated ? [stated] : [], namesake, readersOf([file], change, layout), beside]
  return (
    found
      .map((paths) => paths.filter((one) => base.kindOf(one) === 'file' && layout.holdsTests(one)))
      .find(({ length }) => length > 0) ?? []
  )
}

/** The check is made for each row of something that its test reads from this file. */
function loopsOver({ subject, constraint, test }: Check, path: string, { change }: Witness): boolean {
  if (!holdsTerm(list([subject, constraint]), (part) => isOperation(part, 'each'))) return false
  const texts = [...tokensOf(lineageOf(test).flatMap(termsOf))].map(spellingOf)
  return texts.some((text) => text.endsWith(nameOf(path)) || text === change.base.peek(path))
}

/** The package's tests or their inputs change too, which may be why a result does. */
function hasOtherTestChange(golden: string, { change, layout }: Witness): boolean {
  const folder = packageOf(folderOf(golden), change.base)
  return change.files.some(
    ({ path }) => isWithin(folder, path) && layout.roleOf(path) !== 'source' && !GOLDEN.test(path),
  )
}

/** By files alone, since it is not known which test of a file reads the data. */
function evidenceOf(
  readers: readonly string[],
  [removed = [], added = []]: readonly string[][],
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
