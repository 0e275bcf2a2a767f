import { describe, expect, it } from 'vitest'
import { addRemote, DEFECT, outcome, shop } from './init/fixture.js'

function gated(repo = addRemote(shop())) {
  expect(repo.jidoka(['init', '--hooks']).status).toBe(0)
  return repo
}

function slipIn(repo, files = DEFECT) {
  repo.stage(files).git('commit', '-qnm', 'unchecked')
  return repo
}

describe('the push gate', () => {
  it('judges all of a branch, also what an earlier push slipped through', () => {
    const repo = slipIn(gated())
    repo.git('push', '-q', '--no-verify', 'origin', 'work')
    expect(outcome(slipIn(repo, { 'a.txt': '' }), ['push', 'origin', 'work'])).toBe('drift/link')
  })

  it('judges each ref, whatever is checked out, and passes over deletions', () => {
    const repo = slipIn(gated())
    repo.git('tag', '-am', 'release', 'v1')
    repo.git('tag', 'blob', 'HEAD:README.md')
    repo.git('switch', '-qc', 'clean', 'main')
    expect(outcome(repo, ['push', 'origin', 'clean', 'work'])).toBe('drift/link')
    expect(outcome(repo, ['push', 'origin', 'v1'])).toBe('drift/link')
    expect(outcome(repo.write(DEFECT), ['push', 'origin', 'clean', 'blob'])).toBe('passed')
    expect(outcome(repo, ['push', 'origin', ':clean'])).toBe('passed')
  })

  it("judges the default branch against the remote's tip", () => {
    const repo = slipIn(gated())
    repo.git('branch', '-f', 'main')
    expect(outcome(repo, ['push', 'origin', 'main'])).toBe('drift/link')
    expect(outcome(repo, ['push', 'origin', 'work'])).toBe('drift/link')
    repo.git('push', '-q', '--no-verify', 'origin', 'main')
    expect(outcome(slipIn(repo, { 'a.txt': '' }), ['push', 'origin', 'HEAD:main'])).toBe('passed')
  })

  it('does not blame a branch for what came from upstream while the fork lags', () => {
    const repo = slipIn(gated())
    repo.git('update-ref', 'refs/remotes/upstream/main', 'HEAD')
    expect(outcome(slipIn(repo, { 'a.txt': '' }), ['push', 'origin', 'work'])).toBe('passed')
  })

  it('lets the first push of an old repository through, but not a branch pushed with it', () => {
    const repo = shop({ 'old.md': '[gone](gone.md)\n' })
    repo.git('init', '-q', '--bare', '../remote')
    slipIn(gated(repo))
    expect(outcome(repo, ['push', '../remote', 'main', 'work'])).toBe('drift/link')
    expect(outcome(repo, ['push', '../remote', 'main'])).toBe('passed')
  })

  it('works where the default branch has an unusual name', () => {
    const repo = addRemote(shop())
    repo.git('branch', '-m', 'main', 'stable')
    repo.git('push', '-q', 'origin', 'stable')
    repo.git('update-ref', '-d', 'refs/remotes/origin/main')
    expect(outcome(slipIn(gated(repo)), ['push', 'origin', 'work'])).toBe('drift/link')
  })

  it('takes the ref from the pre-commit framework, and from a force push over unknown commits', () => {
    const repo = slipIn(addRemote(shop()))
    const head = repo.git('rev-parse', 'HEAD')
    const env = { PRE_COMMIT_REMOTE_BRANCH: 'refs/heads/work', PRE_COMMIT_TO_REF: head }
    expect(repo.jidoka(['pre-push'], { env }).status).toBe(1)
    const input = `HEAD ${head} refs/heads/main ${'a'.repeat(40)}\n`
    expect(repo.jidoka(['pre-push', 'origin'], { input }).status).toBe(1)
  })

  it('refuses input that is not from git', () => {
    expect(shop().jidoka(['pre-push'], { input: 'hello\n' })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"hello"'),
    })
  })
})
