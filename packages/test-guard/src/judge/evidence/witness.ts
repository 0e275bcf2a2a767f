// What the other steps need to know of the part of a change that is not tests.
import { type Change, folderOf, isWithin, memoize, nameOf, once, oncePer } from '@jidoka/core'
import type { Claim } from '../../model/claims.js'
import { FALSY, TRUTHY } from '../../model/relations.js'
import { argOf, call, calleeName, holdsTerm, literal, matcher, rewriter, type Term, term } from '../../model/term.js'
import type { Check } from '../../model/test.js'
import { filesAt } from '../../program/imports.js'
import { languageOf, type Layout } from '../../program/layout.js'
import { INERT, sourceChangeOf } from './edits.js'
import { RecentEdits } from './history.js'
import { Reach } from './reach.js'

export class Witness {
  constructor(
    readonly change: Change,
    readonly layout: Layout,
    /** The fixtures whose content is part of the checks. */
    readonly inlinedData: ReadonlySet<string>,
  ) {}

  readonly source = once(() => sourceChangeOf(this.change, this.layout))
  readonly reach = once(() => new Reach(this.change.base, this.layout, this.source().edits))
  readonly history = once(() => new RecentEdits(this.change.base, this.layout))

  /** The files of the repository that a name is imported from. */
  filesBehind({ origin }: Term): readonly string[] {
    return origin ? filesAt(this.change.base, origin) : []
  }

  /** Whether a name may be the program's, as opposed to a library's or the language's. */
  isOwn(value: Term): boolean {
    return value.origin ? this.filesBehind(value).length > 0 : value.kind === 'name' && !(value.name in globalThis)
  }

  /** Whether a subject holds something that is imported from the program. A mock's calls do not, and all look alike. */
  readonly namesProgram = oncePer((subject: Term) => holdsTerm(subject, (part) => this.filesBehind(part).length > 0))

  /** Whether a fixture changes that a test file may hand to the program, where the checks do not show that. */
  readonly hasOtherFixtures = memoize((start) => {
    const text = this.change.base.peek(start) ?? ''
    const isNear = (path: string): boolean =>
      isWithin(folderOf(start), path) || [path, folderOf(path)].some((one) => text.includes(nameOf(one)))
    return this.change.files.some(
      ({ path }) =>
        !languageOf(path) &&
        !this.layout.isSource(path) &&
        !this.inlinedData.has(path) &&
        !INERT.test(path) &&
        isNear(path),
    )
  })

  /** How many fewer times the files that are not tests spell a word, types and documents included. */
  readonly mentionsLost = memoize((word) => {
    const { base, head, files } = this.change
    const countIn = (text = ''): number => text.split(word).length - 1
    return files
      .filter(({ path }) => this.layout.isSource(path))
      .reduce(
        (sum, { before, after }) => sum + countIn(before && base.peek(before)) - countIn(after && head.peek(after)),
        0,
      )
  })

  /** A term as it would be written after the source's renames. */
  readonly withNewNames = rewriter((part) => {
    const name = ['name', 'member', 'field'].includes(part.kind) ? this.source().renames.get(part.name) : undefined
    return name === undefined ? part : term(part.kind, name, part.args)
  })

  readonly renamed = oncePer((claim: Claim): Claim => {
    if (this.source().renames.size === 0) return claim
    return { subject: this.withNewNames(claim.subject), constraint: this.withNewNames(claim.constraint) }
  })

  readonly #withOtherArity = once(
    () => new Set(this.source().edits.flatMap((edit) => (edit.changesArity ? edit.name : []))),
  )
  readonly #withoutArguments = rewriter((part) =>
    this.#withOtherArity().has(calleeName(part) ?? '') ? call(argOf(part), []) : part,
  )

  /** Two checks, without the differences that a framework's idioms or the source's new names and signatures force. */
  comparable(before: Check, after: Check): readonly [Claim, Claim] {
    const language = languageOf(before.test.path)
    const restated = language?.frameworks?.restate(before, after)
    if (restated) return restated
    const was = this.renamed(before)
    if (language?.isEmptyFalse && was.subject.name === 'length' && argOf(was.subject).id === after.subject.id) {
      const size = { [FALSY.id]: literal(0), [TRUTHY.id]: matcher('>', literal(0)) }[after.constraint.id]
      if (size) return [was, { subject: was.subject, constraint: size }]
    }
    const followsSignature =
      this.#withOtherArity().size > 0 &&
      was.constraint.id === after.constraint.id &&
      this.#withoutArguments(was.subject).id === this.#withoutArguments(after.subject).id
    return [followsSignature ? after : was, after]
  }
}
