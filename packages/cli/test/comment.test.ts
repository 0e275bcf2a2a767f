import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { quotesDigest } from '../src/ci/approvals/quotes.js'
import { updateComment } from '../src/ci/comment/comment.js'
import { threadOnGitHub } from '../src/ci/comment/github.js'
import { threadOnGitLab } from '../src/ci/comment/gitlab.js'
import { BROKEN_LINK, CUT, githubEnv, idOf, PROJECT, pullRequest, stepSummaryOf, TEST } from './ci-fixtures.js'
import { init } from './init/fixture.js'
import { forgeEnv, mockForge } from './mock-forge.js'

const [HEAD, NEXT] = ['a'.repeat(40), 'b'.repeat(40)]
const STRANGER = { user: { login: 'stranger' }, author: { id: 1 } }

describe.each(['github', 'gitlab'])('the comment on %s', (name) => {
  function post(forge, text, { part = 'gate', root = '', token = 'write', head = forge.head } = {}) {
    const env = forgeEnv(name, { ...forge, head }, token)
    const event = { pull_request: { number: 7, head: { sha: head } } }
    return updateComment(name === 'github' ? threadOnGitHub(event, env) : threadOnGitLab(env), root, part, text)
  }

  it('is made once, edited only when it changes, and deleted when there is nothing to say', async () => {
    const forge = await mockForge(name, HEAD)
    for (const text of ['', 'one', 'one', 'two']) expect(await post(forge, text)).toBeUndefined()
    expect(forge.comments).toMatchObject([{ body: expect.stringMatching(/two$/) }])
    await post(forge, '')
    expect(forge).toMatchObject({ comments: [], writes: ['POST', 'EDIT', 'DELETE'] })
  })

  it("is found past short and full pages, and neither a stranger's copy nor another project's is touched", async () => {
    const forge = await mockForge(name, HEAD)
    await post(forge, 'ours')
    await post(forge, 'of the app', { root: 'app' })
    const copies = (from) =>
      Array.from({ length: 230 }, (_, at) => ({
        ...forge.comments[0],
        ...STRANGER,
        id: from + at,
        isHidden: at === 99,
      }))
    forge.comments = [...copies(1), ...forge.comments, ...copies(2000)]
    const others = structuredClone(forge.comments.toSpliced(230, 1))
    await post(forge, 'new')
    expect(forge.comments[230].body).toMatch(/new$/)
    await post(forge, '')
    expect(forge.comments).toEqual(others)
  })

  it('keeps what the tests showed for the same commit only, and lets no late run overwrite it', async () => {
    const forge = await mockForge(name, HEAD)
    await Promise.all([post(forge, 'ran', { part: 'proof' }), post(forge, 'read')])
    await post(forge, 'read again')
    expect(forge.comments).toMatchObject([{ body: expect.stringMatching(/read again[^]*ran$/) }])
    forge.head = NEXT
    await post(forge, 'next')
    expect(await post(forge, 'late', { head: HEAD })).toContain('a newer commit')
    expect(forge.comments).toMatchObject([{ body: expect.stringMatching(/next$/) }])
  })

  it('waits out a short rate limit, and names any other refusal', async () => {
    const forge = await mockForge(name, HEAD)
    const spent = (reset) => [403, {}, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': Math.floor(reset) }]
    const busy = [429, {}, { 'retry-after': '0' }]
    forge.refusals = [busy, spent(Date.now() / 1000 - 1)]
    expect(await post(forge, 'one')).toBeUndefined()
    for (const refusals of [[spent(Date.now() / 1000 + 3000)], [busy, busy, busy]]) {
      forge.refusals = refusals
      expect(await post(forge, 'two')).toMatch(/rate limit is used up\.$/)
    }
    forge.refusals = [[502]]
    expect(await post(forge, 'two')).toContain('502')
    for (const token of ['read', 'wrong', ''])
      expect(await post(forge, 'two', { token })).toMatch(/pull-requests: write|JIDOKA_COMMENT_TOKEN/)
    expect(forge.writes).toEqual(['POST'])
  })
})

/** The server lives in this process, so the CLI must not block it. */
function jidoka(repo, args, env) {
  const options = { cwd: repo.top, env: { ...repo.env, ...env }, maxBuffer: Infinity }
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [join(CHECKOUT, 'packages/cli/bin/jidoka.js'), ...args],
      options,
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    )
  })
}

function onGitHub(repo, forge, token, headRepository = 1) {
  forge.head = idOf(repo)
  const event = pullRequest(repo)
  event.pull_request.base.repo = { id: 1 }
  event.pull_request.head.repo = { id: headRepository }
  return githubEnv(repo, 'pull_request', event, forgeEnv('github', forge, token))
}

