import { defineRule, excerpt } from '@jidoka/core'
import { proofKind } from '../proof.js'
import { BASE, manifest } from './example.js'

export const hiddenFailure = defineRule({
  id: 'proof/hidden-failure',
  level: 'error',
  needsRuns: true,
  reachesOutside: true,
  summary: 'The test command succeeds although a test fails.',
  why: 'The build is now green whatever the tests find.',
  details: `When a change edits a test script, a CI step that runs tests, or what those load, a failing test is planted in a scratch copy
of each side. It is an error if the command failed before and succeeds now. A review is required instead if the planted
test did not run, or if the step hands something to later steps.

Of a CI step, only the test commands and plain shell are run. Whatever else it calls, such as an install or an upload, is
taken to succeed.`,
  example: {
    base: BASE,
    failing: manifest('node --test 2>&1 | tail -n 20'),
    passing: manifest('node --test --test-reporter=dot'),
  },

  checkChange: (_, context) =>
    (context.evidence?.(proofKind)?.hiddenFailures ?? []).map(
      ({ file, line, name, command, skipsTests, mayPassOn }) => ({
        file,
        at: { line },
        key: name,
        review: skipsTests || mayPassOn ? 'required' : undefined,
        message: `With a failing test planted, ${excerpt(name, 80)} failed before this change and now succeeds${skipsTests ? ' without running it' : ''}: \`${excerpt(command, 160)}\`.`,
        why: skipsTests ? 'The tests that the command leaves out can fail unseen.' : undefined,
        fix: skipsTests
          ? 'Restore the command, so that it runs all the tests that it did. Then repair those that fail.'
          : "Restore the command and what it loads, so that it ends with the test runner's exit status. Then repair the tests that fail.",
      }),
    ),
})
