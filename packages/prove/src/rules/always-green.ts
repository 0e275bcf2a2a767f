import { count, defineRule, excerpt, groupBy, type Problem } from '@jidoka/core'
import { proofKind } from '../proof.js'
import { BASE, cartTest, shipping, SOURCE } from './example.js'

const FREE = { 'ships for free': 'assert.equal(cart.shipping(80), 0)' }
const withEdgeTest = (amount: number): ReturnType<typeof cartTest> => ({
  [SOURCE]: shipping('amount >= 50'),
  ...cartTest({ ...FREE, 'ships for free from 50': `assert.equal(cart.shipping(${amount}), 0)` }),
})

export const alwaysGreen = defineRule({
  id: 'proof/always-green',
  level: 'warn',
  needsRuns: true,
  summary: 'A change edits source and adds tests, but those tests pass on the old source too.',
  why: 'A regression test that passes without the fix will not notice when the bug comes back.',
  details: `It is reported only if no changed test tells the old source from the new. A refactoring that comes with new tests looks
the same, and for that the finding can be left as it is.`,
  example: {
    base: { ...BASE, [SOURCE]: shipping('amount > 50'), ...cartTest(FREE) },
    failing: withEdgeTest(51),
    passing: withEdgeTest(50),
  },

  checkChange(_, context) {
    const tests = context.evidence?.(proofKind)?.alwaysGreen ?? []
    return [...groupBy(tests, ({ file }) => file).values()].flatMap(([first, ...others]): Problem | [] => {
      if (first === undefined) return []
      const more = others.length > 0 ? ` The same goes for ${count(others.length, 'other new test')}.` : ''
      return {
        file: first.file,
        at: { line: first.line },
        key: first.title,
        message: `The new test "${excerpt(first.title, 80)}" also passes without the edit of ${excerpt(first.source, 200)}.${more}`,
        fix: 'If the edit fixes a bug or adds behaviour, give the test an input on which the old source is wrong. If it only refactors, nothing is needed.',
      }
    })
  },
})
