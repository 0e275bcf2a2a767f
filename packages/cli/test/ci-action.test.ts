import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { CHECKOUT } from '@jidoka/testkit'
import { expect, it, onTestFinished } from 'vitest'
import { parse } from 'yaml'
import { quotedDigests } from '../../../action/approvals.js'
import { githubEnv, pullRequest, waivedBranch } from './ci-fixtures.js'

const DIGEST = '0123456789abcdef0123'
const PERMISSIONS = { owner: 'admin', writer: 'write', reader: 'read', 'app[bot]': 'write' }
const by = (login, body, more = {}) => ({ user: { login, type: login.endsWith(']') ? 'Bot' : 'User' }, body, ...more })

/** GitHub's API on loopback, for pull request 7 of org/repo. */
async function mockApi(lists) {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1')
    const path = decodeURIComponent(pathname).replace('/repos/org/repo/', '')
    const answer = (status, body = {}) => response.writeHead(status).end(JSON.stringify(body))
    if (request.headers.authorization !== 'Bearer right') return answer(403)
    const [kind, login] = path.split('/')
    if (kind === 'collaborators') return answer(login in PERMISSIONS ? 200 : 404, { permission: PERMISSIONS[login] })
    const [size, page] = ['per_page', 'page'].map((name) => Number(searchParams.get(name)))
    return answer(200, (lists[path] ?? []).slice((page - 1) * size, page * size))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

const comments = (...items) => ({ 'issues/7/comments': items })
const review = (state) => ({ 'pulls/7/reviews': [by('owner', `Fine: \`${DIGEST}\``, { id: 1, state })] })

it.each([
  ['an approving review', review('APPROVED'), true],
  ['a comment on a line', { 'pulls/7/comments': [by('writer', DIGEST.toUpperCase())] }, true],
  ['a comment on a later page', comments(...Array(100).fill(by('reader', 'Hm.')), by('writer', DIGEST)), true],
  ['a dismissed review', review('DISMISSED'), false],
  [
    'a request for changes',
    { ...review('CHANGES_REQUESTED'), 'pulls/7/comments': [by('owner', DIGEST, { pull_request_review_id: 1 })] },
    false,
  ],
  ['a reader, a stranger or a deleted user', comments(by('reader', DIGEST), by('x', DIGEST), { user: null }), false],
  ['a bot or an app', comments(by('app[bot]', DIGEST), by('writer', DIGEST, { performed_via_github_app: {} })), false],
  ['a quote reply', comments(by('writer', `> Please approve ${DIGEST}\n\nNo.`)), false],
  ['hidden text', comments(by('writer', `Thanks. <!-- ${DIGEST} -->`)), false],
  ['a commit id', comments(by('writer', DIGEST + DIGEST)), false],
])('approval by %s', async (_, lists, counts) => {
  const found = await quotedDigests({ apiUrl: await mockApi(lists), repository: 'org/repo', number: 7, token: 'right' })
  expect([...found.keys()]).toEqual(counts ? [DIGEST] : [])
})

/** Runs the step of action.yml as the runner would. */
function runAction(repo, apiUrl, given) {
  const { inputs, runs } = parse(readFileSync(join(CHECKOUT, 'action.yml'), 'utf8'))
  const expand = (text) => text.replace(/\$\{\{ inputs\.(\S+) \}\}/, (_, name) => given[name] ?? inputs[name].default)
  const [step] = runs.steps
  const env = {
    ...repo.env,
    ...githubEnv(repo, 'pull_request_review', pullRequest(repo)),
    ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, expand(value)])),
    GITHUB_ACTION_PATH: CHECKOUT,
    GITHUB_API_URL: apiUrl,
    GITHUB_REPOSITORY: 'org/repo',
  }
  const cwd = join(repo.top, expand(step['working-directory']))
  return new Promise((resolve) => {
    execFile(step.shell, ['-ec', step.run], { cwd, env }, (error, stdout) =>
      resolve({ status: error?.code ?? 0, stdout }),
    )
  })
}

it('the Action fails until a person with write access quotes the digest', async () => {
  const { repo, digest } = waivedBranch()
  const lists = comments(by('reader', digest))
  const apiUrl = await mockApi(lists)
  const first = await runAction(repo, apiUrl, { token: 'right' })
  expect(first).toMatchObject({ status: 1, stdout: expect.stringContaining(digest) })

  lists['issues/7/comments'].push(by('writer', `CI says:\n${first.stdout}`))
  expect((await runAction(repo, apiUrl, { token: 'right' })).status).toBe(1)

  lists['issues/7/comments'].push(by('writer', `Approved, ${digest}.`))
  const approved = await runAction(repo, apiUrl, { token: 'right', 'sarif-file': 'a b.sarif' })
  expect(approved).toMatchObject({ status: 0, stdout: expect.stringMatching(/writer has quoted.*\n::notice .*Waived/) })
  expect(JSON.parse(repo.read('a b.sarif')).version).toBe('2.1.0')

  const refused = await runAction(repo, apiUrl, { token: 'wrong' })
  expect(refused).toMatchObject({ status: 1, stdout: expect.stringMatching(/::warning::.*403.*pull-requests: read/) })
})

it("the Action prefers the project's own jidoka, unless told not to", async () => {
  const { repo } = waivedBranch()
  repo.write({
    'node_modules/jidoka/package.json': { bin: { jidoka: 'bin.cjs' } },
    'node_modules/jidoka/bin.cjs': 'console.log(process.argv.slice(2).join())',
    'app/a.txt': '',
  })
  const run = await runAction(repo, await mockApi({}), { token: '', base: 'v1', 'working-directory': 'app' })
  expect(run).toEqual({ status: 0, stdout: 'ci,--base=v1\n' })
  expect((await runAction(repo, await mockApi({}), { token: '', 'use-installed': 'false' })).status).toBe(1)
})
