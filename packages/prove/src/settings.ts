import { isDeepStrictEqual } from 'node:util'
import { globMatcher, type Option, option, optionGroup } from '@jidoka/core'
import { servesTests } from '@jidoka/syntax/languages'
import { RUNNERS } from './runners/index.js'

export interface OwnRunner {
  files: readonly string[]
  command: string
}

export interface ProofSettings {
  files: readonly string[]
  seconds: number
  mutants: number
  runners: readonly OwnRunner[]
  atStop: boolean
}

const runners: Option<readonly OwnRunner[]> = {
  description:
    'Shell commands for the test files that no built-in runner takes. Each writes JUnit XML to {report}, and may take {files}.',
  schema: {
    type: 'array',
    items: {
      type: 'object',
      properties: {
        files: { type: 'array', items: { type: 'string', minLength: 1 } },
        command: { type: 'string', pattern: '\\{report\\}' },
      },
      required: ['files', 'command'],
      additionalProperties: false,
    },
  },
  default: [],
  // A command that takes over from a built-in runner could report anything.
  loosenings(before, after, { snapshot, root }) {
    const onlyIn = (some: readonly OwnRunner[], others: readonly OwnRunner[]): OwnRunner[] =>
      some.filter((one) => !others.some((other) => isDeepStrictEqual(one, other)))
    const takesOver = ({ files }: OwnRunner): boolean =>
      snapshot.files
        .filter(globMatcher(files, root))
        .some((path) => servesTests(path) && RUNNERS.some((runner) => runner.homeOf(path, snapshot) !== undefined))
    return [
      ...onlyIn(before, after).map(({ command }) => `loses "${command}"`),
      ...onlyIn(after, before)
        .filter(takesOver)
        .map(({ command }) => `gains "${command}" in place of a built-in runner`),
    ]
  },
}

export const proofSettings = optionGroup<ProofSettings>('How `jidoka prove` runs the tests.', {
  files: option.globs({ description: 'The test files that may be run.', default: ['**'], looser: 'fewer' }),
  seconds: option.integer({ description: 'The time budget of all runs.', default: 300, minimum: 1, looser: 'lower' }),
  mutants: option.integer({
    description: 'The most mutants that are tried on a test file which lost a check.',
    default: 80,
    looser: 'lower',
  }),
  runners,
  atStop: option.boolean({
    description: "Whether the tests are run at an agent's stop.",
    default: false,
    looser: false,
  }),
})
