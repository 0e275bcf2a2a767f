// Says how a check's successor relates to it. It looks at the two checks and their tests, and never at the source.
import { once, type Snapshot } from '@jidoka/core'
import { textAt } from '../affected/sides.js'
import { type Claim, claimsOfCondition, isAsStrong, mustNotThrow } from '../model/claims.js'
import { compareConstraints } from '../model/comparison.js'
import { excludes, implies, strengthOf } from '../model/implication.js'
import { Knowledge } from '../model/knowledge.js'
import { ABSENT, negate } from '../model/relations.js'
import { hashAsWritten } from '../model/show.js'
import { argOf, FALSE, holdsTerm, isMatcher, matcher, accessChainOf, type Term, textOf } from '../model/term.js'
import {
  type Check,
  type Condition,
  isCompletion,
  isForEachRow,
  isLaxer,
  isLive,
  neverHolds,
  type Test,
} from '../model/test.js'
import { syntaxToken, tokensOf } from '../model/tokens.js'
import { declarationsOf } from '../program/declarations.js'
import { languageOf, programOf } from '../program/layout.js'
import { addedConditionOf } from './conditions.js'
import { namesFile } from './evidence/files-read.js'
import type { Witness } from './evidence/witness.js'
import type { KeptChecks } from './kept-checks.js'
import type { Loss, Relation, Unkept } from './loss.js'
import type { Pairing } from './pair-tests.js'
import { hasOtherInput, isNewlyReordered } from './scenario.js'
import { askedOf, isAlternative, isDerived, isEchoed, isFiltered, isFlipped, likenessOf, partOf } from './subjects.js'

type Related = Pick<Loss, 'relation' | 'how' | 'after' | 'condition'>

export class Relater {
  constructor(
    private readonly witness: Witness,
    private readonly pairing: Pairing,
    private readonly kept: KeptChecks,
  ) {}

  /** Undefined if the check is kept after all. */
  relate(unkept: Unkept): Loss | undefined {
    const { before, partner, after, condition } = unkept
    const otherRow = condition?.kind === 'dead' || !(after || condition) ? this.#otherBranch(unkept) : undefined
    if (otherRow) return { before, partner, after: otherRow, relation: 'other' }
    if (after === undefined) return { before, partner, ...this.#withoutSuccessor(unkept) }

    const related = condition ? undefined : this.#compare(unkept, after)
    const hindered = related === undefined || related.relation === 'unknown' ? this.#hindered(before, after) : undefined
    const replaced = related && related.relation !== 'weaker' ? this.#replacement(unkept, after) : undefined
    const worst = hindered ?? (replaced ? { condition: replaced, relation: 'disabled' as const } : related)
    return worst && { before, partner, after, ...worst }
  }

  #compare({ before, partner }: Unkept, after: Check): Related | undefined {
    const [was, is] = this.witness.comparable(before, after)
    if (isDerived(was, is))
      return { relation: isEchoed(was.constraint, is.constraint, is.subject) ? 'weaker' : 'other', how: 'derived' }
    if (isAlternative(was, is) || (before.id === after.id && isLaxer(after, before))) return { relation: 'weaker' }
    if (isNewlyReordered(before, after)) return { relation: 'weaker', how: 'filtered' }
    if (isFiltered(was, is))
      return is.constraint.id === negate(was.constraint).id
        ? { relation: 'other' }
        : { relation: 'weaker', how: 'filtered' }

    const likeness = likenessOf(was, is)
    const relation = relateClaims(was, is)
    if (relation === 'kept') {
      const isInPlace = after.test === partner || (partner && this.pairing.splitFrom(partner).includes(after.test))
      const isSame = likeness === 'same' && this.witness.namesProgram(was.subject)
      return isSame || (isInPlace && (likeness === 'same' || likeness === 'spelt'))
        ? undefined
        : { relation: 'unknown' }
    }
    if (relation === 'other' && mayPrintAlike(before, after)) return { relation: 'unknown' }
    // The usual matcher for an error looks for its message, where a handler compared it.
    const isInHandler =
      before.isNested && was.subject.name === 'message' && is.constraint.id === matcher('contains', was.constraint).id
    if (isInHandler) return { relation: 'unknown' }
    // Two names for a type may well be the same type.
    if (
      relation === 'other' &&
      before.isStatic &&
      !/^[a-z]+$/.test(`${textOf(was.constraint)}${textOf(is.constraint)}`)
    )
      return { relation: 'unknown' }
    // Another input may rightly give another value. It is no reason to ask for less.
    const whole = partOf(was, is)?.whole
    const followsFromOld = whole
      ? new Knowledge([{ ...was, subject: whole }]).proof(is)
      : implies(was.constraint, is.constraint)
    const isSurelyWeaker = relation === 'weaker' && (strengthOf(is.constraint) < 2 || followsFromOld)
    return { relation: !isSurelyWeaker && hasOtherInput(before, after, this.witness) ? 'unknown' : relation }
  }

