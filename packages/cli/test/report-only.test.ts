import { plugins } from '@jidoka/preset'
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { BROKEN_LINK, CUT, idOf, PROJECT, waive } from './ci-fixtures.js'
import { adopt } from './init/fixture.js'

const UNTIL = '2999-01-31'
const SAYS = `Report-only until ${UNTIL}`
const stage = (until, more = {}) => ({ 'jidoka.json': { reportOnly: { until }, ...more } })
const inStage = (files = {}) => new TestRepo({ ...PROJECT, ...stage(UNTIL), ...files })
const ci = (repo, ...args) => repo.jidoka(['ci', '--base=main', ...args])

function stop(repo) {
  const input = JSON.stringify({ hook_event_name: 'Stop', session_id: 's', cwd: repo.top })
  return JSON.parse(repo.jidoka(['hook', 'claude'], { input }).stdout)
}

describe('in the stage', () => {
  it('every gate reports, says until when, and passes', () => {
    const repo = inStage().stage({ ...CUT, ...BROKEN_LINK })
    const passes = {
      status: 0,
      stdout: expect.stringMatching(new RegExp(`(?=[^]*drift/link)[^]*Report-only until[^]*${UNTIL}`)),
    }
    for (const flag of ['--staged', '--all', '--max-warnings=0'])
      expect(repo.jidoka(['check', flag])).toMatchObject(passes)
    expect(stop(repo)).toEqual({ systemMessage: expect.stringMatching(new RegExp(`2 errors[^]*${SAYS}`)) })

    repo.commit()
    const input = `refs/heads/work ${idOf(repo)} refs/heads/work ${'0'.repeat(40)}\n`
    expect(repo.jidoka(['pre-push'], { input })).toMatchObject(passes)
    for (const format of ['agent', 'markdown', 'github', 'gitlab'])
      expect(ci(repo, '--format', format)).toMatchObject(passes)
    expect(JSON.parse(ci(repo, '--format=json').stdout)).toMatchObject({
      reportOnly: { until: UNTIL },
      findings: [{ severity: 'error' }, { severity: 'error' }],
    })
    expect(JSON.parse(ci(repo, '--format=sarif').stdout).runs[0].results).toMatchObject([
      { level: 'warning' },
      { level: 'warning' },
    ])
  })

  it('neither a required review nor a waiver waits for approval', () => {
    const repo = inStage().write({
      ...CUT,
      ...BROKEN_LINK,
      'half.js': 'export const half = (n) => (n ? n / 2 : NaN)\n',
    })
    expect(ci(waive(repo, 'guide.md').commit())).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('review required'),
    })
  })

  it('a waiver for more than the change brings waits for approval', () => {
    const repo = waive(inStage().write(BROKEN_LINK), 'guide.md').commit({ 'guide.md': null })
    expect(ci(repo)).toMatchObject({ status: 1, stdout: expect.stringContaining('jidoka-approve:') })
  })

  it.each([
    ['extending it', stage('2999-02-01')],
    ['turning a rule off', stage(UNTIL, { rules: { 'drift/link': 'off' } })],
  ])('%s needs a person', (_, files) => {
    const repo = inStage().write({ ...files, ...BROKEN_LINK })
    expect(repo.jidoka(['check']).status).toBe(1)
    expect(stop(repo).reason).toMatch(/^jidoka found 1 error[^]*ratchet\/policy/)
    const { status, stdout } = ci(waive(repo, 'jidoka.json').commit(), '--format=json')
    expect(status).toBe(1)
    expect(ci(repo, '--approve', JSON.parse(stdout).approval.digest).status).toBe(0)
  })

  it('taking jidoka out of CI blocks, and taking out another check does not', () => {
    const workflow = (...commands) => ({
      '.github/workflows/ci.yml': { on: 'pull_request', jobs: { a: { steps: commands.map((run) => ({ run })) } } },
    })
    const repo = inStage(workflow('jidoka ci', 'eslint .'))
    expect(repo.write(workflow('jidoka ci')).jidoka(['check'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('1 error'),
    })
    expect(repo.write(workflow('eslint .')).jidoka(['check']).status).toBe(1)
  })

  it.each(['soon', '2999-02-30'])('a last day of %s is exit 2', (until) => {
    expect(inStage().write(stage(until)).jidoka(['check'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('until'),
    })
  })
})

it('ends after its last day, or at once when a change ends it', () => {
  const repo = inStage().write(BROKEN_LINK)
  const stageAt = (moment) => repo.check(plugins, { now: new Date(moment) }).reportOnly
  expect([stageAt(`${UNTIL}T23:59:59Z`), stageAt('2999-02-01T00:00:00Z')]).toEqual([{ until: UNTIL }, undefined])
  expect(repo.write({ 'jidoka.json': {} }).jidoka(['check']).status).toBe(1)
})

it('only a first config enters it without a person, and no change is spared by its own', () => {
  const entering = (repo) => {
    const { findings, reportOnly } = repo.write(stage(UNTIL)).check(plugins, { base: 'HEAD' })
    return [findings.map(({ rule, severity }) => `${rule} ${severity}`), reportOnly]
  }
  expect(entering(new TestRepo(PROJECT))).toEqual([['ratchet/policy warning'], undefined])
  expect(entering(new TestRepo({ 'jidoka.json': {} }))).toEqual([['ratchet/policy error'], undefined])
  expect(entering(inStage().commit({ 'jidoka.json': null }))).toEqual([['ratchet/policy error'], undefined])
})

it('init sets it up, and the drill sees the hooks report', () => {
  const repo = adopt(new TestRepo(PROJECT), ['--report-only', UNTIL])
  expect(JSON.parse(repo.read('jidoka.json')).reportOnly).toEqual({ until: UNTIL })
  expect(repo.jidoka(['drill'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/drift\/\w+ +reported +reported +reported/),
  })
  expect(repo.jidoka(['init', '--report-only', '2001-01-01']).stderr).toContain(
    '--report-only 2001-01-01 is not in the future',
  )
})
