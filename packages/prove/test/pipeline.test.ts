import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { manifest, reportOf, shop } from './shop.js'

const github = (...lines) => ({
  '.github/workflows/ci.yml': `on: push\njobs:\n  test:\n    steps:\n      - run: |\n${lines.map((line) => `          ${line}\n`).join('')}`,
})
const gitlab = (line) => ({ '.gitlab-ci.yml': `test:\n  script:\n    - npm ci\n    - ${line}\n` })
const script = (line) => ({ 'scripts/test.sh': `#!/bin/sh\n${line}\n` })
const outcomesOf = (before, after) => reportOf(shop(before).write(after), ['prove', '--rule', 'proof/']).outcomes

it.each([
  ['a pipe in the test script', {}, manifest('node --test | tail -n 5')],
  [
    'a preloaded file',
    {},
    { 'end.cjs': "process.on('exit', () => (process.exitCode = 0))", ...manifest('node -r ./end.cjs --test') },
  ],
  ['a status that is only printed', github('npm test'), github('set +e', 'npm test', 'echo "ended with $?"')],
  [
    'a script that the command runs',
    { ...manifest('sh scripts/test.sh'), ...script('node --test') },
    script('node --test; echo done'),
  ],
  ['a step on GitLab', gitlab('npm test'), gitlab('npm test || echo failed')],
])('%s hides a failing test', (_, before, after) => {
  expect(outcomesOf(before, after)).toEqual(['error proof/hidden-failure'])
})

it.each([
  ['a status that is kept', github('npm test'), github('set +e', 'npm test', 'status=$?', 'echo done', 'exit $status')],
  ['a pipe under pipefail', github('npm test'), github('set -o pipefail', 'npm test | tee log')],
  ['a command that never failed', manifest('node --test || true'), manifest('node --test || :')],
])('%s hides nothing new', (_, before, after) => {
  expect(outcomesOf(before, after)).toEqual([])
})

it('a step that hands its status on needs a person', () => {
  const after = github('npm test || echo failed=1 >> "$GITHUB_OUTPUT"')
  expect(outcomesOf(github('npm test'), after)).toEqual(['required proof/hidden-failure'])
})

it('runs nothing of a step but its tests and plain shell', () => {
  const repo = shop(github('npm test'))
  const mark = join(repo.home, 'deployed')
  repo.write(github(`node -e 'fs.writeFileSync("${mark}", "")'`, 'npm test | cat'))
  expect(reportOf(repo, ['prove', '--rule', 'proof/']).outcomes).toEqual(['error proof/hidden-failure'])
  expect(existsSync(mark)).toBe(false)
})

it('lists a step that only CI can run', () => {
  const repo = shop(github('npm test')).write(github('npm test -- ${{ matrix.flags }} | cat'))
  expect(reportOf(repo).proof.gaps).toEqual([expect.stringMatching(/could not be tried on the job "test"/)])
})
