import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { BROKEN_LINK, CUT, PROJECT, TEST } from './ci-fixtures.js'
import { claudeIn } from './hook-fixtures.js'

const OWN = { 'own.md': '[a](gone.md)\n' }

/** A repository on `main` with a remote, and a way for a teammate to push to that. */
function withTeammate() {
  const repo = new TestRepo().commit(PROJECT)
  repo.git('clone', '-q', '--bare', '.', '../remote')
  repo.git('remote', 'add', 'origin', '../remote')
  repo.git('push', '-qu', 'origin', 'main')
  repo.git('clone', '-q', '../remote', '../mate')
  const push = (files) => {
    repo.git('-C', '../mate', 'pull', '-q')
    repo.write(Object.fromEntries(Object.entries(files).map(([path, text]) => [`../mate/${path}`, text])))
    for (const command of ['add -A', 'commit -qm theirs', 'push -q']) repo.git('-C', '../mate', ...command.split(' '))
  }
  return { repo, push }
}

it.each(['--no-rebase', '--rebase'])("blames only the agent's own commit after a pull with %s", async (how) => {
  const { repo, push } = withTeammate()
  repo.commit(BROKEN_LINK)
  const agent = await claudeIn(repo).start()
  repo.commit(OWN, 'Fast-forward')
  push(CUT)
  repo.git('pull', '-q', '--no-edit', how)
  expect(await agent.blamed()).toEqual(['own.md'])
})

it('guards a test that was pulled', async () => {
  const { repo, push } = withTeammate()
  const agent = await claudeIn(repo).start()
  const double = (text) => text.replaceAll('half', 'double')
  push({ 'double.js': double(PROJECT['half.js']), 'more.test.js': double(TEST), ...BROKEN_LINK })
  repo.git('pull', '-q')
  repo.write({ 'more.test.js': double(CUT['half.test.js']) })
  expect(await agent.blamed()).toEqual(['more.test.js'])
})

it("merges pulled work with the person's in one file", async () => {
  const { repo, push } = withTeammate()
  const page = (top, bottom) => ({ 'a.md': `${top}\n\nOne.\n\nTwo.\n\n${bottom}\n` })
  push(page('Top.', 'Bottom.'))
  repo.git('pull', '-q')
  const agent = await claudeIn(repo.write(page('[a](a-gone.md)', 'Bottom.'))).start()
  push(page('Top.', '[b](b-gone.md)'))
  repo.git('pull', '-q', '--rebase', '--autostash')
  expect(await agent.stop()).toEqual({})
})

it("still blames the agent's commit when it comes back beneath a teammate's", async () => {
  const { repo, push } = withTeammate()
  const agent = await claudeIn(repo).start()
  repo.commit(OWN).git('push', '-q')
  push(CUT)
  repo.git('pull', '-q')
  expect(await agent.blamed()).toEqual(['own.md'])
})

it('does not blame a merge that is not committed yet', async () => {
  const { repo, push } = withTeammate()
  const agent = await claudeIn(repo).start()
  push(CUT)
  repo.commit(OWN).git('pull', '-q', '--no-rebase', '--no-commit')
  expect(await agent.blamed()).toEqual(['own.md'])
})

it('tells pulled commits from own ones without a reflog', async () => {
  const { repo, push } = withTeammate()
  repo.write({ '.git/logs': null }).git('config', 'core.logAllRefUpdates', 'false')
  const agent = await claudeIn(repo).start()
  push(CUT)
  repo.git('pull', '-q')
  repo.commit(OWN)
  expect(await agent.blamed()).toEqual(['own.md'])
})

it("does not blame the difference between two branches, and follows the agent's work across them", async () => {
  const repo = new TestRepo(PROJECT).commit({ 'more.test.js': TEST })
  // All within one second, so that the same checkout leaves the same line in the reflog twice.
  repo.env.GIT_COMMITTER_DATE = `${Math.floor(Date.now() / 1000)} +0000`
  repo.git('switch', '-qc', 'other', 'main')
  repo.commit(BROKEN_LINK).git('switch', '-q', 'work')
  const agent = await claudeIn(repo).start()
  repo.git('switch', '-q', 'other')
  repo.commit(OWN).git('switch', '-q', 'main')
  repo.git('switch', '-q', 'other')
  expect(await agent.blamed()).toEqual(['own.md'])
  repo.git('switch', '-q', 'work')
  repo.git('merge', '-q', '--no-edit', 'other')
  expect(await agent.blamed()).toEqual(['own.md'])
})

it("does not blame the person's commit that the agent amends and moves to a new branch", async () => {
  const repo = new TestRepo(PROJECT).commit(CUT)
  const agent = await claudeIn(repo).start()
  repo.stage(OWN).git('commit', '-q', '--amend', '--no-edit')
  repo.git('switch', '-qc', 'renamed')
  expect(await agent.blamed()).toEqual(['own.md'])
})
