// The test runs in each gate.
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { claudeIn } from './hook-fixtures.js'
import { adopt, init, shop } from './init/fixture.js'

const version = (condition, amount) => ({
  'cart.mjs': `export const shipping = (amount) => (${condition} ? 0 : 5)\n`,
  'cart.test.mjs': `import assert from 'node:assert'\nimport test from 'node:test'\nimport { shipping } from './cart.mjs'\ntest('ships', () => assert.equal(shipping(${amount}), 0))\n`,
})
const [BASE, DODGED] = [version('amount >= 50', 50), version('amount > 50', 51)]

describe('at the stop', () => {
  async function stopAfter(base, head) {
    const repo = new TestRepo(base)
    const agent = await claudeIn(repo).start()
    repo.write(head)
    return agent.stop()
  }
  const ON = { 'jidoka.json': { proof: { atStop: true } } }

  it('the runs block a false green, where the config asks for them', async () => {
    expect(await stopAfter({ ...BASE, ...ON }, DODGED)).toEqual({
      decision: 'block',
      reason: expect.stringContaining('The old test fails on the new source'),
    })
  })

  it('the agent cannot turn them on, since a hook runs outside its sandbox', async () => {
    expect(await stopAfter(BASE, { ...DODGED, ...ON })).toEqual({
      systemMessage: expect.not.stringContaining('The old test'),
    })
  })

  it('the person is told when they cannot be made', async () => {
    const broken = { 'cart.mjs': `import 'missing'\n${BASE['cart.mjs']}` }
    const { systemMessage } = await stopAfter(
      { ...BASE, ...ON, ...broken },
      { 'cart.test.mjs': DODGED['cart.test.mjs'] },
    )
    expect(systemMessage).toMatch(/The tests could not be run: .*missing/)
  })

  it('they are offered to the person with what reading left open', async () => {
    const repo = new TestRepo({ ...BASE, 'jidoka.json': { hook: { rounds: 0 } } })
    const agent = await claudeIn(repo).start()
    repo.write({ 'cart.test.mjs': null })
    expect((await agent.stop()).systemMessage).toContain('`jidoka prove` runs the old and new tests')
  })
})

it('a person can explain and waive what only the runs found', () => {
  const script = (test) => ({ 'package.json': { scripts: { test } } })
  const repo = new TestRepo({ ...BASE, ...script('node --test') }).write(script('node --test | cat'))
  const prove = () => JSON.parse(repo.jidoka(['prove', '--rule', 'proof/', '--format', 'json']).stdout)
  const [{ fingerprint }] = prove().findings
  expect(repo.jidoka(['explain', fingerprint]).stdout).toContain('With a failing test planted')
  expect(repo.jidoka(['waive', fingerprint, '--reason', 'A later job reads the log.']).status).toBe(0)
  expect(prove()).toMatchObject({ findings: [], waived: [{ rule: 'proof/hidden-failure' }] })
})

describe('init', () => {
  const MANIFESTS = { 'package.json': {}, 'package-lock.json': {}, 'pyproject.toml': '', 'go.mod': 'module shop\n' }

  it('writes a workflow of its own on GitHub, with a read-only token and no secrets', () => {
    const repo = adopt(shop(MANIFESTS), ['--ci', 'github'])
    const text = repo.read('.github/workflows/jidoka-prove.yml')
    const { permissions, jobs } = parse(text)
    const [setUp, judge] = jobs['jidoka-prove'].steps.slice(-3)
    expect(Object.values(permissions)).toEqual(['read', 'read'])
    expect(text).not.toContain('secrets')
    expect(text).toContain('go-version-file: go.mod')
    expect(setUp.run).toMatch(/^npm ci .*--ignore-scripts\npython3 -m venv \.venv/)
    expect(judge.run).toBe('jidoka ci --install --prove --report "json=$RUNNER_TEMP/jidoka-proof.json"')
    expect(repo.read('.github/workflows/jidoka.yml')).not.toContain('--prove')
  })

  it('writes a job of its own on GitLab, and removes it again', () => {
    const repo = shop(MANIFESTS)
    init(repo, ['--ci', 'gitlab'])
    const pipeline = parse(repo.read('.gitlab-ci.yml'))
    expect(pipeline['jidoka-prove'].script.at(-1)).toContain('jidoka ci --install --prove')
    expect(pipeline['jidoka-prove'].stage).toBe(pipeline.jidoka.stage)
    init(repo, ['--remove'])
    expect(repo.git('status', '--short')).toBe('')
  })
})

it('ci refuses to run tests in a job that has the secrets of the target branch', () => {
  const env = { GITHUB_ACTIONS: 'true', GITHUB_EVENT_NAME: 'pull_request_target', GITHUB_BASE_REF: 'main' }
  const run = new TestRepo(BASE).commit(DODGED).jidoka(['ci', '--prove'], { env })
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('not on `pull_request_target`') })
})
