import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { onTestFinished } from 'vitest'

export const TEST =
  "import { half } from './half.js'\ntest('halves', () => {\n  expect(half(4)).toBe(2)\n  expect(half(0)).toBe(0)\n  expect(half(1)).toBe(0.5)\n})\n"
export const PROJECT = {
  'half.js': 'export const half = (n) => n / 2\n',
  'half.test.js': TEST,
  'README.md': '# Half\n',
}
export const CUT = { 'half.test.js': TEST.replace(/.*half\(0\).*\n/, '') }
export const BROKEN_LINK = { 'guide.md': '# Guide\n\nSee [the plan](plan.md).\n' }

export const idOf = (repo, revision = 'HEAD') => repo.git('rev-parse', revision)

export function waive(repo, file = 'half.test.js', reason = 'Agreed.') {
  const { status, stderr } = repo.jidoka(['waive', '--file', file, '--reason', reason])
  if (status !== 0) throw new Error(stderr)
  return repo
}

/** A branch that cuts an assertion and waives that, with the digest that would approve it. */
export function waivedBranch() {
  const repo = waive(new TestRepo(PROJECT).write(CUT)).commit()
  return { repo, digest: JSON.parse(repo.jidoka(['ci', '--base=main', '--format=json']).stdout).approval.digest }
}

/** The variables of a GitHub Actions step. */
export function githubEnv(repo, name, event, more = {}) {
  const [GITHUB_EVENT_PATH, GITHUB_STEP_SUMMARY] = ['event.json', 'summary.md'].map((file) => join(repo.home, file))
  writeFileSync(GITHUB_EVENT_PATH, JSON.stringify({ repository: { default_branch: 'main' }, ...event }))
  writeFileSync(GITHUB_STEP_SUMMARY, '')
  return { GITHUB_ACTIONS: 'true', GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH, GITHUB_STEP_SUMMARY, ...more }
}

export const stepSummaryOf = (repo) => readFileSync(join(repo.home, 'summary.md'), 'utf8')

/** The event of a pull request from `work` into `main`. */
export function pullRequest(repo, ...labels) {
  const [base, head] = [{ ref: 'main', sha: idOf(repo, 'main') }, { sha: idOf(repo, 'work') }]
  return { pull_request: { number: 7, base, head, labels: labels.map((name) => ({ name })) } }
}

/** A forge's API on loopback, with these answers by path. Lists come in pages, and the only valid token is "right". */
export async function mockApi(answers) {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1')
    const { authorization, 'job-token': jobToken, 'private-token': token } = request.headers
    const found = answers[decodeURIComponent(pathname).replace(/^\/(?:repos\/org\/repo\/|projects\/org\/repo\/)?/, '')]
    const [size, page] = ['per_page', 'page'].map((name) => Number(searchParams.get(name)))
    const body = size > 0 ? (found ?? []).slice((page - 1) * size, page * size) : found
    const isAllowed =
      [authorization, `Bearer ${token}`].includes('Bearer right') ||
      (jobToken === 'right' && !pathname.includes('label'))
    response.writeHead(isAllowed ? (body ? 200 : 404) : 403).end(JSON.stringify(body ?? {}))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

export const PERMISSIONS = Object.fromEntries(
  Object.entries({ owner: 'admin', writer: 'write', agent: 'write', reader: 'read', 'app[bot]': 'write' }).map(
    ([login, permission]) => [`collaborators/${login}/permission`, { permission }],
  ),
)

export const user = (login) => ({ login, type: login.endsWith(']') ? 'Bot' : 'User' })
export const by = (login, body, more = {}) => ({ user: user(login), body, created_at: '2030-01-02T00:00:00Z', ...more })
