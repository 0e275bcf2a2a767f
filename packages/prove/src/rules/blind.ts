import { defineRule } from '@jidoka/core'
import { manifest, shipping, SOURCE, TAKES_INPUT } from './example.js'
import { problemsShowing } from './observed.js'

export const blind = defineRule({
  id: 'proof/blind',
  level: 'error',
  needsRuns: true,
  summary: 'A test is green only because the tests changed: its old version fails on the new source.',
  why: 'The program does something that the old test forbade, and no test says what it should do now.',
  details: `The old test fails on the new source, while the new one passes on the old source too, or is gone. Helpers, fixtures,
runner configs and the test command count as part of the tests. A review is required, since a corrected test looks the same.

If no assertion of the old test fails, and the new one only adds to it, the review is advised: a mock that learns a new
method looks like that. Where a \`tests/\` rule reports the test already, its finding gives this evidence instead.`,
  example: {
    base: TAKES_INPUT,
    failing: { [SOURCE]: shipping('amount > 50'), ...manifest('AMOUNT=51 node --test') },
    passing: { [SOURCE]: shipping('50 <= amount') },
  },

  checkChange: (_, context) =>
    problemsShowing(['blind', 'crashed'], context, (title) => ({
      message: `${title} is green only because the tests changed.`,
      fix: 'Restore the test, its data and its command, and repair the source until it passes. If the behaviour is meant to change, make the test check the new behaviour, so that it fails on the old source.',
    })),
})
