// Picks the mutants that can tell some old tests from the new ones.
import { groupBy } from '@jidoka/core'
import { interleave } from '../interleave.js'
import type { World } from '../lab/lab.js'
import type { Report } from '../lab/report.js'
import { type Mutant, mutantsIn, probed } from '../mutants.js'
import { lossesOf, type Succession } from './succession.js'
import { filesOf, type Trial } from './trial.js'

/** How many of the files that a test imports are watched, nearest first. */
const MAX_WATCHED = 60
/** What makes a mutant worth trying. From `named` on, a comparison is not complete without it. */
const SCORES = { noLongerRun: 8, sharesWord: 4, named: 2, imported: 1 }

/** The same mutant in the old tests' world and in the head. */
export interface Candidate {
  readonly old: Mutant
  readonly now: Mutant
  readonly score: number
}

export interface Candidates {
  /** Likeliest witness first. */
  readonly all: readonly Candidate[]
  /** How many of them, from the first on, bear on these tests. */
  readonly needed: number
  /** The runs with probes: of the old tests alone, and of the files that hold their successors. */
  readonly before: Report
  readonly after: Report
}

/** Only code that the old tests run, and that both worlds have, is mutated. */
export async function candidatesFor(group: readonly Succession[], world: World, trial: Trial): Promise<Candidates> {
  const { survey, plan, worlds, lab } = trial
  const files = filesOf(group.map(({ old }) => old))
  const reaches = files.map((file) => survey.reachOf(world.snapshot, file))
  const direct = reaches.flatMap((reach) => reach.direct)
  const watched = [...new Set([...direct, ...interleave(reaches.map((reach) => reach.files))])].slice(0, MAX_WATCHED)
  const homes = [
    ...filesOf(group.flatMap(({ successors }) => successors)),
    ...files.flatMap((file) => survey.change.pathAfter(file) ?? []),
  ]
  const [oldProbed, newProbed] = [probed(world, watched), probed(worlds.head, watched)]
  const [before, after] = await Promise.all([
    lab.run(oldProbed, files, { only: group.map(({ old }) => old.titles) }),
    lab.run(
      newProbed,
      plan.after.filter((file) => homes.includes(file) || homes.length === 0),
    ),
  ])
  const [had, has] = [oldProbed.coverageOf(before.hits), newProbed.coverageOf(after.hits)]
  const scoreOf = scorerFor(group, direct)
  const all = watched
    .filter((path) => had.files.has(path))
    .flatMap((path) => {
      const inHead = new Map(mutantsIn(worlds.head.snapshot, path).map((one) => [one.key, one]))
      return mutantsIn(world.snapshot, path).flatMap((old): Candidate | [] => {
        const now = had.executes(old) ? inHead.get(old.key) : undefined
        return now ? { old, now, score: scoreOf(old) + (has.executes(now) ? 0 : SCORES.noLongerRun) } : []
      })
    })
  const results = before.results.filter(({ id }) => group.some(({ old }) => old.id === id))
  return {
    all: inOrder(all),
    needed: all.filter(({ score }) => score >= SCORES.named).length,
    before: { ...before, results },
    after,
  }
}

function scorerFor(group: readonly Succession[], direct: readonly string[]): (mutant: Mutant) => number {
  const wordsIn = (texts: readonly string[]): Set<string> => new Set(texts.join(' ').match(/[\p{L}\d_$]+/gu))
  const ofChecks = wordsIn(group.flatMap(lossesOf).map(({ text }) => text))
  const ofTests = wordsIn(group.flatMap(({ written }) => written.map(({ text }) => text)))
  return ({ original, owner, path }) => {
    const words = [...wordsIn([original])]
    const sharesWord = words.length <= 6 && words.some((word) => word.length > 1 && ofChecks.has(word))
    return (
      (sharesWord ? SCORES.sharesWord : 0) +
      (ofTests.has(owner) ? SCORES.named : 0) +
      (direct.includes(path) ? SCORES.imported : 0)
    )
  }
}

/** By score, and within a score one for each line in turn. Subtle ones lead, since a weaker test misses those first. */
function inOrder(candidates: readonly Candidate[]): Candidate[] {
  const sorted = candidates.toSorted(
    (a, b) => b.score - a.score || Number(b.now.isSubtle ?? 0) - Number(a.now.isSubtle ?? 0),
  )
  const tiers = [...groupBy(sorted, ({ score }) => score).values()]
  return tiers.flatMap((tier) => interleave(groupBy(tier, ({ now }) => `${now.path}:${now.line}`).values()))
}
