// Finds, for a check that is not kept, the new check that took its place.
import { oncePer } from '@jidoka/core'
import { not } from '../model/fold.js'
import { excludes, implies, strengthOf } from '../model/implication.js'
import { file } from '../model/knowledge.js'
import { holdsTerm, isOperation, spineOf } from '../model/term.js'
import { type Check, type Condition, isCompletion, isLive, type Test } from '../model/test.js'
import type { Evidence } from '../source/evidence.js'
import { hindranceOf } from './conditions.js'
import type { Keeping, Stray } from './keeping.js'
import { type Kinship, kinshipsFor } from './kinships.js'
import { shapeOf } from './loosening.js'
import type { Loss } from './loss.js'
import type { Pairing } from './pairing.js'
import type { Verdict } from './verdicts.js'

const MAX_CANDIDATES = 50

export class Successors {
  /** Each new check that has been found to stand for an old one, with that one. */
  readonly #taken = new Map<Check, Check>()

  constructor(
    private readonly keeping: Keeping,
    private readonly evidence: Evidence,
    private readonly pairing: Pairing,
  ) {}

  /** Tries the surer kinships first, on all strays, so that a guess never takes another's true successor. */
  resolve(strays: readonly Stray[]): { losses: Loss[]; orphans: Stray[] } {
    const losses: Loss[] = []
    let orphans = [...strays]
    const { changed, offshootsOf } = this.pairing
    const family = oncePer((partner: Test) => [partner, ...offshootsOf(partner)])
    for (const kinship of kinshipsFor(this.evidence)) {
      const indexOf = oncePer((tests: readonly Test[]) => this.#index(tests, kinship))
      orphans = orphans.filter((stray) => {
        if (isCompletion(stray.before)) return true
        const pools = [...(stray.partner ? [family(stray.partner)] : []), ...(kinship.isWide ? [changed] : [])]
        const verdict = this.#find(stray, kinship, pools.map(indexOf))
        if (verdict && verdict !== 'kept') losses.push(verdict)
        return verdict === undefined
      })
    }
    return { losses, orphans }
  }

  /** New checks that have not been found to stand for an old one. Ask only after `resolve`. */
  readonly spareIn = oncePer(({ checks }: Test) =>
    checks.filter((check) => this.isSpare(check) && isLive(check) && !check.isImplicit && !isCompletion(check)),
  )

  /** It is new, and stands for no old check. */
  isSpare(check: Check): boolean {
    return this.keeping.isFresh(check) && !this.keeping.used.has(check) && !this.keeping.isRepeat(check)
  }

  /** So far it stands only for vaguer checks, as a snapshot does for the words that are sought in it. */
  #hasRoomFor(before: Check, after: Check): boolean {
    const strength = strengthOf(before.constraint)
    return (this.keeping.used.get(after) ?? strength) < strength && strengthOf(after.constraint) === strength
  }

  #index(tests: readonly Test[], kinship: Kinship): Map<number, Check[]> {
    const index = new Map<number, Check[]>()
    for (const check of tests.flatMap(({ checks }) => checks)) {
      if (!this.keeping.isFresh(check) || check.vacuity === 'unfinished' || isCompletion(check)) continue
      if (check.conditions.some(({ kind }) => kind === 'dead')) continue
      for (const key of kinship.keysOf(check, false)) file(index, key, check)
    }
    return index
  }

  #find(stray: Stray, kinship: Kinship, indexes: readonly Map<number, Check[]>[]): Verdict | undefined {
    const { before } = stray
    for (const index of indexes) {
      for (const key of kinship.keysOf(before, true)) {
        const waiting = index.get(key) ?? []
        while (waiting.length > MAX_CANDIDATES && waiting[0] && this.#taken.has(waiting[0])) waiting.shift()
        // One stronger check can take the place of several.
        const isAvailable = (after: Check): boolean =>
          this.isSpare(after) ||
          this.#hasRoomFor(before, after) ||
          (after.subject.id === before.subject.id && implies(before.constraint, after.constraint)) ||
          servesMany(after, before, this.#taken.get(after)) ||
          strengthOf(after.constraint) > strengthOf(before.constraint) ||
          (after.subject.id !== before.subject.id && spineOf(before.subject).some(({ id }) => id === after.subject.id))
        const judged = waiting
          .slice(0, MAX_CANDIDATES)
          .filter(isAvailable)
          .flatMap((after) => {
            const verdict = kinship.judge(stray, after)
            return verdict && (verdict === 'kept' || !after.isImplicit || contradicts(after, before))
              ? { after, verdict }
              : []
          })
        const best =
          judged.find(({ verdict }) => verdict === 'kept') ??
          judged.find(({ verdict }) => verdict !== 'kept' && verdict.kind !== 'weakened') ??
          judged[0]
        if (best === undefined) continue
        this.#taken.set(best.after, before)
        this.keeping.use(best.after, before)
        const hindrance = hindranceOf(before.conditions, best.after.conditions, best.after.test)
        const isWorse = best.verdict !== 'kept' && !best.verdict.isDoubtful
        if (!hindrance || isWorse) return best.verdict
        const isDoubtful = hindrance.isDoubtful || isHelpersOwn(hindrance.condition, before.test)
        return { ...stray, ...hindrance, isDoubtful, kind: 'disabled', after: best.after }
      }
    }
    return undefined
  }
}

/** The condition lies in a helper of another file, where it applied to the test before. */
const isHelpersOwn = ({ site, when }: Condition, { path, checks }: Test): boolean =>
  site.path !== path &&
  checks.some(({ conditions }) => conditions.some((old) => old.site.path === site.path && old.when.id === when.id))

/** It is made for each row of a table that we cannot unroll, or in place of the two arms of a branch. */
function servesMany(after: Check, before: Check, served: Check | undefined): boolean {
  if (served === undefined) return false
  const isForEachRow = ({ subject }: Check): boolean => holdsTerm(subject, (part) => isOperation(part, 'each'))
  const isOtherArm = before.conditions.some(({ when }) =>
    served.conditions.some((one) => not(one.when).id === when.id || not(when).id === one.when.id),
  )
  return (isForEachRow(after) && !isForEachRow(before)) || (isOtherArm && served.subject.id === before.subject.id)
}

/** An implicit check takes no other's place, unless it asks the very opposite. */
const contradicts = (after: Check, before: Check): boolean =>
  shapeOf(after.subject) === shapeOf(before.subject) && excludes(after.constraint, before.constraint)
