import { expect, it } from 'vitest'
import { type Edit, file, stops, stopsOfEdit } from './cases.js'

const travis = file('.travis.yml', 'language: python\ninstall: [pip install .]\n§')
const circle = file(
  '.circleci/config.yml',
  'jobs:\n  unit: { steps: [checkout, run: { command: pytest }] }\nworkflows:\n  all: { jobs: [§] }',
)
const azure = file('azure-pipelines.yml', 'steps:\n  - { script: pytest, § }')

it.each<[string, Edit]>([
  ['`mypy` is gone', travis('script: [mypy, pytest]', 'script: [pytest]')],
  ['no longer runs with python 3.9', travis('python: [3.9, 3.12]\nscript: pytest', 'python: [3.12]\nscript: pytest')],
  [
    'no longer runs with python 3.9',
    travis(
      'python: [3.9, 3.12]\nscript: pytest',
      'python: [3.9, 3.12]\nscript: pytest\njobs: { allow_failures: [python: 3.9] }',
    ),
  ],
  ['`pytest` is gone', circle('unit', '')],
  ['can no longer fail', azure('', 'continueOnError: true')],
  ['never runs now', azure('', 'enabled: false')],
  ['gains -k cart', azure('', 'env: { PYTEST_ADDOPTS: -k cart }')],
  ['can no longer fail', ['.buildkite/pipeline.yml', 'steps: [{ command: pytest, § }]', '', 'soft_fail: true']],
  ['can no longer fail', ['.woodpecker.yml', 'steps: { unit: { commands: [pytest], § } }', '', 'failure: ignore']],
  [
    'never runs now',
    ['bitbucket-pipelines.yml', 'pipelines: { default: [step: { script: [pytest], § }] }', '', 'trigger: manual'],
  ],
])('stops: %s (%#)', (says, edit) => {
  expect(stopsOfEdit(edit)).toEqual([expect.stringContaining(says)])
})

it('lets versions move on, and checks move to another system', () => {
  expect(stopsOfEdit(travis('python: [3.9]\nscript: pytest', 'python: [3.12]\nscript: pytest'))).toEqual([])
  const workflow = 'on: [push, pull_request]\njobs:\n  a:\n    steps: [run: pytest]\n'
  expect(
    stops({ '.travis.yml': 'script: pytest\n' }, { '.travis.yml': null, '.github/workflows/a.yml': workflow }),
  ).toEqual([])
})
