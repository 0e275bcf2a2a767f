// What happened to the source that a lost check reaches.
import { type ChangedFile, oncePer } from '@jidoka/core'
import { textAt } from '../../affected/sides.js'
import { strengthOf } from '../../model/implication.js'
import { argOf, calleeName, isMatcher, type Term, textOf, walkTerms } from '../../model/term.js'
import { type Check, lineageOf, neverHolds } from '../../model/test.js'
import { isText, spellingOf, textToken, type Token, tokensOf } from '../../model/tokens.js'
import { languageOf } from '../../program/layout.js'
import type { Loss } from '../loss.js'
import { type Edit, INERT } from './edits.js'
import { mayRead } from './files-read.js'
import { termsOf } from './reach.js'
import type { Witness } from './witness.js'

/**
 * - `untouched`: it means what it did.
 * - `earlier`: one of the last commits before the change edited it.
 * - `changed`: it changes in meaning, or may do so, where the reach is not fully known.
 * - `explained`: it visibly changes as the check does, now or in a recent commit.
 * - `deleted`: a function, class or file that the test names is gone.
 */
export type SourceState = 'untouched' | 'earlier' | 'changed' | 'explained' | 'deleted'

export interface Evidence {
  readonly source: SourceState
  /** The file that shows it, and the declaration in that file. */
  readonly cause?: { readonly path: string; readonly name?: string }
  /** What findings are folded by, where it is not the cause. */
  readonly firstEdit?: Edit
  /** The test may depend on the cause, in a way that its imports do not show. */
  readonly isPossible?: boolean
}

/** A shorter text is part of too many others. */
const MIN_TEXT = 6

export function evidenceFor(loss: Loss, witness: Witness): Evidence {
  const explained = loss.relation === 'gone' ? visiblyRemoved : loss.condition ? gatedAlike : visiblyExchanged
  for (const find of [deleted, explained, changed, earlier]) {
    const evidence = find(loss, witness)
    if (evidence) return evidence
  }
  return { source: 'untouched' }
}

function deleted(loss: Loss, witness: Witness): Evidence | undefined {
  const { change, layout } = witness
  const { edits, hasVanished } = witness.source()
  const terms = termsLostWith(loss)
  const isDeleted = (path: string): boolean => layout.isSource(path) && change.pathAfter(path) === undefined
  let path = change.removedPaths.find((one) => isDeleted(one) && mayRead(loss.before, one))
  if (change.removedPaths.length > 0)
    walkTerms(terms, (part) => {
      const paths = witness.filesBehind(part)
      // A file that only moved has no edits.
      if (paths.every((one) => isDeleted(one) && edits.some((edit) => edit.path === one))) path ??= paths[0]
    })
  if (path !== undefined) return { source: 'deleted', cause: { path } }

  const [names, kept] = [tokensOf(terms), tokensOf(loss.after && !loss.condition ? [loss.after.subject] : [])]
  const isUsed = ({ isGone, name }: Edit): boolean =>
    isGone && (names.has(name) || names.has(textToken(name))) && !kept.has(name) && hasVanished(name)
  const isImported = ({ path }: Edit): boolean => witness.reach().closureOf(loss.before.test.path).files.has(path)
  const edit = edits
    .filter(isUsed)
    .find((one) => isImported(one) || editNear(loss.before, witness, (other) => other === one))
  return edit && { source: 'deleted', cause: edit }
}

/**
 * A feature that is taken out leaves more than one trace: a whole declaration goes, or a name or text of the check goes
 * from several places. One cut inside a function that stays is not enough, since a hidden loss looks just like that.
 */
function visiblyRemoved(loss: Loss, witness: Witness): Evidence | undefined {
  if (witness.source().edits.length === 0) return undefined
  const terms = termsLostWith(loss)
  const called = new Set<Token | undefined>(['length'])
  walkTerms(terms, (part) => called.add(calleeName(part)))
  const { lost } = witness.source()
  const tokens = [...tokensOf(terms)].flatMap((token) => (called.has(token) ? [] : (findAmong([token], lost) ?? [])))
  const showsRemoval = (edit: Edit, token: Token): boolean =>
    edit.removed.includes(token) && (edit.kind === 'data' || edit.isGone || witness.mentionsLost(spellingOf(token)) > 1)
  // The name of a parameter is no token of its function, though a test can pass it by that name.
  const keywords = new Set<string>()
  walkTerms(
    terms,
    ({ kind, args }) => kind === 'call' && args.forEach((arg) => arg.kind === 'field' && keywords.add(arg.name)),
  )
  const dropsKeyword = ({ changesArity }: Edit): boolean =>
    changesArity && [...keywords].some((name) => witness.mentionsLost(name) > 1)
  const edit =
    editNear(loss.before, witness, (one) => tokens.some((token) => showsRemoval(one, token)) || dropsKeyword(one)) ??
    witness
      .reach()
      .findEdit(
        loss.before.test,
        ({ isGone, isImport, name }) => isGone && !isImport && witness.source().hasVanished(name),
      )
  return edit && { source: 'explained', cause: edit }
}

