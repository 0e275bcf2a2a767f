import { type Change, excerpt, locator, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { servesTests } from '@jidoka/syntax/languages'
import { type Declaration, declarationsNamed, standsAlone } from '../code/declarations.js'
import { diffLines } from '../code/diff.js'
import { isCode, type Language, languageNamed, languageOf } from '../code/language.js'
import type { Token } from '../code/lex.js'
import { dedent, type Source, sourceAt, textOf } from '../code/source.js'
import { successorOf } from '../code/successor.js'
import { shapeOf, shownTokens, sizeOf, withCode } from './compare.js'
import type { Drift } from './drift.js'
import { type Snippet, snippetsOf, sourceOfSnippet } from './fences.js'
import { formerSourcesFor } from './former.js'
import { openingsOfFence } from './openings.js'

/** Below these numbers of tokens, a declaration or other code may match by chance. */
const SMALLEST = { declaration: 3, signature: 8, passage: 20 }
const VARIABLE = /^(?:|const|let|var)$/

function shapeOfFile(snapshot: Snapshot, file: string): string {
  return shapeOf(sourceAt(snapshot, file)?.tokens() ?? [], languageOf(file))
}

/** An unmarked fence that was a copy of code in the base, and that the change leaves behind. */
export function driftOfCopy(change: Change, doc: string, snippet: Snippet): Drift[] {
  const text = change.head.text(doc) ?? ''
  const openings = openingsOfFence(sourceOfSnippet(snippet, text, 'text').text)
  const fenceIn = memoize((language) => sourceOfSnippet(snippet, text, language as Language))
  for (const { file, text: code } of formerSourcesFor(change, doc, openings)) {
    const language = languageOf(file)
    if (snippet.lang !== '' && languageNamed(snippet.lang) !== language) continue
    const fence = fenceIn(language)
    const old = mayBeTakenFrom(code, fence) ? sourceAt(change.base, file) : undefined
    if (!old) continue
    const copy = { change, file, old, fence, wasShown: (shape: string) => wasShown(change, doc, shape, language) }
    const drifts = fence
      .declarations()
      .filter(standsAlone)
      .flatMap((shown) => driftOfDeclaration(copy, shown) ?? [])
    const found = drifts.length > 0 ? drifts : [driftOfPassage(copy) ?? []].flat()
    if (found.length > 0) return found
  }
  return []
}

/** Most files that open a line as the fence does lack some word of it, which spares lexing them. */
function mayBeTakenFrom(code: string, fence: Source): boolean {
  return wordsOfParts(fence).some((words) => words.every((word) => code.includes(word)))
}

/** The words of a fence and of each declaration that it may have copied alone. */
const wordsOfParts = oncePer((fence: Source) =>
  [
    fence.tokens(),
    ...fence
      .declarations()
      .filter(standsAlone)
      .map(({ tokens }) => tokens),
  ].map((tokens) => shownTokens(tokens, fence.language).flatMap(({ kind, text }) => (kind === 'word' ? text : []))),
)

interface Copy {
  change: Change
  /** The source's path and content in the base. */
  file: string
  old: Source
  fence: Source
  wasShown(shape: string): boolean
}

function driftOfDeclaration(copy: Copy, shown: Declaration): Drift | undefined {
  const { change, file, old, fence } = copy
  const { name, keyword } = shown
  const shape = shapeOf(shown.tokens, fence.language)
  const original = old.declarations().find((each) => each.name === name && shapeOf(each.tokens, old.language) === shape)
  // `const app = new App()` is in many files, and a copy of none.
  if (!original || (VARIABLE.test(keyword) && !original.isPublic && sizeOf(shape) < SMALLEST.passage)) return undefined
  if (sizeOf(shape) < SMALLEST.declaration) return undefined

  const symbol = original.owner ? `${original.owner}.${name}` : name
  const after = change.pathAfter(file)
  const now = after === undefined ? undefined : sourceAt(change.head, after)
  const kept = declarationsNamed(now?.declarations() ?? [], symbol)
  if (kept.some(({ tokens }) => shapeOf(tokens, fence.language) === shape) || !copy.wasShown(shape)) return undefined
  if (standsElsewhere(change.head, shown.tokens, fence.language, kept.length > 0 ? after : undefined)) return undefined

  const successor = kept[0] && after ? { file: after, name, declaration: kept[0] } : successorOf(change, file, symbol)
  const home = successor && sourceAt(change.head, successor.file)
  const common = { key: `copy ${name}`, doubtful: servesTests(file) }
  const was = `This snippet was a copy of \`${excerpt(symbol)}\` in ${excerpt(file)}`
  if (!successor || !home) {
    return {
      ...common,
      doubtful: common.doubtful || !original.isPublic,
      message: `${was}, which the change removes.`,
      remedy: 'Show the code that took its place, or remove the snippet.',
    }
  }
  const content = withCode(fence, shown.tokens, textOf(home, successor.declaration.tokens))
  const isSafe = successor.name === name && kept.length < 2 && !common.doubtful
  return {
    ...common,
    message: `${was}, which the change edits.`,
    remedy: {
      copy: `${successor.file}#${successor.name}`,
      before: fence.text,
      after: content,
      content: isSafe ? content : undefined,
    },
  }
}

function driftOfPassage(copy: Copy): Drift | undefined {
  const { change, file, old, fence } = copy
  const shape = shapeOf(fence.tokens(), fence.language)
  const [first] = fence.declarations()
  const isSignature = first !== undefined && first.tokens[0] === fence.tokens()[0] && !VARIABLE.test(first.keyword)
  if (sizeOf(shape) < (isSignature ? SMALLEST.signature : SMALLEST.passage)) return undefined
  if (!shapeOfFile(change.base, file).includes(shape)) return undefined
  const after = change.pathAfter(file)
  if (after !== undefined && shapeOfFile(change.head, after).includes(shape)) return undefined
  if (!copy.wasShown(shape) || standsElsewhere(change.head, fence.tokens(), fence.language)) return undefined

  const now = after === undefined ? undefined : sourceAt(change.head, after)
  const common = { key: `copy ${openingsOfFence(fence.text)[0]}`, doubtful: servesTests(file) || !now }
  const was = `This snippet was a copy of code in ${excerpt(file)}`
  if (!now || !after)
    return {
      ...common,
      message: `${was}, which the change removes.`,
      remedy: 'Show the code that took its place, or remove the snippet.',
    }
  const [from, to] = linesOfPassage(old, shape)
  const before = dedent(old.text.split('\n').slice(from, to).join('\n'))
  return {
    ...common,
    message: `${was}, which the change edits.`,
    remedy: { copy: after, before, after: linesAfter(old.text, now.text, from, to) },
  }
}

/** Only what the doc already showed can be left behind. A new fence may show the old code on purpose. */
function wasShown(change: Change, doc: string, shape: string, language: Language): boolean {
  const { base } = change
  const before = change.pathBefore(doc)
  if (before === undefined) return false
  return (base.facts(snippetsOf, before) ?? []).some((snippet) =>
    shapeOf(sourceOfSnippet(snippet, base.text(before) ?? '', language).tokens(), language).includes(shape),
  )
}

function standsElsewhere(snapshot: Snapshot, tokens: readonly Token[], language: Language, except?: string): boolean {
  const shape = shapeOf(tokens, language)
  const words = [...new Set(shape.split('\0').filter((text) => /^\w+$/.test(text)))].sort((a, b) => b.length - a.length)
  const files = snapshot.files.filter(
    (file) => file !== except && isCode(file) && !servesTests(file) && languageOf(file) === language,
  )
  return words
    .slice(0, 8)
    .reduce((candidates, word) => snapshot.mentioning([word], candidates), files)
    .some((file) => shapeOfFile(snapshot, file).includes(shape))
}

/** The lines of a file, from 0 and without the last, that hold a run of tokens. */
function linesOfPassage(source: Source, shape: string): [number, number] {
  const tokens = shownTokens(source.tokens(), source.language)
  const whole = shapeOf(source.tokens(), source.language)
  const first = sizeOf(whole.slice(0, whole.indexOf(shape) + 1))
  const { line, endLine } = locator(source.text)(tokens[first]?.start ?? 0, tokens[first + sizeOf(shape) - 1]?.end ?? 0)
  return [line - 1, endLine]
}

/** What a stretch of lines has become. */
function linesAfter(before: string, after: string, from: number, to: number): string {
  const lines: string[] = []
  let [line, replacesOurs] = [0, false]
  for (const { value, added, removed } of diffLines(before, after)) {
    if (added) lines.push(...(replacesOurs || (line > from && line < to) ? value : []))
    else if (!removed) lines.push(...value.slice(Math.max(0, from - line), Math.max(0, to - line)))
    replacesOurs = removed && line < to && line + value.length > from
    if (!added) line += value.length
  }
  return dedent(lines.join('\n'))
}
