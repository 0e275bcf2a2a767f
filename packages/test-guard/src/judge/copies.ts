import { type Change, groupBy, type Snapshot } from '@jidoka/core'
import type { Evaluator } from '../evaluate/evaluator.js'
import { Knowledge } from '../model/knowledge.js'
import { accessChainOf } from '../model/term.js'
import { type Check, isLive, type Test } from '../model/test.js'
import { filesAt } from '../program/imports.js'
import { languageOf } from '../program/layout.js'
import { tokensOf } from '../model/tokens.js'
import { testsNear } from '../affected/nearby.js'
import { addedConditionOf } from './conditions.js'
import { sharesScenario } from './scenario.js'
import { textAt } from '../affected/sides.js'

const MAX_READ = 200
const MAX_EVALUATED = 6
const MAX_NEEDLES = 4
const MAX_SOUGHT = 100

/** Those of `checks` that a test which the change does not touch makes too. */
export function copiedElsewhere(
  checks: readonly Check[],
  change: Change,
  head: Evaluator,
  changed: ReadonlySet<Test>,
): Set<Check> {
  const { snapshot, layout } = head
  const copied = new Set<Check>()
  const byFile = groupBy(checks, ({ test }) => test.path)
  for (const [path, lost] of byFile) {
    // A copy is in the test's own package, or in that of the code under test.
    const homes = new Set([path, ...lost.slice(0, 1).flatMap((check) => moduleOf(check, snapshot) ?? [])])
    const near = [...homes].flatMap((home) =>
      testsNear(home, snapshot, layout)
        .filter((other) => languageOf(other) === languageOf(path))
        .slice(0, Math.max(10, MAX_READ / byFile.size)),
    )
    const others = [...new Set(near)]
    const sought = lost.slice(0, MAX_SOUGHT).map((check) => needlesOf(check, change.base))
    // Only a file that has all of a check's longest words is worth parsing.
    const hitsIn = (text = ''): number =>
      sought.filter((needles) => needles.every((needle) => text.includes(needle))).length
    const likely = snapshot
      .mentioning([...new Set(sought.flatMap((needles) => needles.slice(0, 1)))], others)
      .map((other) => ({ other, hits: hitsIn(snapshot.peek(other)) }))
      .filter(({ other, hits }) => hits > 0 && other !== path)
      .sort((a, b) => b.hits - a.hits)
    const files = [path, ...likely.slice(0, MAX_EVALUATED).map(({ other }) => other)]
    const tests = files.flatMap((file) => head.testsOf(file, ({ site }) => hitsIn(textAt(snapshot, site)) > 0) ?? [])
    const known = new Knowledge(tests.flatMap((test) => (changed.has(test) ? [] : test.checks.filter(isLive))))
    for (const check of lost) {
      const admits = (copy: Check): boolean =>
        sharesScenario(check, copy) &&
        isSameProgram(check, copy, head) &&
        !addedConditionOf(check.conditions, copy.conditions, copy.test)
      if (known.proof(check, admits)) copied.add(check)
    }
  }
  return copied
}

/** The longest words of a check that its test spells out, as a copy would. */
function needlesOf({ subject, constraint, test }: Check, base: Snapshot): string[] {
  const text = textAt(base, test.site)
  const words = [...tokensOf([subject, constraint])].flatMap((word) => word.match(/\w{3,}/g) ?? [])
  const written = words.filter((word) => !['length', 'message', 'mock', 'calls'].includes(word) && text.includes(word))
  return [...new Set(written)].sort((a, b) => b.length - a.length).slice(0, MAX_NEEDLES)
}

/** Two modules may export one name. */
function isSameProgram(check: Check, copy: Check, { snapshot }: Evaluator): boolean {
  const [one, other] = [moduleOf(check, snapshot), moduleOf(copy, snapshot)]
  const isBarrel = (path: string): boolean => /(^|\/)(index|__init__|mod|lib)\.\w+$/.test(path)
  return one === undefined || other === undefined || one === other || isBarrel(one) !== isBarrel(other)
}

function moduleOf({ subject }: Check, snapshot: Snapshot): string | undefined {
  const origin = accessChainOf(subject).at(-1)?.origin
  return origin && filesAt(snapshot, origin)[0]
}
