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
  upwardFrom,
} from '@jidoka/core'
import { type Language, languageOf, python } from '@jidoka/syntax/languages'
import { CopyIndex, type Located, printsIn, similarityOf } from '../clones/match.js'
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
const MOST_SEARCHED = 40

export const duplicate = defineRule({
  id: 'code/duplicate',
  level: 'warn',
  summary: 'A new function repeats one that the repository has.',
  why: 'A fix to one copy will miss the other.',
  details: `Functions of six lines or more are compared token by token. Their own names, their local names, comments and layout do not
count, and nine tenths of the rest must agree. Both must be in one package, module or crate, where one can call the other.

A function that moves or is renamed is no copy. Tests, examples, generated code and tables of values are left alone, and so
are methods of the same name, which implement one interface.`,
  example: {
    base: { 'retry.js': retry('retry') },
    failing: { 'sync.js': retry('again') },
    passing: { 'sync.js': "export { retry as again } from './retry.js'\n" },
  },

  selects: isProduct,
  checkSnapshot(context) {
    const files = context.snapshot.files.filter((file) => isProduct(file) && context.judges(file))
    const prints = printsIn(context.snapshot, files).sort((a, b) => Number(b.isExported) - Number(a.isExported))
    return problemsAmong(prints, [], context)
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
    const suspects =
      added.length > MOST_SEARCHED
        ? nearby
        : head.mentioning(
            added.flatMap(({ anchors }) => anchors),
            nearby,
          )
    const places = new Set(added.map(placeOf))
    return problemsAmong(
      added,
      printsIn(head, suspects).filter((print) => !places.has(placeOf(print))),
      context,
    )
  },
})

const placeOf = ({ file, at }: Located): string => `${file}:${at.line}:${at.column}`

function homeOf(file: string, { snapshot }: Context): string {
  const language = languageOf(file)
  // One Python project may hold packages that are shipped apart.
  const root = upwardFrom(folderOf(file)).findLast((folder) => snapshot.entries.has(childOf(folder, '__init__.py')))
  return `${language?.name} ${(language === python ? root : undefined) ?? language?.homeOf(snapshot, file) ?? ''}`
}

/** Those that no function of the base became, by an edit, a move or a new name. */
function newFunctions(change: Change, files: readonly string[]): Located[] {
  const { base, head } = change
  const grown = files.filter((file) => mayGainFunction(change, file))
  const fresh = printsIn(head, grown).filter(({ file, name }) => !declares(base, change.pathBefore(file), name))
  if (fresh.length === 0) return []
  const olds = printsIn(
    base,
    change.files.flatMap(({ before }) => (before && isProduct(before) ? before : [])),
  )
  const gone = new CopyIndex(olds.filter(({ file, name }) => !declares(head, change.pathAfter(file), name)))
  const claimed = new Set<Located>()
  return fresh.filter((print) => {
    const origin = gone.copiesOf(print).find((old) => !claimed.has(old))
    return origin === undefined || !claimed.add(origin)
  })
}

/** Most edits add too few lines for a function, and need no parse. */
function mayGainFunction({ base, head, pathBefore }: Change, file: string): boolean {
  const before = pathBefore(file)
  const [old = 0, now = 0] = [before && base.peek(before), head.peek(file)].map(
    (text) => (text ?? '').split('\n').length,
  )
  const known = new Set(before && base.peek(before)?.split('\n'))
  return now - old > 4 || (head.peek(file) ?? '').split('\n').filter((line) => !known.has(line)).length > 4
}

function declares(snapshot: Context['snapshot'], file: string | undefined, name: string): boolean {
  const language = file === undefined ? undefined : languageOf(file)
  return Boolean(file && language && snapshot.facts(language.declarations, file)?.some((one) => one.name === name))
}

/** Each of `prints` that copies one of `others`, or an earlier one of its own. */
function problemsAmong(prints: readonly Located[], others: readonly Located[], context: Context): Problem[] {
  const known = groupBy(others, ({ file }) => homeOf(file, context))
  const isWritten = ({ file }: Located): boolean => !isGenerated(context.snapshot, file)
  return [...groupBy(prints, ({ file }) => homeOf(file, context))].flatMap(([home, alike]) => {
    const index = new CopyIndex(known.get(home))
    return alike.flatMap((print) => {
      const copies = index.copiesOf(print).filter((other) => !areCounterparts(print, other) && isWritten(other))
      index.add(print)
      const [original] = copies.sort((a, b) => rankOf(b, print, context) - rankOf(a, print, context))
      return original && isWritten(print) ? problemOf(print, original, context) : []
    })
  })
}

const PLATFORM = /[._-](?:windows|win32|unix|linux|darwin|bsd|wasm|js|other|ios|android|web|native|browser|node)\.\w+$/

/** Implementations of one interface, or of one function for two platforms. */
function areCounterparts(one: Located, other: Located): boolean {
  const isVariant = one.file === other.file || [one, other].some(({ file }) => PLATFORM.test(file))
  return one.name === other.name && (one.kind === 'method' || isVariant)
}

function rankOf(original: Located, copy: Located, context: Context): number {
  return (
    2 * Number(!context.importBar(copy.file, original.file)) +
    Number(original.isExported) +
    similarityOf(original, copy)
  )
}

function problemOf(copy: Located, original: Located, context: Context): Problem {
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

function repairOf(copy: Located, { file, name, kind, isExported }: Located, context: Context): string {
  const bar = context.importBar(copy.file, file)
  if (bar) return `${bar} So move \`${name}\` to a layer that both files may import, and call it from both.`
  if (kind === 'method') return `Move the body into one function that both \`${name}\` and \`${copy.name}\` call.`
  const line = (languageOf(file) as Language).importLine(context.snapshot, copy.file, file, name)
  if (line === undefined) return `Move \`${name}\` to a file that both can import, and call it from both.`
  const steps = line === '' ? '' : `: ${isExported ? '' : 'export it, and '}write \`${line}\``
  return `Delete this copy and call \`${name}\`${steps}.`
}
