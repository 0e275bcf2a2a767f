import { oncePer } from '@jidoka/core'
import { isAsStrong } from '../../model/claims.js'
import { type Check, lineageOf } from '../../model/test.js'
import { tokensOf } from '../../model/tokens.js'
import type { Loss } from '../loss.js'
import type { Witness } from './witness.js'

/** The names in a check's subject, and in the steps that lead up to it. */
const namesBehind = oncePer(({ subject, test, step }: Check) =>
  tokensOf([
    subject,
    ...test.steps.slice(0, step),
    ...lineageOf(test)
      .slice(1)
      .flatMap(({ steps }) => steps),
  ]),
)

/** A new check, as strong as the lost one, that leads to the code which changed under that one. */
export function pinFor(
  { before: lost, after }: Loss,
  newChecks: readonly Check[],
  witness: Witness,
): Check | undefined {
  const reach = witness.reach()
  const edits = reach.editsOf(lost.test)
  // Without a change there is no new behaviour to pin.
  if (edits.length + reach.possibleEditsOf(lost.test).length === 0 && !lost.isStatic) return undefined
  const home = witness.change.pathAfter(lost.test.path)
  const leadsToEdit = (check: Check): boolean => {
    const leads = edits.map((edit) => reach.leadsTo(edit, namesBehind(check), lost.test))
    // Where names do not show what leads to the edit, the test's file does.
    return leads.includes(true) || ((edits.length === 0 || leads.includes(undefined)) && check.test.path === home)
  }
  // What a check that stays no longer asks must be asked beside it.
  const isInReach = (check: Check): boolean => after === undefined || check.test === after.test
  return newChecks.find((check) => isAsStrong(check, lost) && isInReach(check) && leadsToEdit(check))
}
