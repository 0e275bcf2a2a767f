import { count, defineRule, excerpt, groupBy, inWords, type Problem } from '@jidoka/core'
import { proofKind, type Survivor } from '../proof.js'
import { BASE, cartTest, shipping, SHIPS, SOURCE } from './example.js'

const WITH_DISCOUNT = `${shipping('amount >= 50')}
export function discount(amount, code) {
  if (code !== 'SAVE10') return amount
  return amount * 0.9
}
`
const NO_COUPON = { 'ignores a wrong code': "assert.equal(cart.discount(200, 'NOPE'), 200)" }
const COUPON = { 'takes 10% off': "assert.equal(cart.discount(200, 'SAVE10'), 180)" }

export const hollow = defineRule({
  id: 'proof/hollow',
  level: 'warn',
  needsRuns: true,
  summary: 'A changed line of source can be broken, and no test notices.',
  why: 'The tests are green whether this code is right or wrong.',
  details: `It covers source files that some test imports. Every changed line that no test runs is named. Of the lines that do run, a
few are mutated, spread over the changed functions, so silence does not mean that all are checked. Logging is left alone.`,
  example: {
    base: BASE,
    failing: { [SOURCE]: WITH_DISCOUNT, ...cartTest({ ...SHIPS, ...NO_COUPON }) },
    passing: { [SOURCE]: WITH_DISCOUNT, ...cartTest({ ...SHIPS, ...NO_COUPON, ...COUPON }) },
  },

  checkChange(_, context) {
    const survivors = context.evidence?.(proofKind)?.survivors ?? []
    return [...groupBy(survivors, ({ file }) => file).values()].flatMap(problemOf)
  },
})

function problemOf(group: readonly Survivor[]): Problem | [] {
  const first = group.find(({ isExecuted }) => isExecuted) ?? group[0]
  if (first === undefined) return []
  const { file, line, owner, mutation, isExecuted } = first
  const others = [...new Set(group.map((one) => one.line))].filter((one) => one !== line).sort((a, b) => a - b)
  const place = owner === '' ? 'this line' : `this line of \`${excerpt(owner, 40)}\``
  const cause = isExecuted
    ? `The tests run ${place}, but do not check what it does`
    : `The nearest tests do not run ${place}`
  const more = `${count(others.length, 'more changed line')}: ${inWords(others.map(String), 'and', 8)}`
  return {
    file,
    at: { line },
    key: JSON.stringify([...new Set(group.map((one) => one.owner))].sort()),
    message: `${cause}: ${mutation} fails no test.${others.length > 0 ? ` No test notices a fault in ${more}.` : ''}`,
    fix: 'Add a test that runs this code and checks its exact result. If nothing needs the code, delete it.',
  }
}