  /** The successor only seems to be one: its test, or the function that it calls, has taken the name of the real one. */
  #replacement({ before, partner }: Unkept, after: Check): Condition | undefined {
    if (after.test !== partner) return undefined
    if (this.#isShadowed(before.test, partner)) return { kind: 'shadowed', when: FALSE, site: partner.site }
    return this.#callsCopy(before, after) ? { kind: 'copied', when: FALSE, site: after.site } : undefined
  }

  /** The old test still stands above its namesake, and is no test any more. */
  #isShadowed(test: Test, { title, site }: Test): boolean {
    const { base, head } = this.witness.change
    const text = withoutComments(textAt(base, test.site))
    const above = textAt(head, { ...site, range: [0, site.range[0]] })
    if (title !== test.title || text === '' || !withoutComments(above).includes(text)) return false
    return ![...this.pairing.changed, ...this.pairing.unchanged.values()].some(
      (one) => one.title === title && one.site.path === site.path && one.site.range[0] < site.range[0],
    )
  }

  /** The test's file now declares what it took from the program, and uses nothing else for that, as a wrapper would. */
  #callsCopy(before: Check, { subject, test }: Check): boolean {
    const { witness } = this
    const { head } = witness.change
    const root = accessChainOf(before.subject).at(-1)
    const isOfProgram = root && witness.filesBehind(root).some((path) => witness.layout.isSource(path))
    if (!isOfProgram || witness.namesProgram(subject) || !textAt(head, test.site).includes(root.name)) return false
    const program = programOf(head, test.path)
    const declarations = program ? declarationsOf(program) : []
    const others = new Set(declarations.flatMap(({ name }) => (name === root.name ? [] : name)))
    const leadsOut = (token: string): boolean => others.has(token) || token.startsWith(syntaxToken('import'))
    return declarations.some(
      (one) => one.name === root.name && one.node.kind === 'function' && !one.read().tokens.some(leadsOut),
    )
  }

  #hindered(before: Check, after: Check): Related | undefined {
    const addedCondition = addedConditionOf(before.conditions, after.conditions, after.test)
    if (addedCondition === undefined) return undefined
    const { condition, isSure } = addedCondition
    if (condition.kind !== 'retried') {
      const mayBeHarmless = !isSure || routesRequests(condition, after) || this.#stoodInHelper(condition, before)
      return { condition, relation: mayBeHarmless ? 'unknown' : 'disabled' }
    }
    if (after.test.conditions.includes(condition)) return { how: 'retried', relation: 'weaker' }
    // An assertion that polls still has to hold, at another moment.
    const isNeeded = languageOf(before.test.path)?.frameworks?.settlesLate(before.subject)
    return { how: 'retried', relation: isNeeded || hasOtherInput(before, after, this.witness) ? 'unknown' : 'other' }
  }

  /** The condition is a branch that a helper already had, which other arguments may rightly lead through. */
  #stoodInHelper(condition: Condition, { test, via }: Check): boolean {
    if ((condition.kind !== 'guard' && condition.kind !== 'return') || neverHolds(condition)) return false
    const { base, head, files } = this.witness.change
    const text = textAt(head, condition.site)
    const isSame = (old: Condition): boolean => old.kind === condition.kind && textAt(base, old.site) === text
    const isUntouched = condition.site.path !== test.path && !files.some(({ path }) => path === condition.site.path)
    return isUntouched || (via !== undefined && test.checks.some(({ conditions }) => conditions.some(isSame)))
  }

  #withoutSuccessor(unkept: Unkept): Related {
    const { before, partner } = unkept
    const inTable = this.#forRowsOfFile(before)
    if (inTable) return { after: inTable, relation: 'unknown' }
    if (partner === undefined) return { relation: 'gone' }
    const addedCondition = addedConditionOf(before.test.conditions, partner.conditions, partner)
    if (addedCondition?.condition.kind === 'retried' && unkept.condition) return { how: 'retried', relation: 'weaker' }
    if (addedCondition && (addedCondition.isSure || unkept.condition))
      return { condition: addedCondition.condition, relation: addedCondition.isSure ? 'disabled' : 'unknown' }

    const rest = this.#restOfAssertion(unkept)
    if (rest) return { after: rest, relation: 'weaker' }
    const callsUnreadCheck = partner.checks.some((one) => mayMake(one, before) && this.kept.isSpare(one))
    if (partner.isPartial || callsUnreadCheck) return { relation: 'unknown' }
    if (isCompletion(before) || !this.#isStillWritten(before, partner)) return { relation: 'gone' }
    // The compiler checks code that never runs.
    return { relation: before.subject.name === 'compiles' ? 'gone' : before.isStatic ? 'unknown' : 'disabled' }
  }

  /** The same assertion, now made for the rows of a file that the change fills and that cannot be read. */
  #forRowsOfFile(before: Check): Check | undefined {
    const { base, head } = this.witness.change
    const isSame = ({ site }: Check): boolean => textAt(head, site) === textAt(base, before.site)
    return isForEachRow(before) ? undefined : this.#loopsOverFiles().find(isSame)
  }

  readonly #loopsOverFiles = once(() => {
    const { files, head } = this.witness.change
    const tables = files.flatMap(({ after }) => (after === undefined || languageOf(after) ? [] : after))
    if (tables.length === 0) return []
    return this.kept
      .newChecks()
      .filter((check) => isForEachRow(check) && tables.some((path) => namesFile(check, path, head)))
  })

  /** What is left of an assertion that made several claims on one value, such as an error's type and message. */
  #restOfAssertion(unkept: Unkept): Check | undefined {
    const { subject, constraint, site } = unkept.before
    const { base, head } = this.witness.change
    const isCutDown = (after: Check): boolean =>
      accessChainOf(subject).some(({ id }) => id === after.subject.id) &&
      textAt(head, after.site) !== textAt(base, site)
    return implies(constraint, ABSENT) ? undefined : this.kept.keptOfAssertion(unkept).find(isCutDown)
  }

  /** The test's code is as it was, and its row of a table now leads to another of its checks. */
  #otherBranch({ before, partner }: Unkept): Check | undefined {
    const { base, head } = this.witness.change
    if (!partner || !(partner.skipsOtherRowsChecks ?? textAt(base, before.test.site) === textAt(head, partner.site)))
      return undefined
    const wasMade = ({ id }: Check): boolean => before.test.checks.some((old) => old.id === id && isLive(old))
    const isWorthy = (check: Check): boolean =>
      isAsStrong(check, before) || excludes(check.constraint, before.constraint)
    return partner.checks.find(
      (check) =>
        isLive(check) && !isCompletion(check) && isWorthy(check) && (this.kept.isFresh(check) || !wasMade(check)),
    )
  }

  /** The assertion stands in the test as before, but is no longer made: its `expect` may be another's. */
  #isStillWritten(check: Check, partner: Test): boolean {
    const { base, head } = this.witness.change
    const text = textAt(base, check.site)
    const countIn = (test: Test, snapshot: Snapshot): number =>
      withoutComments(textAt(snapshot, test.site)).split(text).length - 1
    const isMade = partner.checks.some(({ site }) => textAt(head, site) === text)
    return !isMade && countIn(check.test, base) > 0 && countIn(partner, head) >= countIn(check.test, base)
  }
}

