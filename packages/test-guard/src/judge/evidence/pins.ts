import { oncePer } from '@jidoka/core'
import { isAsStrong } from '../../model/claims.js'
import { type Check, lineageOf } from '../../model/test.js'
import { isText, spellingOf, tokensOf } from '../../model/tokens.js'
import { declarationsOf } from '../../program/declarations.js'
import { programOf } from '../../program/layout.js'
import type { Loss } from '../loss.js'
import type { Edit } from './edits.js'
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
  // Without a change there is no new behaviour to pin.
  if (!lost.isStatic && reach.possibleEditsOf(lost.test).length === 0 && !reach.findEdit(lost.test)) return undefined
  if (leavesCaseUntested(lost, newChecks, witness)) return undefined
  const home = witness.change.pathAfter(lost.test.path)
  const leadsToEdit = (check: Check): boolean => {
    const isAtHome = check.test.path === home
    // Where names do not show what leads to the edit, the test's file does.
    const leads = (edit: Edit): boolean => reach.leadsTo(edit, namesBehind(check), lost.test) ?? isAtHome
    return reach.findEdit(lost.test, leads) !== undefined || (isAtHome && reach.findEdit(lost.test) === undefined)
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
  const spellsOne = ({ path, name, owner, kind }: Edit): boolean => {
    const program = kind === 'code' ? programOf(head, pathAfter(path) ?? path) : undefined
    return (program ? declarationsOf(program) : []).some(
      (one) => one.name === name && one.owner === owner && dropped.some((token) => one.read().tokens.includes(token)),
    )
  }
  return witness.reach().findEdit(lost.test, spellsOne) !== undefined
}
