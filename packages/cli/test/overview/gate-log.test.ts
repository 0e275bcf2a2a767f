import { execFile } from 'node:child_process'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { MAX_LOG_BYTES } from '../../src/gate-log.js'
import { activityOf } from '../../src/overview/activity.js'
import { BROKEN_LINK, CUT, PROJECT, waive } from '../ci-fixtures.js'
import { claudeIn } from '../hook-fixtures.js'
import { addRemote } from '../init/fixture.js'
import { reportOf, reportsOf } from './fixture.js'

const LOG = '.git/jidoka/gate.jsonl'
const IN_HOOK = { env: { GIT_INDEX_FILE: '.git/index' } }
const NOTHING = { blocks: 0, repairedInOneRound: 0, repairedLater: 0, handedOver: 0, waived: 0, onlyReported: 0 }
const row = (rule, counts) => ({ rule, ...NOTHING, ...counts })

describe('what is logged', () => {
  it('is each run of the git hooks, and no check by hand', () => {
    const repo = addRemote(new TestRepo(PROJECT))
    repo.jidoka(['init', '--hooks'])
    const commit = (files) => repo.stage(files).run('git', ['commit', '-m', 'Try']).status
    expect(repo.stage(BROKEN_LINK).jidoka(['check', '--staged']).status).toBe(1)
    expect([commit(), commit({ 'plan.md': '# Plan\n' }), commit(CUT)]).toEqual([1, 0, 1])
    waive(repo)
    expect(commit()).toBe(0)
    repo.git('push', '-q', 'origin', 'work')
    expect(reportOf(repo).gate).toMatchObject({
      runs: { commit: 4, push: 1 },
      blockedRuns: 2,
      rules: [row('tests/removed', { blocks: 1, waived: 1 }), row('drift/link', { blocks: 1, repairedInOneRound: 1 })],
    })
  })

  it("is each of an agent's stops", async () => {
    const repo = new TestRepo(PROJECT)
    const agent = await claudeIn(repo).start()
    repo.write({ ...BROKEN_LINK, ...CUT })
    await agent.stop()
    repo.write({ 'plan.md': '# Plan\n' })
    while ((await agent.stop()).reason);
    expect(reportOf(repo).gate.rules).toEqual([
      row('tests/removed', { blocks: 1, handedOver: 1 }),
      row('drift/link', { blocks: 1, repairedInOneRound: 1 }),
    ])
  })

  it('is no block in the report-only stage', () => {
    const until = new Date(Date.now() + 5 * 86_400_000).toISOString().slice(0, 10)
    const repo = new TestRepo({ ...PROJECT, 'jidoka.json': { reportOnly: { until } } }).stage(BROKEN_LINK)
    expect(repo.jidoka(['check', '--staged'], IN_HOOK)).toMatchObject({ status: 0, stderr: '' })
    expect(reportOf(repo).gate).toMatchObject({ blockedRuns: 0, rules: [row('drift/link', { onlyReported: 1 })] })
  })

  it('is, in CI, saved to a file, whose runs go to their own repository', () => {
    const repo = new TestRepo(PROJECT).commit(BROKEN_LINK)
    const ci = (file) => repo.jidoka(['ci', '--base=main', `--log=${file}`])
    expect(ci('../logs/1/gate.jsonl').status).toBe(1)
    repo.commit({ 'guide.md': null })
    expect(ci('../logs/2/gate.jsonl').status).toBe(0)
    expect(ci('half.js/gate.jsonl')).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('could not write the log'),
    })
    repo.git('clone', '-q', '.', '../other')
    expect(
      reportsOf(repo, ['--log=../logs', '--log=../logs/1/gate.jsonl', '.', '../other']).map(({ gate }) => gate),
    ).toMatchObject([
      { runs: { ci: 2 }, rules: [row('drift/link', { blocks: 1, repairedInOneRound: 1 })] },
      { rules: [] },
    ])
  })
})

describe('the log', () => {
  it('keeps every one of parallel runs, after lines that are damaged', async () => {
    const repo = new TestRepo(PROJECT).write({ [LOG]: '\0\0\n{"version":1}\n{"version":1,"at":"20' })
    const args = [join(CHECKOUT, 'packages/cli/bin/jidoka.js'), 'check', '--staged']
    const run = () =>
      promisify(execFile)(process.execPath, args, { cwd: repo.top, env: { ...repo.env, ...IN_HOOK.env } })
    await Promise.all(Array.from({ length: 6 }, run))
    expect(reportOf(repo)).toMatchObject({
      gate: { runs: { commit: 6 } },
      notes: ["3 lines of the hooks' log could not be read."],
    })
  })

  it('is bounded', () => {
    const repo = new TestRepo(PROJECT).write({ [LOG]: ' '.repeat(MAX_LOG_BYTES), '.git/jidoka/gate.1.jsonl': 'oldest' })
    for (const round of [1, 2]) expect(repo.jidoka(['check', '--staged'], IN_HOOK).status, `run ${round}`).toBe(0)
    expect(statSync(join(repo.top, LOG)).size).toBeLessThan(200)
    expect(reportOf(repo)).toMatchObject({ gate: { runs: { commit: 2 } }, notes: [] })
  })

  it.each([{ [`${LOG}/folder`]: '' }, { '.git/jidoka': 'a file' }])(
    'changes no verdict where it cannot be written: %j',
    (files) => {
      const repo = new TestRepo(PROJECT).write(files)
      expect(repo.jidoka(['check', '--staged'], IN_HOOK)).toMatchObject({ status: 0, stderr: '' })
      expect(repo.stage(BROKEN_LINK).jidoka(['check', '--staged'], IN_HOOK)).toMatchObject({ status: 1, stderr: '' })
      expect(reportOf(repo).notes[0]).toContain("The hooks' log could not be read")
    },
  )
})

it('follows a block within its own branch, and counts a waiver once', () => {
  const waived = [['a/b', 'id']]
  const runs = [
    { blocked: ['old/rule'] },
    { blocked: ['a/b'] },
    { work: 'other' },
    { blocked: ['a/b'] },
    {},
    { blocked: ['a/b'] },
    { waived },
    { waived, blocked: ['a/b'] },
    { waived },
  ].map((run, index) => ({
    at: new Date(index).toISOString(),
    gate: 'commit',
    work: 'one',
    blocked: [],
    handedOver: [],
    waived: [],
    ...run,
  }))
  expect(activityOf(runs, 1).rules).toEqual([
    row('a/b', { blocks: 3, repairedInOneRound: 1, repairedLater: 1, waived: 1 }),
  ])
})