/** The source loses a name or text that the check no longer expects, or gains one that it now does. */
function visiblyExchanged({ before, after, relation }: Loss, witness: Witness): Evidence | undefined {
  if (after === undefined) return undefined
  const [had, has] = [tokensOf([before.constraint]), tokensOf([after.constraint])]
  const { lost, gained } = witness.source()
  // A new value can be checked as exactly as the old one, unless a new type has taken the place of a text.
  const isVaguer = relation === 'weaker' && strengthOf(after.constraint) < strengthOf(before.constraint)
  const type = isMatcher(after.constraint, 'type') ? textOf(argOf(after.constraint)) : undefined
  if (isVaguer && !(type && findAmong([...had], lost) && [...gained].some((name) => name.toLowerCase() === type)))
    return undefined
  // Where imports fail to show the reach, the very words of the check in some code still do.
  const far = relation === 'weaker' ? [] : witness.source().edits.filter(({ kind }) => kind === 'code')
  const removed = findAmong(
    [...had].filter((token) => !has.has(token)),
    lost,
  )
  const added = findAmong(
    [...has].filter((token) => !had.has(token)),
    gained,
  )
  if (removed === undefined && added === undefined) return undefined
  const shows = (one: Edit): boolean => (removed ? one.removed.includes(removed) : !!added && one.added.includes(added))
  const edit = editNear(before, witness, shows) ?? far.find(shows)
  return edit && { source: 'explained', cause: edit }
}

/** The test's new condition is put on a source file too, as a build constraint is. */
function gatedAlike({ condition }: Loss, { change, layout }: Witness): Evidence | undefined {
  if (condition === undefined || !['skip', 'uncollected'].includes(condition.kind) || neverHolds(condition))
    return undefined
  const gate = textAt(change.head, condition.site)
  const gains = ({ path, before = '' }: ChangedFile): boolean =>
    path !== condition.site.path &&
    layout.isSource(path) &&
    !!change.head.peek(path)?.includes(gate) &&
    !change.base.peek(before)?.includes(gate)
  const file = change.files.find((one) => languageOf(one.path) && gains(one))
  return file && { source: 'explained', cause: { path: file.path } }
}

function changed({ before }: Loss, witness: Witness): Evidence | undefined {
  const { change, layout } = witness
  const isSeen = (path: string, old: string): boolean =>
    before.isStatic ? showsOtherTypes(path, old, before, witness) : mayRead(before, path)
  const file = change.files.find(({ path, before: old = path }) => layout.isSource(path) && isSeen(path, old))
  if (file || before.isStatic) return file && { source: 'changed', cause: { path: file.path } }
  const edit = editNear(before, witness)
  if (edit === undefined) return undefined
  const reached = (wanted?: (one: Edit) => boolean): Edit | undefined => witness.reach().findEdit(before.test, wanted)
  // What the check itself calls says most, and an import only changes for the sake of the code that uses it.
  const names = tokensOf([before.subject])
  const cause =
    reached(({ isImport, name }) => !isImport && names.has(name)) ?? reached(({ isImport }) => !isImport) ?? edit
  return { source: 'changed', cause, firstEdit: edit, isPossible: reached() === undefined }
}

function earlier(loss: Loss, witness: Witness): Evidence | undefined {
  const { before, after, relation } = loss
  const values = [before.constraint, (after ?? before).constraint] as const
  const found = (source: SourceState, path: string | undefined): Evidence | undefined =>
    path === undefined ? undefined : { source, cause: { path } }
  const { files, imported, isRemote } = witness.reach().closureOf(before.test.path)
  const isReached = (path: string): boolean =>
    languageOf(path) ? isRemote || files.has(path) : !INERT.test(path) || mayRead(before, path)
  const history = witness.history()
  const spelt =
    relation === 'gone'
      ? history.thatTookAway(before, termsLostWith(loss), imported)
      : relation === 'other' && after
        ? (history.thatExchanged(before, values, isReached) ?? history.thatRewrote(values, [...files]))
        : undefined
  // Some file of a whole program has nearly always just changed, so only a moved expectation is given that doubt.
  const isNear = (path: string): boolean => imported.includes(path) || (isRemote && relation === 'other')
  return found('explained', spelt) ?? found('earlier', history.thatJustChanged(before, isNear))
}

/** The check's own terms, and what goes with it: some steps of its test, or else the whole test and its set-up. */
function termsLostWith({ before: { subject, constraint, test }, partner }: Loss): Term[] {
  if (partner) return [subject, constraint, ...test.steps.filter(({ id }) => !partner.calls.has(id))]
  return [
    ...termsOf(test),
    ...lineageOf(test)
      .slice(1)
      .flatMap(({ steps }) => steps),
  ]
}

function editNear({ test }: Check, witness: Witness, wanted: (edit: Edit) => boolean = () => true): Edit | undefined {
  return witness.reach().findEdit(test, wanted) ?? witness.reach().possibleEditsOf(test).find(wanted)
}

/** Edits leave types out, so for a type test the text decides. */
function showsOtherTypes(path: string, old: string, { test }: Check, witness: Witness): boolean {
  const { base, head } = witness.change
  const code = (text = ''): string => text.replace(/\/\*[^]*?(\*\/|$)|\/\/.*|\s+/g, '')
  const isSeen = /\.d\.[cm]?ts$|package\.json$/.test(path) || witness.reach().closureOf(test.path).files.has(old)
  return isSeen && code(base.peek(old)) !== code(head.peek(path))
}

const longTexts = oncePer((tokens: ReadonlySet<Token>) =>
  [...tokens].filter((token) => isText(token) && spellingOf(token).trim().length >= MIN_TEXT),
)

/** The source's token that is one of a check's. A text counts if one holds the other, since messages are built from parts. */
export function findAmong(tokens: readonly Token[], source: ReadonlySet<Token>): Token | undefined {
  for (const token of tokens) {
    const text = spellingOf(token)
    const overlaps = (other: Token): boolean => other.includes(text) || text.includes(spellingOf(other).trim())
    const found =
      [text, textToken(text)].find((one) => source.has(one)) ??
      (isText(token) && text.length >= MIN_TEXT ? longTexts(source).find(overlaps) : undefined)
    if (found !== undefined) return found
  }
  return undefined
}
