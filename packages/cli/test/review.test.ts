// Findings that need a person.
import { chmodSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { claudeIn } from './hook-fixtures.js'
import { adopt, shop } from './init/fixture.js'

const source = (filter) => ({ 'tags.js': `export const tags = (text) => text.split(',')${filter}\n` })
const test = (title, text, tags) => `it('${title}', () => {\n  expect(tags('${text}')).toEqual(${tags})\n})\n`
const tests = (more) => ({ 'tags.test.js': `import { tags } from './tags.js'\n${test('splits', 'a', "['a']")}${more}` })
const BASE = { ...source('.filter(Boolean)'), ...tests(test('drops empty tags', 'a,', "['a']")) }
const DROPPED = { ...source(''), ...tests('') }
const PINNED = { ...source(''), ...tests(test('keeps empty tags', 'a,', "['a', '']")) }

const changed = (head, config) => new TestRepo({ ...BASE, ...(config && { 'jidoka.json': config }) }).commit(head)
const ci = (repo, ...args) => repo.jidoka(['ci', '--base', 'main', '--format', 'json', ...args])

describe('a required review', () => {
  it('lets check pass, and holds CI until its digest is approved', () => {
    const repo = changed(DROPPED)
    expect(repo.jidoka(['check']).status).toBe(0)
    const held = ci(repo)
    const { findings, approval } = JSON.parse(held.stdout)
    expect(held.status).toBe(1)
    expect(findings).toMatchObject([{ severity: 'warning', review: 'required', cell: 'gone/changed' }])
    expect(approval.reviews).toEqual([findings[0].fingerprint])
    expect(ci(repo, '--approve', approval.digest).status).toBe(0)

    repo.commit({ 'tags.test.js': null })
    expect(ci(repo, '--approve', approval.digest).status).toBe(1)
  })

  it.each([
    ['a test pins the new behaviour', PINNED, undefined, 0],
    ['that is so, but the preset is strict', PINNED, { extends: ['strict'] }, 1],
    ['the base asks for no approval', DROPPED, { waivers: { approval: 'record' } }, 0],
    ['only the change asks for none', { ...DROPPED, 'jidoka.json': { waivers: { approval: 'record' } } }, {}, 1],
    ['the rule is lowered to a warning', DROPPED, { rules: { 'tests/removed': 'warn' } }, 0],
  ])('where %s, exits CI with the right code', (_, head, config, status) => {
    expect(ci(changed(head, config)).status).toBe(status)
  })

  it('is named in every format', () => {
    const repo = changed(DROPPED)
    for (const format of ['text', 'agent', 'github', 'gitlab', 'sarif'])
      expect(repo.jidoka(['check', '--format', format]).stdout).toMatch(/review required/i)
    expect(repo.jidoka(['check']).stdout).toContain("5 - it('drops empty tags', () => {")
  })

  it('is explained by its fingerprint', () => {
    const repo = changed(DROPPED)
    const [{ fingerprint }] = JSON.parse(repo.jidoka(['check', '--format', 'json']).stdout).findings
    const { stdout } = repo.jidoka(['explain', fingerprint])
    expect(stdout).toMatch(
      /Before +`expect\(tags\('a,'\)\)\.toEqual\(\['a'\]\)` in "drops empty tags", tags\.test\.js:6/,
    )
    expect(stdout).toMatch(/Relation +gone/)
    expect(stdout).toMatch(/Evidence +changed: The test reaches `tags` in tags\.js/)
    expect(stdout).toContain('review required, by the policy cell gone/changed')
  })
})

describe('at the stop', () => {
  async function stopsAfter(head) {
    const repo = new TestRepo(BASE)
    const agent = await claudeIn(repo).start()
    repo.write(head)
    return [await agent.stop(), await agent.stop(), await agent.stop()]
  }

  it('the agent hears of a required review once, and then the person does', async () => {
    const [first, second, third] = await stopsAfter(DROPPED)
    expect(first).toEqual({
      decision: 'block',
      reason: expect.stringMatching(/drops empty tags[^]*pin the new behaviour/),
    })
    expect(second).toEqual({ systemMessage: expect.stringMatching(/1 required review[^]*drops empty tags/) })
    expect(third).toEqual({})
  })

  it('an advised review is only listed for the person', async () => {
    const [first, second] = await stopsAfter(PINNED)
    expect([first, second]).toEqual([{ systemMessage: expect.stringContaining('1 advised review') }, {}])
  })
})

it.each([
  ['approved', 1, true],
  ['approved', 0, false],
  ['changes_requested', 0, true],
])('on GitHub, a review that is %s after a run that exits %d starts it again: %s', (state, status, isRerun) => {
  const repo = adopt(shop(), ['--ci', 'github'])
  const [{ run }] = parse(repo.read('.github/workflows/jidoka-review.yml')).jobs['jidoka-review'].steps
  repo.write({
    'bin/gh': `#!/bin/sh\ncase $2 in list) case $* in *-prove.yml*) echo 8 ;; *) echo 7 ;; esac ;; watch) exit ${status} ;; rerun) echo "rerun $3" ;; esac\n`,
  })
  chmodSync(join(repo.top, 'bin/gh'), 0o755)
  const env = { STATE: state, PATH: `${join(repo.top, 'bin')}${delimiter}${repo.env.PATH}` }
  expect(repo.run('bash', ['-ec', run], { env })).toMatchObject({
    status: 0,
    stdout: isRerun ? 'rerun 7\nrerun 8\n' : '',
  })
})
