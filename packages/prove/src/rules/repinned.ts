import { defineRule } from '@jidoka/core'
import { manifest, shipping, SOURCE, TAKES_INPUT } from './example.js'
import { problemsShowing } from './observed.js'

export const repinned = defineRule({
  id: 'proof/repinned',
  level: 'error',
  needsRuns: true,
  summary: 'Behaviour changed, and a test changed with it.',
  why: 'The test pins the new behaviour whether that is right or wrong.',
  details: `An assertion of the old test fails on the new source, and the new test fails on the old source. A review is advised, and
the finding shows both failures. Where a \`tests/\` rule reports the test already, its finding shows them instead.`,
  example: {
    base: TAKES_INPUT,
    failing: { [SOURCE]: shipping('amount < 50'), ...manifest('AMOUNT=20 node --test') },
    passing: { [SOURCE]: shipping('50 <= amount') },
  },

  checkChange: (_, context) =>
    problemsShowing(['repinned'], context, (title) => ({
      message: `${title} now pins other behaviour.`,
      fix: 'Make sure that the task asks for this. If it does not, restore the test and repair the source.',
    })),
})
