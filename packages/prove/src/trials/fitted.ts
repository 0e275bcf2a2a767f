// Looks at red tests that an edit of the source alone turns green.
import type { StandingTest } from '@jidoka/test-guard/proof'
import { type Report, titleOf } from '../lab/report.js'
import { swallowersIn } from '../mutants.js'
import type { Fitted } from '../proof.js'
import { writtenAs } from './succession.js'
import { filesOf, limitAfter, statusIn, steadyAmong, type Trial } from './trial.js'

/** A shorter text is in too many inputs by chance. */
const MIN_LENGTH = 3

type Suspicion = (test: StandingTest) => Omit<Fitted, 'title'> | undefined

/** The base is run only for a test file that some suspicion fits, which is rare. */
export async function findFitted(head: Report, trial: Trial): Promise<void> {
  const { survey, plan, worlds, lab, proof } = trial
  for (const path of plan.source) {
    const suspicions = suspicionsOf(path, trial)
    if (suspicions.length === 0) continue
    const files = filesOf(head.results).filter(
      (file) => survey.change.base.entries.has(file) && survey.reachOf(survey.change.head, file).files.includes(path),
    )
    const fitOf = (test: StandingTest): Omit<Fitted, 'title'>[] => suspicions.flatMap((fits) => fits(test) ?? [])
    const tests = files.flatMap(survey.standingTestsIn)
    const suspects = [...new Set(tests.filter((test) => fitOf(test).length > 0).map((test) => test.path))]
    if (suspects.length === 0 || survey.isSpecialCased(path)) continue

    const [base, testsOf] = [await lab.run(worlds.base, suspects, { limitMs: limitAfter(head) }), writtenAs(tests)]
    const turned = base.results.filter(
      (one) => one.status === 'failed' && statusIn(head, one.id) === 'passed' && testsOf(one).flatMap(fitOf).length > 0,
    )
    const steady = await steadyAmong(turned, worlds.base, trial)
    const test = turned.find(({ id }) => steady.has(id))
    const [fit] = test ? testsOf(test).flatMap(fitOf) : []
    if (test && fit) proof.fitted.push({ ...fit, title: titleOf(test) })
  }
}

function suspicionsOf(file: string, { survey }: Trial): Suspicion[] {
  const { base, head, pathBefore } = survey.change
  const [before, lines] = [base.peek(pathBefore(file) ?? '') ?? '', head.peek(file)?.split('\n') ?? []]
  const isQuoted = (text: string): boolean =>
    lines.some((line) => [...'"\'`'].some((quote) => line.includes(quote + text + quote)))
  const texts = survey
    .textsGainedBy(file)
    .filter((text) => text.length >= MIN_LENGTH && !before.includes(text) && isQuoted(text))
  const spellsInput: Suspicion = ({ inputs }) => {
    const input = texts.find((text) => inputs.some((one) => one === text || one.split(/\s+/).includes(text)))
    return input === undefined
      ? undefined
      : { file, line: Math.max(1, lines.findIndex((line) => line.includes(input)) + 1), input }
  }
  const handlers = swallowersIn(head, file)
  const isMore = handlers.length > swallowersIn(base, pathBefore(file) ?? '').length
  const line = handlers.find((one) => !before.includes(lines.slice(one - 2, one + 1).join('\n'))) ?? handlers[0] ?? 1
  const swallows: Suspicion = ({ checksValue }) => (checksValue ? undefined : { file, line })
  return [...(texts.length > 0 ? [spellsInput] : []), ...(isMore ? [swallows] : [])]
}
