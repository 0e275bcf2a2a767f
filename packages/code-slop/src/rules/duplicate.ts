import {
  type Change,
  childOf,
  type Context,
  count,
  defineRule,
  excerpt,
  folderOf,
  groupBy,
  isGenerated,
  type Problem,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { languageOf, python } from '@jidoka/syntax/languages'
import { CopyIndex, type Located, printsIn, similarityOf } from '../clones/match.js'
import { printsOf } from '../clones/prints.js'
import { repairOf } from '../clones/repair.js'
import { codeLinesOf, mayDeclare } from '../source/declared.js'
import { isProduct } from '../source/kinds.js'

const retry = (name: string): string => `export async function ${name}(work, most) {
  for (let round = 1; ; round += 1) {
    try {
      return await work(round)
    } catch (error) {
      if (round >= most || error.code === 'EACCES') throw new Error('Gave up.', { cause: error })
      await new Promise((wake) => setTimeout(wake, Math.min(100 * 2 ** round, 5000)))
    }
  }
}
`
/** With more new functions than this, most files hold one of their words. */
const MOST_SEARCHED = 200
/** Most edits add too little for a function, and need no parse. A copy within a file adds no line that is new to it. */
const [FEWEST_NEW_LINES, FEWEST_NEW_CHARACTERS] = [4, 150]

export const duplicate = defineRule({
  id: 'code/duplicate',
  level: 'warn',
  summary: 'A new function repeats one that the repository has.',
  why: 'A fix to one copy will miss the other.',
  details: `Functions of six lines or more are compared token by token. Their own names, their local names, comments and layout do not
count, and three quarters of the rest must agree. Short ones must also call the same things, and within one file nine tenths must agree.
Both must be in one package, module or crate, where one can call the other.

A function that moves or is renamed is no copy. Tests, examples, migrations, generated code and tables of values are left alone, and so
are methods of the same name, which implement one interface.`,
  example: {
    base: { 'retry.js': retry('retry') },
    failing: { 'sync.js': retry('again') },
    passing: { 'sync.js': "export { retry as again } from './retry.js'\n" },
  },

  selects: isProduct,
  facts: [printsOf],
  checkSnapshot(context) {
    const files = context.snapshot.files.filter((file) => isProduct(file) && context.judges(file))
    const prints = printsIn(context.snapshot, files).sort((a, b) => Number(b.isExported) - Number(a.isExported))
    return copiesAmong(prints, [], context).map((pair) => problemOf(pair, context))
  },
  checkChange(change, context) {
    const { head } = change
    const changed = change.files.flatMap(({ after }) =>
      after && isProduct(after) && context.judges(after) ? after : [],
    )
    const added = newFunctions(change, changed)
    if (added.length === 0) return []
    const homes = new Set(added.map(({ file }) => homeOf(file, context)))
    const nearby = head.files.filter((file) => isProduct(file) && homes.has(homeOf(file, context)))
    const suspects = added.length > MOST_SEARCHED ? nearby : holdingAnchors(head, added, nearby)
    const places = new Set(added.map(placeOf))
    const others = printsIn(head, suspects).filter((print) => !places.has(placeOf(print)))
    const copies = copiesAmong(added, others, context)
    return withoutMoves(copies, change).map((pair) => problemOf(pair, context))
  },
})

const placeOf = ({ file, at }: Located): string => `${file}:${at.line}:${at.column}`

function homeOf(file: string, { snapshot }: Context): string {
  const language = languageOf(file)
  // One Python project may hold packages that are shipped apart.
  const root = upwardFrom(folderOf(file)).findLast((folder) => snapshot.entries.has(childOf(folder, '__init__.py')))
  return `${language?.name} ${(language === python ? root : undefined) ?? language?.homeOf(snapshot, file) ?? ''}`
}

type Pair = [copy: Located, original: Located]

/** Those whose names their files did not declare before. */
function newFunctions({ base, head, pathBefore }: Change, files: readonly string[]): Located[] {
  const declaredIn = (text: string | undefined): string[] => codeLinesOf(text).flatMap(mayDeclare)
  base.preload(files.flatMap((file) => pathBefore(file) ?? []))
  return files.flatMap((file) => {
    const before = pathBefore(file)
    const oldText = before === undefined ? '' : (base.peek(before) ?? '')
    const [text, old] = [head.peek(file) ?? '', new Set(oldText.split('\n'))]
    const lines = text.split('\n').filter((line) => !old.has(line))
    const [known, written] = [new Set(declaredIn(oldText)), new Set(declaredIn(lines.join('\n')))]
    if (lines.length < FEWEST_NEW_LINES && text.length - oldText.length < FEWEST_NEW_CHARACTERS) return []
    const prints = written.size === 0 ? [] : printsIn(head, [file]).filter(({ name }) => written.has(name))
    return prints.filter(({ name }) => !known.has(name) || !declares(base, before, name))
  })
}

/** A near copy may lack some of a function's longest words, but hardly most of them. */
function holdingAnchors(snapshot: Snapshot, prints: readonly Located[], files: readonly string[]): string[] {
  return snapshot
    .mentioning(
      prints.flatMap(({ anchors }) => anchors),
      files,
    )
    .filter((file) => {
      const text = snapshot.peek(file) ?? ''
      return prints.some(({ anchors }) => anchors.filter((anchor) => text.includes(anchor)).length > anchors.length / 2)
    })
}

/** A function that the change takes away in one place accounts for one copy in another. */
function withoutMoves(copies: readonly Pair[], { base, head, files, pathAfter }: Change): Pair[] {
  const befores = copies.length === 0 ? [] : files.flatMap(({ before }) => (before && isProduct(before) ? before : []))
  const olds = printsIn(base, holdingAnchors(base, copies.flat(), befores))
  const gone = new CopyIndex(olds.filter(({ file, name }) => !declares(head, pathAfter(file), name)))
  const claimed = new Set<Located>()
  return copies.filter(([copy]) => {
    const origin = gone.copiesOf(copy).find((old) => !claimed.has(old))
    return origin === undefined || !claimed.add(origin)
  })
}

function declares(snapshot: Snapshot, file: string | undefined, name: string): boolean {
  const language = file === undefined ? undefined : languageOf(file)
  return Boolean(file && language && snapshot.facts(language.declarations, file)?.some((one) => one.name === name))
}

/** Each of `prints` that copies one of `others`, or an earlier one of its own. */
function copiesAmong(prints: readonly Located[], others: readonly Located[], context: Context): Pair[] {
  const known = groupBy(others, ({ file }) => homeOf(file, context))
  const isWritten = ({ file }: Located): boolean => !MIGRATION.test(file) && !isGenerated(context.snapshot, file)
  return [...groupBy(prints, ({ file }) => homeOf(file, context))].flatMap(([home, alike]) => {
    const index = new CopyIndex(known.get(home))
    return alike.flatMap((print): Pair[] => {
      const copies = index.copiesOf(print).filter((other) => !areCounterparts(print, other) && isWritten(other))
      index.add(print)
      const [original] = copies.sort((a, b) => rankOf(b, print, context) - rankOf(a, print, context))
      return original && isWritten(print) ? [[print, original]] : []
    })
  })
}

/** A migration must keep working when the code around it changes, so it copies on purpose. */
const MIGRATION = /(?:^|\/)(?:migrations?|alembic)\//
const PLATFORM = /[._-](?:windows|win32|unix|linux|darwin|bsd|wasm|js|other|ios|android|web|native|browser|node)\.\w+$/

/** Implementations of one interface, of one function for two platforms, or of one with and without `async`. */
function areCounterparts(one: Located, other: Located): boolean {
  const isVariant = one.file === other.file || [one, other].some(({ file }) => PLATFORM.test(file))
  if (one.name === other.name) return one.kind === 'method' || isVariant
  const [name, otherName] = [one, other].map((print) => print.name.replace(/_?a?sync_?/i, '').toLowerCase())
  return name === otherName
}

function rankOf(original: Located, copy: Located, context: Context): number {
  return (
    2 * Number(!context.importBar(copy.file, original.file)) +
    Number(original.isExported) +
    similarityOf(original, copy)
  )
}

function problemOf([copy, original]: Pair, context: Context): Problem {
  const [name, own] = [original, copy].map((print) => `\`${excerpt(print.name)}\``)
  const isExact = similarityOf(copy, original) === 1
  const place =
    original.file === copy.file ? `line ${original.at.line}` : `${excerpt(original.file, 200)}:${original.at.line}`
  const repair = repairOf(copy, original, context)
  return {
    file: copy.file,
    at: copy.at,
    key: copy.name,
    message: `${own} (${count(copy.lines, 'line')}) ${isExact ? 'repeats' : 'nearly repeats'} ${name} at ${place}.`,
    fix: `${repair}${isExact ? '' : ' Make what differs a parameter.'}`,
  }
}
