// Findings on old tests in which reading saw no loss. Where it saw one, the test judge's own finding has the witness.
import { type Context, count, excerpt, groupBy, type Problem } from '@jidoka/core'
import { RUNS, type Shown } from '@jidoka/test-guard/proof'
import { proofKind } from '../proof.js'

/** One problem for each file and kind of observation. `wording` gets the quoted title of the first test. */
export function problemsShowing(
  kinds: readonly Shown[],
  context: Context,
  wording: (title: string) => Pick<Problem, 'message' | 'fix'>,
): Problem[] {
  const observed = context.evidence?.(proofKind)?.observed ?? []
  const unjudged = observed.filter(({ shown, isJudged }) => kinds.includes(shown) && !isJudged)
  return [...groupBy(unjudged, ({ file, shown }) => `${shown} ${file}`).values()].flatMap((group): Problem | [] => {
    const [first] = group
    if (first === undefined) return []
    const { file, line, title, shown, witness } = first
    return {
      file,
      at: { line },
      key: JSON.stringify([shown, ...group.map((one) => one.title).sort()]),
      ...wording(`"${excerpt(title, 80)}"`),
      witness: group.length > 1 ? `${witness} The same goes for ${count(group.length - 1, 'other test')}.` : witness,
      review: RUNS[shown].whereKept === 'required' ? 'required' : 'advised',
      decision: { cell: `kept/${shown}`, facts: [['Runs', `${shown}: ${witness}`]] },
    }
  })
}
