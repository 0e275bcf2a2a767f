// Whether the behaviour that a dropped check was about goes in the same change.
import { type ChangedFile, memoize } from '@jidoka/core'
import { spineOf, type Term, walkTerms } from '../model/term.js'
import { type Check, lineageOf, type Test } from '../model/test.js'
import { languageOf } from '../program/layout.js'
import type { Edit } from './edits.js'
import type { Evidence } from './evidence.js'
import { stemsOf, wordsOf } from './words.js'

/** `sure`: the behaviour is gone. `likely`: it may well be, and a reviewer should look. */
export type Excuse = 'sure' | 'likely' | undefined

const MIN_NAME = 8
const CONSTRUCTOR = /^(constructor|__init__)$/
const BRANCHES = new Set(['#if', '#?:', '#throw', '#try', '#&&', '#||', '#??', '#each', '#function'])

export class Excuses {
  constructor(private readonly evidence: Evidence) {}

  /** `isReplaced` says that its file gains checks which stand for no old one. */
  for(check: Check, partner: Test | undefined, isReplaced: boolean): Excuse {
    const { test } = check
    const kept = new Set(partner?.steps.map(({ id }) => id))
    const terms = [check.subject, check.constraint, ...test.steps.filter(({ id }) => !kept.has(id))]
    if (this.#importsDeletedFile(terms)) return 'sure'
    if (this.evidence.readFiles(check).some((file) => this.#losesText(file, check))) return 'likely'
    const { edits, vanished } = this.evidence.source()
    if (edits.length === 0) return check.isStatic && this.evidence.typesChange(test) ? 'likely' : undefined

    const reach = this.evidence.reach()
    const [reached, hidden] = [reach.editsOf(test), reach.hiddenEditsOf(test)]
    const words = [...wordsOf(terms)]
    const remaining = this.#remainingText(test.path)
    const ownWords = words.filter((word) => !remaining.includes(word.replace(/^"/, '')))
    const removed = new Set([...reached, ...hidden].flatMap((edit) => edit.removed))
    const isGone = (word: string): boolean => removed.has(word) && vanished.has(word) && word.length > 2
    if (words.some(isGone) || this.#startsFromGone(test, reached)) return 'sure'
    if (this.evidence.isLost(ownWords.filter((word) => word.startsWith('"')))) return 'sure'
    if (this.evidence.isLost(ownWords.filter((word) => removed.has(word)))) return 'likely'
    if (check.isStatic && this.evidence.typesChange(test)) return 'likely'

    const leavesFile = ({ path, removed }: Edit, word: string): boolean =>
      removed.includes(word) &&
      !this.evidence.change.head.peek(this.evidence.change.pathAfter(path) ?? '')?.includes(word)
    if (ownWords.some((word) => word.length >= MIN_NAME && reached.some((edit) => leavesFile(edit, word))))
      return 'likely'

    const isCut = (edit: Edit): boolean =>
      words.includes(CONSTRUCTOR.test(edit.name) ? (edit.owner ?? '') : edit.name) &&
      shrinkage([edit]) > 0 &&
      edit.removed.some((token) => /^\w/.test(token))
    if (reached.some(isCut)) return 'likely'
    if (reached.some(isNetDeletion) && shrinkage(reached) > 0) return 'likely'
    const said = [test.title, ...words.filter((word) => word.startsWith('"'))].join('\0')
    const isSaid = (token: string): boolean => /^"./.test(token) && vanished.has(token) && said.includes(token.slice(1))
    if (reached.some((edit) => isNetDeletion(edit) && edit.removed.some(isSaid))) return 'likely'
    const stems = new Set(
      [...words, test.title].flatMap(stemsOf).filter((stem) => !this.#remainingStems(test.path).has(stem)),
    )
    const isEchoed = (edit: Edit): boolean =>
      edit.removed.some((token) => stemsOf(token).some((stem) => stems.has(stem)))
    if (
      [...reached, ...hidden].some(
        (edit) => edit.kind !== 'dependency' && isEchoed(edit) && (isReplaced || isNetDeletion(edit)),
      )
    )
      return 'likely'
    const rewritten = reached.reduce((sum, edit) => sum + edit.removed.length, 0)
    return isReplaced && rewritten >= 8 ? 'likely' : undefined
  }

  #losesText({ before, after }: ChangedFile, { subject, constraint }: Check): boolean {
    const [was = '', is = ''] = [
      before && this.evidence.change.base.peek(before),
      after && this.evidence.change.head.peek(after),
    ]
    const texts = [subject.name, ...wordsOf([constraint])]
      .map((word) => word.replace(/^"/, ''))
      .filter(({ length }) => length > 2)
    return after === undefined || texts.some((text) => is.split(text).length < was.split(text).length)
  }

  #startsFromGone(test: Test, reached: readonly Edit[]): boolean {
    const steps = lineageOf(test).flatMap((group) => group.steps)
    const gone = reached.filter(
      ({ isGone, name, owner }) => isGone && !owner && this.evidence.source().vanished.has(name),
    )
    return gone.length > 0 && gone.some(({ name }) => steps.some((step) => spineOf(step).at(-1)?.name === name))
  }

  #importsDeletedFile(terms: readonly Term[]): boolean {
    if (this.evidence.change.removedPaths.length === 0) return false
    let isSo = false
    walkTerms(terms, ({ origin }) => {
      const paths = origin && languageOf(origin.from)?.resolve(this.evidence.change.base, origin.from, origin.specifier)
      isSo ||= paths !== undefined && paths.length > 0 && paths.every((path) => this.#isDeletedSource(path))
    })
    return isSo
  }

  readonly #isDeletedSource = memoize(
    (path) =>
      this.evidence.layout.isSource(path) &&
      this.evidence.change.pathAfter(path) === undefined &&
      this.evidence.source().edits.some((edit) => edit.path === path),
  )

  readonly #remainingText = memoize((path) => {
    const now = this.evidence.change.pathAfter(path)
    return (
      (now !== undefined && this.evidence.layout.roleOf(now) === 'test' && this.evidence.change.head.peek(now)) || ''
    )
  })

  readonly #remainingStems = memoize((path) => new Set(this.#remainingText(path).split('\n').flatMap(stemsOf)))
}

const shrinkage = (edits: readonly Edit[]): number =>
  edits.reduce((sum, { removed, added }) => sum + removed.length - added.length, 0)

function isNetDeletion(edit: Edit): boolean {
  const branches = (tokens: readonly string[]): number => tokens.filter((token) => BRANCHES.has(token)).length
  return (
    edit.isGone ||
    (shrinkage([edit]) > 0 &&
      ((edit.added.length === 0 && edit.removed.some((token) => !token.startsWith('#'))) ||
        branches(edit.removed) > branches(edit.added) ||
        shrinkage([edit]) > 4))
  )
}
