import { oncePer } from '@jidoka/core'
import { isAsStrong } from '../../model/claims.js'
import type { Check } from '../../model/test.js'
import { tokensOf } from '../../model/tokens.js'
import type { Witness } from './witness.js'

/** The names in a check's subject, and in the steps that lead up to it. */
const namesBehind = oncePer(({ subject, test, step }: Check) => tokensOf([subject, ...test.steps.slice(0, step)]))

/** A new check, as strong as the lost one, that leads to the code which changed under that one. */
export function pinFor(lost: Check, newChecks: readonly Check[], witness: Witness): Check | undefined {
  const reach = witness.reach()
  const edits = reach.editsOf(lost.test)
  const home = witness.change.pathAfter(lost.test.path)
  const leadsToEdit = (check: Check): boolean => {
    const leads = edits.map((edit) => reach.leadsTo(edit, namesBehind(check), lost.test))
    // Where names do not show what leads to the edit, the test's file does.
    return leads.includes(true) || ((edits.length === 0 || leads.includes(undefined)) && check.test.path === home)
  }
  return newChecks.find((check) => isAsStrong(check, lost) && leadsToEdit(check))
}
