// Waivers hold fingerprints. These are the ones that version 0.1.0 gave.
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import ratchet from '../src/index.js'
import { PROJECT } from './cases.js'

const script = (test) => ({ 'package.json': `{ "scripts": { "test": "${test}" } }\n` })
const ci = (job, on = 'pull_request') => ({ '.github/workflows/ci.yml': `on: ${on}\njobs:\n  a: { ${job} }\n` })
const os = (list) => ci(`runs-on: '\${{ matrix.os }}', strategy: { matrix: { os: [${list}] } }, steps: [run: pytest]`)
const rules = (text) => ({ '.eslintrc.json': `{ "extends": "eslint:recommended", "rules": { ${text} } }\n` })
const poe = { 'pyproject.toml': '[tool.poe.tasks]\nlint = "ruff check"\n' }

it.each([
  ['a check that is gone', 'c997e73d4689147e', script('jest && tsc'), script('jest')],
  ['a swallowed failure', 'a8bda6460175c24f', script('jest'), script('jest || true')],
  ['a pipe', 'dd3660fd0928c7f8', script('jest'), script('jest | tee log')],
  ['a new flag', '9b00a369ec0bc59a', script('jest'), script('jest --passWithNoTests')],
  ['a higher limit', 'ba7385fe41ee70c5', script('eslint . --max-warnings 0'), script('eslint . --max-warnings 9')],
  ['fewer files', 'eccd4190ae5373f4', script('eslint src'), script('eslint src/legacy')],
  ['a missing shard', 'dfbdd55f75c17a3f', script('jest'), script('jest --shard=1/3')],
  [
    'a tolerated step',
    '7ade4bee1b5a626d',
    ci('steps: [run: mypy]'),
    ci('steps: [{ run: mypy, continue-on-error: true }]'),
  ],
  [
    'a disabled task',
    'bb5a69575f684c9d',
    { ...poe, ...ci('steps: [run: poe lint]') },
    ci('if: false, steps: [run: poe lint]'),
  ],
  [
    'a lost trigger',
    '38f3cec6f7f7b23a',
    ci('steps: [run: mypy]'),
    ci('steps: [run: mypy]', "{ pull_request: { paths: ['docs/**'] } }"),
  ],
  [
    'a lost occasion',
    '4a158858249047b1',
    ci('steps: [run: mypy]'),
    ci('steps: [run: mypy]', '{ push: { branches: [main] } }'),
  ],
  ['a lost platform', 'cfa57f3a0ed371e8', os('ubuntu-latest, windows-latest'), os('ubuntu-latest')],
  ['a lower rule', 'f089ce48cba58718', rules('"curly": 2'), rules('"curly": 1')],
  ['a rule switched off', '7298cd6de7cdf2a0', rules(''), rules('"no-undef": 0')],
  ['laxer options', 'f84a133f023d859c', rules('"no-console": 2'), rules('"no-console": [2, { "allow": ["log"] }]')],
  [
    'excluded files',
    '194e7fab4715de9f',
    { 'tsconfig.json': '{}\n' },
    { 'tsconfig.json': '{ "exclude": ["src/legacy"] }\n' },
  ],
  [
    'a filter in a config',
    '378c0f1e61b1459c',
    { 'pytest.ini': '[pytest]\n' },
    { 'pytest.ini': '[pytest]\naddopts = -m "not slow"\n' },
  ],
  ['a silenced file', '6129580f1a3f9326', {}, { 'src/cart.ts': '// @ts-nocheck\nexport const total = 1\n' }],
])('keeps the fingerprint of %s', (_, fingerprint, base, head) => {
  const { findings } = new TestRepo({ ...PROJECT, ...base }).write(head).check(ratchet)
  expect(findings.map((finding) => finding.fingerprint)).toEqual([fingerprint])
})
