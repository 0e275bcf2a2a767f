import type { ConditionKind } from '../model/test.js'

/** What is the matter, and what undoes it. Those that take a condition end where it goes. */
export const PHRASES: Readonly<Record<ConditionKind, readonly [matter: string, cure: string]>> = {
  skip: ['is now skipped', 'Take the skip away'],
  uncollected: ['is now left out of the test run', 'Let the runner find it again'],
  focus: ['no longer runs, because this one is focused', 'Take the focus away'],
  'expected-failure': ['is now expected to fail', 'Take the mark away'],
  guard: ['is now passed over', 'Take the condition away'],
  return: ['is now cut off by this early exit', 'Take the early exit away'],
  dead: ['is now in a branch that never runs', 'Move it out of that branch'],
  uncalled: ['is now in a function that is never called', 'Move it back into the test'],
  callback: ['is now in a callback that nothing makes sure is called', 'Move it back into the test'],
  unawaited: ['is no longer awaited, so the test ends before it can fail', 'Put the `await` back'],
  caught: ['can no longer fail the test, because its failure is caught', 'Let the failure through'],
  mocked: ['now checks a mock instead of the program', 'Take the mock of its subject away'],
  copied: ['now checks a function of the test file instead of the program', 'Import the real function again'],
  overwritten: ['now checks a value that the test itself puts into the result', 'Take the assignment away'],
  'self-written': ['now compares the result with a file that the test writes from it', 'Take the write away'],
  shadowed: ['no longer runs, because this later one has the same name', 'Give the later test another name'],
  retried: ['is now retried', 'Take the retry away'],
}
export const ABOUT_TESTS: readonly ConditionKind[] = ['skip', 'uncollected', 'focus', 'expected-failure', 'shadowed']

const UNSTARTED = ['no longer runs, because no test function starts its suite', 'Start the suite again'] as const

/** The same for conditions that a front end makes up, by their names, which are no code of the user's. */
export const MADE_UP = new Map<string, readonly [matter: string, cure: string]>([
  [
    'finishes in time',
    ['now runs in the background, so the test may end before it can fail', 'Make the test wait for it'],
  ],
  ['collected by', ['is now skipped or dropped by this hook', 'Take it out of the hook']],
  ['marker is selected', ['is now left out of the usual test run by this marker', 'Take the marker away']],
  ['suite is started', UNSTARTED],
  ['no other file starts it', UNSTARTED],
  ['the example is not run', ['is no longer run', 'Take the mark away']],
  ['the example panics', PHRASES['expected-failure']],
])
