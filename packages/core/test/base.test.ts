import { brief, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { marker } from './marker-plugin.js'

const found = (repo, options = {}) => brief(repo.check(marker, options).findings)
const LOST = ['error mark/lost a.txt:1']
const inClone = { cwd: '../clone' }

/** The branch `work` has committed a loss over `main`. Then the git commands run. */
function damaged(...commands) {
  const repo = new TestRepo({ 'a.txt': 'KEEP\n' }).commit({ 'a.txt': 'other\n' })
  for (const command of commands) repo.git(...command.replace('URL', `file://${repo.top}`).split(' '))
  return repo
}
const onlyAs = (ref) => [`update-ref ${ref} main`, 'branch -D main']

describe('the base is found', () => {
  it.each([
    'refs/remotes/origin/develop',
    'refs/remotes/upstream/main',
    'refs/remotes/company/master',
    'refs/remotes/origin/stable',
    'refs/heads/trunk',
  ])('in %s', (ref) => {
    expect(found(damaged(...onlyAs(ref)))).toEqual(LOST)
  })

  it("in a remote's HEAD, before the usual names", () => {
    const head = 'symbolic-ref refs/remotes/upstream/HEAD refs/remotes/upstream/next'
    expect(found(damaged('update-ref refs/remotes/upstream/next main', head, 'branch -f main work'))).toEqual(LOST)
  })

  it('in the branch that the work tracks', () => {
    expect(found(damaged(...onlyAs('refs/heads/v2'), 'branch v1 v2', 'branch -u v2'))).toEqual(LOST)
  })

  it('in the branch that the repository started with, which is then not blamed for its own history', () => {
    const repo = damaged('branch -m main stable')
    expect(found(repo)).toEqual(LOST)
    repo.git('switch', '-q', 'stable')
    expect(found(repo.commit({ 'a.txt': 'BAD\n' }))).toEqual([])
  })

  it('on the default branch, in a published copy that is not set as its upstream', () => {
    expect(found(damaged('update-ref refs/remotes/origin/main main', 'switch -C main'))).toEqual(LOST)
  })

  it('from a detached HEAD', () => {
    expect(found(damaged('branch -m main stable', 'switch --detach', 'branch -D work'))).toEqual(LOST)
  })

  it('though the work was pushed to the main branch of a remote for deployment', () => {
    expect(found(damaged('update-ref refs/remotes/heroku/main work'))).toEqual(LOST)
  })
})

describe('a base that may exist and is not found is refused, with the cure', () => {
  it.each(['--depth=1', '--single-branch'])('in a clone with %s', (flag) => {
    const repo = damaged(`clone -q ${flag} -b work URL ../clone`)
    const [, cure] = /run `(.+?)`/.exec(refusalOf(() => found(repo, inClone)))
    expect(repo.run('sh', ['-c', cure], inClone).status).toBe(0)
    expect(found(repo, inClone)).toEqual(LOST)
  })

  it('in a shallow clone that does not reach the default branch', () => {
    const repo = damaged('switch main', 'clone -q --depth=1 --no-single-branch -b work URL ../clone')
    expect(() => found(repo, inClone)).toThrow('does not reach back to origin/main')
  })

  it('among branches that could each be it', () => {
    const repo = damaged(...onlyAs('refs/heads/red'), 'branch blue red')
    expect(() => found(repo)).toThrow('git config init.defaultBranch BRANCH')
    repo.git('config', 'init.defaultBranch', 'red')
    expect(found(repo)).toEqual(LOST)
  })

  it('on a branch that shares no history with it', () => {
    expect(() => found(damaged('checkout --orphan fresh', 'commit -m fresh'))).toThrow('shares no history with main')
  })

  it('but a commit there is still judged', () => {
    const repo = damaged(...onlyAs('refs/heads/red'), 'branch blue red').stage({ 'a.txt': 'BAD\n' })
    expect(found(repo, { staged: true })).toEqual(['error mark/bad a.txt:1'])
  })
})

describe('uncommitted work is judged against HEAD', () => {
  const BAD = ['error mark/bad a.txt:1']

  it('in a repository with one branch of any name, and in its clone', () => {
    const repo = damaged('branch -D main', 'clone -q URL ../clone').write({
      'a.txt': 'BAD\n',
      '../clone/a.txt': 'BAD\n',
    })
    expect([found(repo), found(repo, inClone)]).toEqual([BAD, BAD])
  })

  it("in a shallow clone of a forge's default branch", () => {
    const repo = damaged('clone -q --depth=1 URL ../clone', '-C ../clone remote set-url origin git@example.com:a/b')
    expect(found(repo.write({ '../clone/a.txt': 'BAD\n' }), inClone)).toEqual(BAD)
  })
})

function refusalOf(run) {
  try {
    return `passed with ${run()}`
  } catch (error) {
    return error.message
  }
}
