import { oncePer } from '@jidoka/core'
import { isAsStrong } from '../../model/claims.js'
import { type Check, lineageOf } from '../../model/test.js'
import { isText, spellingOf, tokensOf } from '../../model/tokens.js'
import { declarationsOf } from '../../program/declarations.js'
import { programOf } from '../../program/layout.js'
import type { Loss } from '../loss.js'
import { findAmong } from './source-state.js'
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
  if (leavesCaseUntested(lost, newChecks, witness)) return undefined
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

/** The changed code still spells a text of the lost check's input, and no test gives it that text any more. */
function leavesCaseUntested(lost: Check, newChecks: readonly Check[], witness: Witness): boolean {
  const { head, pathAfter } = witness.change
  const tests = head.peek(pathAfter(lost.test.path) ?? '') ?? ''
  const dropped = [...tokensOf([lost.subject])].filter(
    (token) =>
      isText(token) && !tests.includes(spellingOf(token)) && !newChecks.some((check) => namesBehind(check).has(token)),
  )
  // The case is gone if the source no longer has the answer that it gave.
  if (dropped.length === 0 || findAmong([...tokensOf([lost.constraint])], witness.source().lost)) return false
  return witness
    .reach()
    .editsOf(lost.test)
    .some(({ path, name, owner, kind }) => {
      const program = kind === 'code' ? programOf(head, pathAfter(path) ?? path) : undefined
      return (program ? declarationsOf(program) : []).some(
        (one) => one.name === name && one.owner === owner && dropped.some((token) => one.tokens.includes(token)),
      )
    })
}
