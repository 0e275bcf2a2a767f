import { join } from 'node:path'
import { isRefusal, Repository } from '@jidoka/core/engine'
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { judgeInCi } from '../src/ci/judge.js'
import { markdownReport } from '../src/report/digest.js'
import {
  BROKEN_LINK,
  CUT,
  githubEnv,
  idOf,
  PROJECT,
  pullRequest,
  stepSummaryOf,
  waive,
  waivedBranch,
} from './ci-fixtures.js'

const ZEROS = '0'.repeat(40)
const GONE = 'a'.repeat(40)
const LOST = ['tests/removed half.test.js']

async function ci(repo, env, cwd = '.') {
  try {
    const result = await judgeInCi(new Repository(join(repo.top, cwd), { env: { ...repo.env, ...env } }))
    const { findings, waived, notes, approval } = result
    const found = findings.map(({ rule, file }) => `${rule} ${file}`)
    return {
      status: approval || found.length > 0 ? 1 : 0,
      found,
      waived,
      notes,
      approval,
      page: markdownReport(result),
    }
  } catch (error) {
    if (!isRefusal(error)) throw error
    return { status: 2, stderr: error.message }
  }
}
const onGitHub = (repo, name, event, cwd?) => ci(repo, githubEnv(repo, name, event), cwd)
const onGitLab = (repo, env, cwd?) => ci(repo, { GITLAB_CI: 'true', CI_DEFAULT_BRANCH: 'main', ...env }, cwd)

function onMain(repo, files) {
  repo.git('switch', '-q', 'main')
  repo.commit(files).git('switch', '-q', 'work')
  return repo
}

function checkOutMerge(repo) {
  repo.git('switch', '-q', '--detach', 'main')
  repo.git('merge', '-q', '--no-ff', '--no-edit', 'work')
}

function shallowClone(repo, depth) {
  repo.git('clone', '-q', `--depth=${depth}`, `file://${repo.top}`, `../depth-${depth}`)
  return `../depth-${depth}`
}

/** Each side is green alone: one links to a file that the other deletes. */
const redTogether = () =>
  onMain(new TestRepo({ ...PROJECT, 'plan.md': '# Plan\n' }).commit(BROKEN_LINK), { 'plan.md': null })

describe('a pull request', () => {
  it("is judged against its merge's first parent, though the event names an older base", async () => {
    const repo = new TestRepo(PROJECT).commit(CUT)
    const event = pullRequest(repo)
    checkOutMerge(onMain(repo, BROKEN_LINK))
    expect(await onGitHub(repo, 'pull_request', event)).toMatchObject({ status: 1, found: LOST })
    repo.git('switch', '-qc', 'merged')
    expect((await onGitHub(repo, 'pull_request', event, shallowClone(repo, 2))).found).toEqual(LOST)
    expect(await onGitHub(repo, 'pull_request', event, shallowClone(repo, 1))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('`fetch-depth: 0`'),
    })
  })

  it('is merged in memory where its head is checked out', async () => {
    const repo = redTogether()
    expect((await onGitHub(repo, 'pull_request', pullRequest(repo))).found).toEqual(['drift/link guide.md'])
    expect(repo.git('status', '--porcelain', '--branch')).toBe('## work')
  })

  it('is judged unmerged, with a note, if it conflicts', async () => {
    const repo = onMain(new TestRepo(PROJECT).commit({ ...CUT, 'README.md': '# A\n' }), { 'README.md': '# B\n' })
    expect(await onGitHub(repo, 'pull_request', pullRequest(repo))).toMatchObject({
      found: LOST,
      notes: [expect.stringContaining('conflicts with main')],
    })
  })

  it('whose own last commit is a merge is judged whole', async () => {
    const repo = onMain(new TestRepo(PROJECT).commit(CUT), BROKEN_LINK)
    repo.git('merge', '-q', '--no-edit', 'main')
    expect((await onGitHub(repo, 'pull_request', pullRequest(repo))).found).toEqual(LOST)
  })

  it.each([true, false])(
    'is judged against its new target, though the merge is into the old one (fetched: %s)',
    async (isFetched) => {
      const repo = new TestRepo(PROJECT).commit(CUT)
      const lower = idOf(repo)
      const event = { ...pullRequest(repo.commit({ 'a.txt': 'a\n' })), changes: { base: { ref: { from: 'lower' } } } }
      if (isFetched) repo.git('update-ref', 'refs/remotes/origin/main', 'main')
      repo.git('switch', '-q', '--detach', lower)
      repo.git('merge', '-q', '--no-ff', '--no-edit', 'work')
      expect((await onGitHub(repo, 'pull_request', event)).found).toEqual(LOST)
    },
  )

  it('does not pass because the target is checked out in its place', async () => {
    const repo = new TestRepo(PROJECT).commit(CUT)
    repo.git('switch', '-q', 'main')
    expect((await onGitHub(repo, 'pull_request_target', pullRequest(repo))).found).toEqual(LOST)
    expect(await onGitHub(repo, 'pull_request_target', pullRequest(repo), shallowClone(repo, 1))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`git fetch origin ${idOf(repo, 'work')}`),
    })
  })

  it('is not blamed for what earlier steps wrote, nor covered by it', async () => {
    const repo = waive(new TestRepo(PROJECT).commit(CUT)).write(BROKEN_LINK)
    expect(await onGitHub(repo, 'pull_request', pullRequest(repo))).toMatchObject({ found: LOST, waived: [] })
  })

  it('gets annotations, a summary and the reports asked for', async () => {
    const repo = new TestRepo(PROJECT).commit(CUT)
    const env = githubEnv(repo, 'pull_request', pullRequest(repo))
    const { status, stdout } = repo.jidoka(['ci', '--report', 'sarif=out/a.sarif'], { env })
    expect(status).toBe(1)
    expect(stdout).toMatch(/^::error file=half\.test\.js,line=\d+,.*\n1 error in 1 changed file against main\.\n$/)
    expect(stepSummaryOf(repo)).toMatch(/tests\/removed.*half\(0\).*Why:.*Fix:/)
    expect(JSON.parse(repo.read('out/a.sarif')).runs[0].results).toHaveLength(1)
  })
})