describe('ci --comment', () => {
  it('gives the comment, the summary and the markdown format one text, and clears it after the repair', async () => {
    const repo = new TestRepo(PROJECT).commit(CUT)
    const forge = await mockForge('github')
    const { status, stdout } = await jidoka(repo, ['ci', '--comment', '--format=markdown'], onGitHub(repo, forge))
    expect([status, stdout]).toEqual([1, expect.stringContaining('half(0)')])
    expect(stepSummaryOf(repo).trim()).toBe(stdout.trim())
    expect(forge.comments[0].body.endsWith(stdout.trim())).toBe(true)

    repo.commit({ 'half.test.js': TEST })
    expect((await jidoka(repo, ['ci', '--comment'], onGitHub(repo, forge))).status).toBe(0)
    expect([forge.comments, stepSummaryOf(repo)]).toEqual([[], ''])
  })

  it("gives a fork's pull request its summary and its verdict", async () => {
    const repo = new TestRepo({ 'package.json': {} }).commit({
      'package.json': { devDependencies: { vitest: '3.0.0' } },
    })
    const forge = await mockForge('github')
    const run = await jidoka(repo, ['ci', '--comment'], onGitHub(repo, forge, 'read', 2))
    expect(run).toMatchObject({ status: 0, stderr: expect.stringContaining("A fork's pull request") })
    expect([forge.comments, stepSummaryOf(repo)]).toEqual([[], expect.stringContaining('vitest')])
  })

  it('cuts a long digest to what a comment holds', async () => {
    const links = Array.from({ length: 300 }, (_, at) => `[${at}](文档${at}.md)\n`).join('')
    const repo = new TestRepo(PROJECT).commit({ 'guide.md': links })
    const forge = await mockForge('github')
    await jidoka(repo, ['ci', '--comment'], onGitHub(repo, forge))
    expect(forge.comments[0].body).toMatch(/\d+ more entries did not fit/)
    expect(stepSummaryOf(repo).match(/drift\/link/g)).toHaveLength(300)
  })

  it('comments on GitLab', async () => {
    const repo = new TestRepo(PROJECT).commit(BROKEN_LINK)
    const forge = await mockForge('gitlab', idOf(repo))
    const env = { ...forgeEnv('gitlab', forge), CI_MERGE_REQUEST_DIFF_BASE_SHA: idOf(repo, 'main') }
    expect((await jidoka(repo, ['ci', '--comment'], env)).status).toBe(1)
    expect(forge.comments).toMatchObject([{ body: expect.stringContaining('plan.md') }])
  })

  it('leaves what the tests showed to a job that runs none of them', async () => {
    const test = (sum) =>
      `import assert from 'node:assert'\nimport { test } from 'node:test'\nimport { add } from './add.js'\ntest('adds', () => {\n  assert.equal(add(1, 2), ${sum})\n})\n`
    const repo = new TestRepo({
      'package.json': { type: 'module', scripts: { test: 'node --test' } },
      'add.js': 'export const add = (a, b) => a + b\n',
      'add.test.js': test(3),
    }).commit({ 'add.js': 'export const add = (a, b) => a + b + 1\n', 'add.test.js': test(4) })
    const refused = repo.jidoka(['ci', '--base=main', '--prove', '--comment'])
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('jidoka comment FILE') })

    const { stdout } = repo.jidoka(['ci', '--base=main', '--prove', '--report=json=../proof.json', '--format=markdown'])
    const forge = await mockForge('github', idOf(repo))
    const requests = [2, 1].map((id) => ({ number: 6 + id, base: { repo: { id } } }))
    const event = { repository: { id: 1 }, workflow_run: { head_sha: forge.head, pull_requests: requests } }
    const env = githubEnv(repo, 'workflow_run', event, forgeEnv('github', forge))
    expect(await jidoka(repo, ['comment', '../proof.json'], env)).toMatchObject({ status: 0, stderr: '' })
    for (const text of [stdout, forge.comments[0].body])
      expect(text).toMatch(/What running the tests showed[^]*add\(1, 2\)/)
    expect(repo.jidoka(['comment', 'add.js'])).toMatchObject({ status: 2, stderr: expect.stringContaining('add.js') })
  })
})

it('our own comment approves nothing', () => {
  expect(quotesDigest('<!-- jidoka digest / -->\n\nabc123', 'abc123')).toBe(false)
})

describe('init', () => {
  it('lets only the GitHub jobs that run no code of the change comment', () => {
    const repo = new TestRepo(PROJECT)
    init(repo, ['--ci', 'github'])
    const [gate, proof, digest] = ['', '-prove', '-digest'].map((suffix) =>
      repo.read(`.github/workflows/jidoka${suffix}.yml`),
    )
    expect(parse(gate).permissions).toEqual({ contents: 'read', 'pull-requests': 'write' })
    expect(gate).toContain('jidoka ci --install --comment')
    expect(proof).not.toMatch(/: write|--comment/)
    expect(parse(digest).on.workflow_run.workflows).toEqual([parse(proof).name])
    expect(digest).not.toContain('checkout')
  })

  it("keeps GitLab's token from the job that runs tests", () => {
    const repo = new TestRepo(PROJECT)
    init(repo, ['--ci', 'gitlab'])
    const jobs = parse(repo.read('.gitlab-ci.yml'))
    expect(Object.keys(jobs).filter((name) => jobs[name].environment)).toEqual(['jidoka', 'jidoka-digest'])
    expect(jobs['jidoka-prove'].script[0]).toBe('unset JIDOKA_COMMENT_TOKEN')
    expect(jobs['jidoka-digest'].script).toEqual([`jidoka comment ${jobs['jidoka-prove'].artifacts.paths[0]}`])
  })
})