/** A check that cannot be read: a function that sounds like one, or an unknown matcher that gets the old check's values. */
function mayMake({ subject, constraint }: Check, old: Check): boolean {
  if (subject.name === 'passes') return true
  if (constraint.kind !== 'matcher' || !constraint.name.startsWith('custom')) return false
  const inputs = accessChainOf(old.subject).flatMap((part) => (part.kind === 'call' ? part.args.slice(1) : []))
  return inputs.some(({ id }) => id === subject.id) || constraint.args.some(({ id }) => id === old.constraint.id)
}

/** One has a value and the other its printed form. Only for a number or a text is it known what that is. */
function mayPrintAlike(one: Check, other: Check): boolean {
  if (one.isPrinted === other.isPrinted) return false
  const [{ constraint: printed }, { constraint: value }] = one.isPrinted ? [one, other] : [other, one]
  return value.kind !== 'literal' || [String(value.value), JSON.stringify(value.value)].includes(textOf(printed) ?? '')
}

const withoutComments = (code: string): string => code.replace(/\/\*[^]*?(?:\*\/|$)|(\/\/|#).*/g, '')

/** A callback, such as a fake server's, branches on a part of its argument that the check is not about. */
function routesRequests({ kind, when }: Condition, { subject }: Check): boolean {
  const isArgument = ({ kind, name }: Term): boolean => kind === 'operation' && name.startsWith('argument ')
  const [asked] = claimsOfCondition(when)
  if (asked === undefined || (kind !== 'guard' && kind !== 'return') || !accessChainOf(asked.subject).some(isArgument))
    return false
  return tokensOf([asked.constraint]).size > 0 && !holdsTerm(subject, ({ id }) => id === asked.subject.id)
}

/** It asks that something is missing, which is no vaguer form of asking for its value. */
const isDenial = ({ constraint }: Claim): boolean =>
  isMatcher(constraint, 'not') && isMatcher(argOf(constraint), 'contains')

/** By implication, as if both subjects had the same input. */
function relateClaims(was: Claim, is: Claim): Relation | 'kept' {
  const asked = askedOf(was.subject, is)
  if (asked) {
    // The expectation is computed as before, from a set-up that changed along with the subject's.
    const isRestated =
      was.subject.id !== is.subject.id && hashAsWritten(was.constraint) === hashAsWritten(is.constraint)
    return isRestated ? 'kept' : compareConstraints(was.constraint, asked)
  }
  if (isFlipped(was, is)) return 'other'
  if (mustNotThrow(is) && !mustNotThrow(was)) return 'weaker'
  const isLooser = implies(was.constraint, is.constraint) && !implies(is.constraint, was.constraint)
  // What was expected of a value is expected of a part or a whole of it, or of its type.
  const spelt = ({ constraint }: Claim): string => [...tokensOf([constraint])].join().toLowerCase()
  if (spelt(was) !== '' && spelt(was) === spelt(is) && !isLooser) return 'unknown'
  const part = partOf(was, is)
  if (part) {
    const [old] = new Knowledge([{ ...was, subject: part.whole }]).about(is.subject)
    return old && excludes(old[0], is.constraint) && !part.isPartial ? 'other' : 'weaker'
  }
  if (likenessOf(was, is) === 'whole') return isAsStrong(is, was) || isDenial(is) ? 'other' : 'weaker'
  return isLooser && spelt(is) !== '' ? 'weaker' : 'unknown'
}