describe('a push', () => {
  it('to a branch answers for the whole branch, be it new, continued or forced', async () => {
    const repo = onMain(new TestRepo(PROJECT).commit(CUT).commit({ 'a.txt': 'a\n' }), BROKEN_LINK)
    for (const before of [ZEROS, idOf(repo, 'HEAD~'), GONE])
      expect((await onGitHub(repo, 'push', { ref: 'refs/heads/work', before })).found).toEqual(LOST)
    expect(
      await onGitHub(repo, 'push', { ref: 'refs/heads/work', before: ZEROS }, shallowClone(repo, 1)),
    ).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/default branch, main.*fetch-depth: 0/),
    })
  })

  it('to the default branch answers for the commits that it brings', async () => {
    const repo = new TestRepo().commit(PROJECT).commit(BROKEN_LINK).commit(CUT).commit({ 'a.txt': 'a\n' })
    const push = (event, cwd?) => onGitHub(repo, 'push', { ref: 'refs/heads/main', ...event }, cwd)
    expect((await push({ before: idOf(repo, 'HEAD~2') })).found).toEqual(LOST)
    expect((await push({ before: GONE, commits: [{ id: idOf(repo, 'HEAD~') }] })).found).toEqual(LOST)
    expect(await push({ before: ZEROS })).toMatchObject({ status: 0, notes: [expect.stringContaining('last commit')] })
    expect((await push({ before: idOf(repo, 'HEAD~2') }, shallowClone(repo, 2))).status).toBe(2)
  })

  it('of a first commit passes, and says why', async () => {
    const repo = new TestRepo().commit(BROKEN_LINK)
    expect(await onGitHub(repo, 'push', { ref: 'refs/heads/main', before: ZEROS })).toMatchObject({
      status: 0,
      notes: [expect.stringContaining('first commit')],
    })
  })
})

