// Loops over lists whose items are known are unrolled: their body is read once for each row.
import { isUnstable } from '../model/fold.js'
import { TRUTHY } from '../model/relations.js'
import {
  calleeName,
  holdsTerm,
  isOperation,
  itemsOf,
  literal,
  matcher,
  numberOf,
  operation,
  accessChainOf,
  type Term,
} from '../model/term.js'
import { type Check, siteKey } from '../model/test.js'
import type { Evaluator } from './evaluator.js'

/** Runs `round` for each row. False, with nothing run, if the rows are not known. */
export function unroll(evaluator: Evaluator, collection: Term, round: (row: Term, position: Term) => void): boolean {
  const { recorder } = evaluator
  // Rows are what the test says they are, though a variable holds their list.
  const rows = itemsOf(collection)
  if (rows === undefined || (rows.length === 0 && isUnstable(collection))) return false
  const run = (row: Term, position: Term): void => {
    recorder.rows.push(row)
    round(row, position)
    recorder.rows.pop()
  }
  const isPartOf = (outer: Term): boolean => holdsTerm(outer, ({ id }) => id === collection.id)
  if (evaluator.isSummarising && rows.length > 1 && recorder.rows.length > 0 && !recorder.rows.some(isPartOf)) {
    recordRows(evaluator, collection, rows)
    const level = literal(recorder.rows.length)
    run(operation('each', level), operation('position', level))
  } else rows.forEach((row, position) => evaluator.fuel > 0 && run(row, literal(position)))
  return true
}

/** A range that is too long to unroll must still reach as far, if the loop checks anything for its numbers. */
export function recordRange({ recorder }: Evaluator, range: Term, made: readonly Check[]): void {
  const [from, to] = isOperation(range, 'range') ? range.args.map(numberOf) : []
  if (from === undefined || to === undefined) return
  const item = operation('each', range)
  const isOnItem = (part: Term): boolean => holdsTerm(part, ({ id }) => id === item.id)
  const check = made.find((one) => !one.isImplicit && (isOnItem(one.subject) || isOnItem(one.constraint)))
  if (check === undefined) return
  const callee = literal(accessChainOf(check.subject).map(calleeName).find(Boolean))
  recorder.check(operation('end of range', callee), matcher('>=', literal(to)))
  recorder.check(operation('start of range', callee), matcher('<=', literal(from)))
}

/** An inner loop multiplies the work. It is read once for any row, and that each row is there is a check of its own. */
function recordRows({ recorder }: Evaluator, collection: Term, rows: readonly Term[]): void {
  const place = [recorder.site, recorder.via ?? recorder.site].map(siteKey).join()
  const known = recorder.summarised.get(place)
  recorder.summarised.set(place, collection.id)
  if (known === undefined)
    for (const row of rows) recorder.check(operation('row', literal(recorder.rows.length), row), TRUTHY)
  else if (known !== collection.id) recorder.test.isCutShort = true
}
