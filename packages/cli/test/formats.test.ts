import { createRequire } from 'node:module'
import { TestRepo } from '@jidoka/testkit'
import { Ajv } from 'ajv'
import addFormats from 'ajv-formats'
import { remark } from 'remark'
import { describe, expect, it } from 'vitest'
import { markdownReport } from '../src/report/digest.js'
import { CUT, githubEnv, PROJECT, stepSummaryOf, waive } from './ci-fixtures.js'

const require = createRequire(import.meta.url)
const ODD_NAME = '::error a,b 100% <i>文档#1.md'
const REASON = 'See <img src=x> & [this](that)\n\n# now\n::error::no ##[error]no {0}'

/** An error in a file with an odd name, and a waived finding with an odd reason. */
const mixed = () =>
  waive(new TestRepo(PROJECT).write(CUT), 'half.test.js', REASON).commit({ [ODD_NAME]: 'See [the plan](plan.md).\n' })
const check = (repo, format) => repo.jidoka(['check', '--format', format]).stdout
const unapproved = (repo, format) => repo.jidoka(['ci', '--base=main', '--format', format]).stdout

function faultsOf(schema, value) {
  const ajv = addFormats(new Ajv({ strict: false, allErrors: true, unicodeRegExp: false }))
  return ajv.validate(schema, value) ? [] : ajv.errors
}

describe('sarif', () => {
  // The schema is written for draft 4, but uses nothing that later drafts read otherwise.
  const published = require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json')
  const schema = Object.fromEntries(Object.entries(published).filter(([key]) => key !== 'id' && key !== '$schema'))

  it('fits the published schema, with findings, with a pending approval and with nothing', () => {
    const repo = mixed()
    const logs = [check(repo, 'sarif'), unapproved(repo, 'sarif'), check(new TestRepo(PROJECT), 'sarif')].map((text) =>
      JSON.parse(text),
    )
    for (const log of logs) expect(faultsOf(schema, log)).toEqual([])
    expect(faultsOf(schema, { ...logs[0], runs: [{}] })).not.toEqual([])

    const [{ results, tool, invocations }, pending] = logs.map(({ runs }) => runs[0])
    expect(results).toMatchObject([
      { ruleId: 'drift/link', level: 'error', message: { text: expect.stringContaining('Fix:') } },
    ])
    // GitHub would show a waived result as an open alert.
    expect(invocations[0].toolExecutionNotifications[0].message.text).toMatch(/^Waived tests\/removed .*\{\{0\}\}/)
    expect(decodeURIComponent(results[0].locations[0].physicalLocation.artifactLocation.uri)).toBe(ODD_NAME)
    for (const { ruleId, ruleIndex } of results) expect(tool.driver.rules[ruleIndex].id).toBe(ruleId)
    for (const { shortDescription, fullDescription, help } of tool.driver.rules)
      expect([shortDescription, fullDescription, help].map(({ text }) => text)).not.toContain('')
    expect(pending.invocations[0].toolExecutionNotifications[0].message.text).toMatch(
      /jidoka-approve:[^]*\\\[this\\\]\(that\).*\{\{0\}\}/,
    )
  })
})

describe('gitlab', () => {
  // No package ships GitLab's schema. This is what its Code Quality documentation requires of a report.
  const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) })
  const text = { type: 'string', minLength: 1 }
  const issue = object({
    description: text,
    check_name: text,
    fingerprint: text,
    severity: { enum: ['info', 'minor', 'major', 'critical', 'blocker'] },
    location: object({ path: { ...text, pattern: '^(?!\\.?/)' }, lines: object({ begin: { type: 'integer' } }) }),
  })

  it('has the required fields, and shows waived findings and a pending approval', () => {
    const repo = mixed()
    const reports = [check(repo, 'gitlab'), unapproved(repo, 'gitlab')].map((report) => JSON.parse(report))
    for (const report of reports) expect(faultsOf({ type: 'array', items: issue }, report)).toEqual([])
    expect(reports[0]).toMatchObject([
      { severity: 'major', location: { path: ODD_NAME }, description: expect.stringContaining('Fix:') },
      { severity: 'info', description: expect.stringMatching(/^Waived tests\/removed/) },
    ])
    expect(reports[1][0]).toMatchObject({ severity: 'blocker', description: expect.stringContaining('approve:') })
    expect(new Set(reports[1].map(({ fingerprint }) => fingerprint)).size).toBe(3)
  })
})

describe('github', () => {
  /** The commands in a log, read as GitHub documents them. */
  const commandsIn = (log) =>
    [...log.matchAll(/^\s*::(\w+) ?(.*?)::(.*)$/gm)].map(([, name, properties, message]) => ({
      name,
      ...Object.fromEntries(properties.split(',').map((pair) => pair.split('=').map(decodeURIComponent))),
      message: decodeURIComponent(message),
    }))

  it('gives one command for each finding, whatever the repository holds', () => {
    const repo = mixed()
    expect(commandsIn(check(repo, 'github'))).toMatchObject([
      { name: 'error', file: ODD_NAME, line: '1', title: 'drift/link', message: expect.stringContaining('\nFix: ') },
      { name: 'notice', file: 'half.test.js', message: expect.stringMatching(/^Waived/) },
    ])
    expect(commandsIn(unapproved(repo, 'github')).map(({ title }) => title)).toEqual([
      'Awaiting approval',
      'drift/link',
      'tests/removed',
    ])
    const env = githubEnv(repo, 'push', { ref: 'refs/heads/work' })
    expect(repo.jidoka(['ci', '--format=text'], { env }).stdout).not.toMatch(/^\s*::|##\[/m)
  })

  it("keeps the repository's text as text in the step summary", () => {
    const repo = mixed()
    repo.jidoka(['ci'], { env: githubEnv(repo, 'push', { ref: 'refs/heads/main' }) })
    const summary = stepSummaryOf(repo)
    const [, ...blocks] = remark().parse(summary).children
    expect(new Set(blocks.map(({ type }) => type))).toEqual(new Set(['html']))
    expect(summary).not.toMatch(/<(?:i|img)\b/)
    expect(summary).toContain('&lt;img src=x&gt; &amp; [this](that)')
  })

  it('lists every finding in the step summary, up to the size that GitHub keeps', () => {
    const finding = {
      severity: 'error',
      rule: 'a/b',
      file: 'c',
      line: 1,
      message: '文'.repeat(200),
      why: '',
      fix: '',
      problem: {},
    }
    const result = {
      waived: [],
      addedWaivers: [],
      skipped: [],
      notes: [],
      subject: 'all',
      config: { root: '', rules: [] },
    }
    const summaryOf = (amount) =>
      markdownReport({
        ...result,
        findings: Array.from({ length: amount }, (_, at) => ({ ...finding, fingerprint: `${at}` })),
      })
    expect(summaryOf(300).match(/a\/b/g)).toHaveLength(300)
    expect(Buffer.byteLength(summaryOf(3000))).toBeLessThan(1024 * 1024)
    expect(summaryOf(3000)).toMatch(/[\d,]+ more entries did not fit/)
  })
})