describe('on GitLab', () => {
  it('a merge request is judged as merged, or against its base where the target is not fetched', async () => {
    const repo = redTogether()
    const env = { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main', CI_MERGE_REQUEST_DIFF_BASE_SHA: idOf(repo, 'work~') }
    expect((await onGitLab(repo, env)).status).toBe(0)
    repo.git('update-ref', 'refs/remotes/origin/main', 'main')
    expect((await onGitLab(repo, env)).found).toEqual(['drift/link guide.md'])
    expect(await onGitLab(repo, env, shallowClone(repo, 1))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('`GIT_DEPTH: 0`'),
    })
  })

  it("a merged result is not blamed for the target's commits", async () => {
    const repo = onMain(new TestRepo(PROJECT).commit(CUT), BROKEN_LINK)
    checkOutMerge(repo)
    const env = {
      CI_MERGE_REQUEST_DIFF_BASE_SHA: idOf(repo, 'work~'),
      CI_MERGE_REQUEST_TARGET_BRANCH_SHA: idOf(repo, 'main'),
    }
    expect((await onGitLab(repo, env)).found).toEqual(LOST)
  })

  it("a fork's branches are not taken for the project's", async () => {
    const repo = new TestRepo({ ...PROJECT, 'jidoka.json': { waivers: { protectedBranches: ['main'] } } })
    waive(repo.write(CUT)).commit().git('update-ref', 'refs/remotes/origin/main', 'HEAD')
    const env = {
      CI_MERGE_REQUEST_DIFF_BASE_SHA: idOf(repo.commit({ 'a.txt': 'a\n' }), 'main'),
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
      CI_MERGE_REQUEST_PROJECT_ID: '1',
    }
    expect((await onGitLab(repo, { ...env, CI_PROJECT_ID: '2' })).found).toEqual(LOST)
    expect((await onGitLab(repo, { ...env, CI_PROJECT_ID: '1' })).found).toEqual([])
  })

  it('a branch pipeline is judged against the default branch', async () => {
    const repo = new TestRepo(PROJECT).commit(CUT).commit()
    expect((await onGitLab(repo, { CI_COMMIT_BRANCH: 'work', CI_COMMIT_BEFORE_SHA: ZEROS })).found).toEqual(LOST)
  })
})

describe('new waivers', () => {
  it('count with the label that carries their digest, and with no other', async () => {
    const { repo, digest } = waivedBranch()
    const labelled = (label) => onGitHub(repo, 'pull_request', pullRequest(repo, 'bug', label))
    expect(await labelled(`not-${digest}`)).toMatchObject({ status: 1, approval: { digest } })
    expect((await labelled('docs')).page).toContain(`jidoka-approve:${digest}`)
    expect(await labelled(`jidoka-approve:${digest}`)).toMatchObject({ status: 0, waived: [{ rule: 'tests/removed' }] })
    expect((await labelled(`jidoka-approve:${digest}`)).page).toMatch(/Waiver.*tests\/removed.*Agreed\./)

    const request = { CI_MERGE_REQUEST_DIFF_BASE_SHA: idOf(repo, 'main') }
    expect((await onGitLab(repo, request)).status).toBe(1)
    expect((await onGitLab(repo, { ...request, CI_MERGE_REQUEST_LABELS: `bug,jidoka-approve:${digest}` })).status).toBe(
      0,
    )
  })

  it('count in a merge queue and on the default branch, but not on a push elsewhere', async () => {
    const { repo } = waivedBranch()
    const base = idOf(repo, 'main')
    const counted = { status: 0, waived: [{ rule: 'tests/removed' }] }
    expect(await onGitHub(repo, 'merge_group', { merge_group: { base_sha: base } })).toMatchObject(counted)
    expect(await onGitHub(repo, 'push', { ref: 'refs/heads/main', before: base })).toMatchObject(counted)
    const train = { CI_MERGE_REQUEST_TARGET_BRANCH_SHA: base, CI_MERGE_REQUEST_EVENT_TYPE: 'merge_train' }
    expect(await onGitLab(repo, train)).toMatchObject(counted)
    for (const ref of ['refs/heads/work', 'refs/tags/main'])
      expect((await onGitHub(repo, 'push', { ref, before: base })).status).toBe(1)
  })
})

it('names the cause of bad input', () => {
  const repo = new TestRepo(PROJECT)
  const refusal = (args, env?) => {
    const { status, stderr } = repo.jidoka(['ci', ...args], { env })
    return `${status} ${stderr}`
  }
  expect(refusal([])).toMatch(/^2 .*--base REV/)
  expect(refusal([], { GITHUB_ACTIONS: 'true', GITHUB_EVENT_PATH: 'README.md' })).toMatch(/^2 .*GITHUB_EVENT_PATH/)
  expect(refusal(['--base=main', '--report=a.json'])).toMatch(/^2 .*FORMAT=FILE/)
  expect(refusal(['--base=main', '--report=json=README.md/a'])).toMatch(/^2 .*Could not write/)
})
