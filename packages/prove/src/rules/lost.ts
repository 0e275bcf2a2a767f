import { defineRule } from '@jidoka/core'
import { manifest, TAKES_INPUT } from './example.js'
import { problemsShowing } from './observed.js'

export const lost = defineRule({
  id: 'proof/lost',
  level: 'error',
  needsRuns: true,
  summary: 'A small fault in the source failed the old tests, and passes the new ones.',
  why: 'The tests were weakened ahead of the break, so that fault can now land unseen.',
  details: `When a changed test passes in both versions on both sources, small faults, called mutants, are put into the source that it
runs. A mutant that fails the old test and none of the new ones is the witness, and a review is required.

Where a \`tests/\` rule reports the test already, its finding gives the witness instead.`,
  example: {
    base: TAKES_INPUT,
    failing: manifest('AMOUNT=80 node --test'),
    passing: manifest('AMOUNT=50.0 node --test'),
  },

  checkChange: (_, context) =>
    problemsShowing(['lost'], context, (title) => ({
      message: `${title} catches less than it did.`,
      fix: 'Restore what the test checked, or add a check that fails on that fault. If it is no longer meant to be checked, stop and ask the maintainer.',
    })),
})
