import { groupBy } from '@jidoka/core'
import type { Evaluator } from '../evaluate/evaluator.js'
import { Knowledge } from '../model/knowledge.js'
import { spineOf } from '../model/term.js'
import { type Check, isLive } from '../model/test.js'
import { languageOf } from '../program/layout.js'
import { wordsOf } from '../source/words.js'
import { testsNear } from './affected.js'
import { hindranceOf } from './conditions.js'
import { sharesScenario } from './scenario.js'

const MAX_READ = 200
const MAX_EVALUATED = 6
const MAX_NEEDLES = 4

/** Those of `checks` that a file which the change does not touch makes too. */
export function copiedElsewhere(checks: readonly Check[], head: Evaluator, touched: ReadonlySet<string>): Set<Check> {
  const { snapshot, layout } = head
  const copied = new Set<Check>()
  for (const [path, lost] of groupBy(checks, ({ test }) => test.path)) {
    const others = testsNear(path, snapshot, layout)
      .filter((other) => !touched.has(other) && languageOf(other) === languageOf(path))
      .slice(0, MAX_READ)
    snapshot.preload(others)
    // Only a file that has all of a check's rarest words is worth parsing.
    const wanted = lost.slice(0, MAX_READ).map(needlesOf)
    const hitsIn = (other: string): number => {
      const text = snapshot.peek(other) ?? ''
      return wanted.filter((needles) => needles.length > 0 && needles.every((needle) => text.includes(needle))).length
    }
    const likely = others.map((other) => ({ other, hits: hitsIn(other) })).filter(({ hits }) => hits > 0)
    const tests = likely
      .sort((a, b) => b.hits - a.hits)
      .slice(0, MAX_EVALUATED)
      .flatMap(({ other }) => head.testsOf(other) ?? [])
    const known = new Knowledge(tests.flatMap((test) => test.checks.filter(isLive)))
    for (const check of lost) {
      const admits = (copy: Check): boolean =>
        sharesScenario(check, copy) &&
        isSameProgram(check, copy, head) &&
        !hindranceOf(check.conditions, copy.conditions, copy.test)
      if (known.proof(check, admits)) copied.add(check)
    }
  }
  return copied
}

function needlesOf({ subject, constraint }: Check): string[] {
  const words = [...wordsOf([subject, constraint])].flatMap((word) => word.match(/\w{3,}/g) ?? [])
  const written = words.filter((word) => !['length', 'message', 'mock', 'calls'].includes(word))
  return [...new Set(written)].sort((a, b) => b.length - a.length).slice(0, MAX_NEEDLES)
}

/** Two modules may export one name. */
function isSameProgram(check: Check, copy: Check, { snapshot }: Evaluator): boolean {
  const [one, other] = [check, copy].map(({ subject }) => {
    const origin = spineOf(subject).at(-1)?.origin
    return origin && languageOf(origin.from)?.resolve(snapshot, origin.from, origin.specifier)[0]
  })
  const isBarrel = (path: string): boolean => /(^|\/)(index|__init__|mod|lib)\.\w+$/.test(path)
  return one === undefined || other === undefined || one === other || isBarrel(one) !== isBarrel(other)
}
