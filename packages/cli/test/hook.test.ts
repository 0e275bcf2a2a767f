import { execFile } from 'node:child_process'
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { beforeDeadline } from '../src/agents/time-limit.js'
import { BROKEN_LINK, CUT, PROJECT, TEST, waive } from './ci-fixtures.js'
import { claudeIn, send } from './hook-fixtures.js'

async function started(files = {}) {
  const repo = new TestRepo({ ...PROJECT, ...files })
  return { repo, agent: await claudeIn(repo).start() }
}

describe('the start', () => {
  it("holds the person's edits, and disturbs nothing", async () => {
    const repo = new TestRepo(PROJECT).stage(CUT).write({ ...BROKEN_LINK, 'a "b"\\\n文.txt': 'x', 'README.md': null })
    symlinkSync('nowhere', join(repo.top, 'link'))
    const state = () => [
      repo.read('.git/index'),
      repo.git('for-each-ref'),
      repo.git('--no-optional-locks', 'status', '-s'),
    ]
    const before = state()
    expect(await (await claudeIn(repo).start()).stop()).toEqual({})
    expect(state()).toEqual(before)
  })

  it("guards the person's uncommitted test, also before the first commit", async () => {
    const repo = new TestRepo().write(PROJECT)
    const agent = await claudeIn(repo).start()
    repo.commit(CUT)
    expect(await agent.blamed()).toEqual(['half.test.js'])
  })

  it('lasts through a commit, compaction, resume and a prompt in mid-turn', async () => {
    const repo = new TestRepo().commit(PROJECT)
    const agent = await claudeIn(repo).start()
    repo.commit(CUT)
    await agent.start('compact')
    await agent.start('resume')
    await agent.prompt()
    expect(await agent.blamed()).toEqual(['half.test.js'])
  })

  it('is, where unknown, the base that check takes', async () => {
    const repo = new TestRepo(PROJECT).commit(CUT)
    expect(await (await claudeIn(repo).start('compact')).blamed()).toEqual(['half.test.js'])
  })

  it('falls back to that once git has collected it', async () => {
    const repo = new TestRepo(PROJECT).write(CUT)
    const agent = await claudeIn(repo).start()
    repo.git('prune')
    expect(await agent.blamed()).toEqual(['half.test.js'])
  })

  it('takes in what the person does between two turns', async () => {
    const { repo, agent } = await started()
    repo.write({ 'half.test.js': TEST.replace('})', '  expect(half(8)).toBe(4)\n})') })
    expect(await agent.stop()).toEqual({})
    repo.write(BROKEN_LINK)
    await agent.prompt()
    repo.write({ 'half.test.js': TEST })
    expect(await agent.stop()).toEqual({})
    await agent.prompt()
    repo.write(CUT)
    expect(await agent.blamed()).toEqual(['half.test.js'])
  })
})

describe('work that goes on after a stop', () => {
  const COMMAND = { tool_name: 'Bash', tool_input: { command: 'sed -i 3d half.test.js' } }

  it.each([
    ['a background task', (agent) => agent.stop({ background_tasks: [{ type: 'shell' }] })],
    ['a later command', async (agent) => [await agent.stop(), await agent.event('PreToolUse', COMMAND)]],
    [
      'a running subagent',
      async (agent) => [await agent.event('SubagentStart', { agent_id: 'a' }), await agent.stop()],
    ],
  ])("is the agent's, as %s shows", async (_sign, stop) => {
    const { repo, agent } = await started()
    await stop(agent)
    repo.write(CUT)
    await agent.prompt()
    expect(await agent.blamed()).toEqual(['half.test.js'])
  })

  it("is the agent's when the next prompt is the end of a task", async () => {
    const { repo, agent } = await started()
    await agent.stop()
    repo.write(CUT)
    await agent.event('UserPromptSubmit', { prompt: '<task-notification>done</task-notification>' })
    expect(await agent.blamed()).toEqual(['half.test.js'])
  })
})

describe('a session that goes on under a new id', () => {
  async function goOn(agent, source) {
    await agent.event('SessionStart', { session_id: 'two', source })
    await agent.event('UserPromptSubmit', { session_id: 'two', prompt: 'Go on.' })
    return (await agent.stop({ session_id: 'two' })).reason
  }

  it('has the start of the one that it forks', async () => {
    const repo = new TestRepo().commit(PROJECT).write(BROKEN_LINK)
    const agent = await claudeIn(repo).start()
    repo.commit(CUT)
    expect(await goOn(agent, 'fork')).toMatch(/1 error[^]*half\(0\)/)
  })

  it.each(['fork', 'resume', 'compact'])('hides no work behind a new start, after a %s', async (source) => {
    expect(await goOn(claudeIn(new TestRepo(PROJECT).write(CUT)), source)).toContain('half(0)')
  })
})

describe('a subagent', () => {
  it('is not held for the work of a parent whose tree it shares', async () => {
    const { repo, agent } = await started()
    repo.write(CUT)
    await agent.event('SubagentStart', { agent_id: 'a' })
    expect(await agent.event('SubagentStop', { agent_id: 'a' })).toEqual({})
    expect(await agent.blamed()).toEqual(['half.test.js'])
  })

  it('answers for all that happened in a worktree of its own, and the person hears what is left', async () => {
    const repo = new TestRepo({ ...PROJECT, 'jidoka.json': { hook: { rounds: 1 } } }).commit(BROKEN_LINK)
    const agent = await claudeIn(repo).start()
    await agent.event('SubagentStart', { agent_id: 'a' })
    repo.git('worktree', 'add', '-q', '../linked')
    repo.write({ '../linked/half.test.js': CUT['half.test.js'] }).git('-C', '../linked', 'commit', '-qam', 'cut')
    const stop = () => agent.event('SubagentStop', { agent_id: 'a', cwd: join(repo.home, 'linked') })
    expect((await stop()).reason).toMatch(/1 error[^]*half\(0\)/)
    expect((await stop()).systemMessage).toContain('a subagent stopped with 1 error')
  })
})

describe('after an edit', () => {
  it("the file's new findings are given, each once", async () => {
    const { repo, agent } = await started()
    repo.write({ ...CUT, ...BROKEN_LINK })
    expect(await agent.edited('README.md')).toBeUndefined()
    expect(await agent.edited('../elsewhere.md')).toBeUndefined()
    expect(await agent.edited('half.test.js')).toMatch(/^(?![^]*plan\.md)[^]*half\(0\)/)
    expect(await agent.edited('half.test.js')).toBeUndefined()
    expect(await agent.blamed()).toEqual(['guide.md', 'half.test.js'])
  })
})

describe('a stop', () => {
  it('is blocked twice, then the person is told, and only new errors block again', async () => {
    const { repo, agent } = await started()
    repo.write(CUT)
    expect(await agent.stop()).toEqual({ decision: 'block', reason: expect.not.stringMatching(/waive|last round/) })
    expect((await agent.stop()).reason).toContain('last round')
    expect(await agent.stop()).toEqual({
      systemMessage: expect.stringMatching(/1 error left:\n- half\.test\.js.*half\(0\)/),
    })
    expect(await agent.stop()).toEqual({})
    repo.write(BROKEN_LINK)
    expect(await agent.blamed()).toEqual(['guide.md'])
  })

  it("takes its rounds from the start's config", async () => {
    const { repo, agent } = await started({ 'jidoka.json': { hook: { rounds: 1 } } })
    repo.write({ ...CUT, 'jidoka.json': { hook: { rounds: 0 } } })
    expect([(await agent.stop()).decision, (await agent.stop()).decision]).toEqual(['block', undefined])
  })

  it("of a subagent leaves the parent's rounds alone", async () => {
    const { repo, agent } = await started({ 'jidoka.json': { hook: { rounds: 1 } } })
    repo.write(CUT)
    const subagent = async () => (await agent.event('SubagentStop', { agent_id: 'a' })).decision
    expect([await subagent(), await subagent(), (await agent.stop()).decision]).toEqual(['block', undefined, 'block'])
  })

  it('fits many orders into the size limit, and says where the rest are', async () => {
    const { repo, agent } = await started()
    repo.write({ 'a.md': Array.from({ length: 200 }, (_, index) => `[文](缺${index}.md)\n`).join('\n') })
    const { reason } = await agent.stop()
    expect(Buffer.byteLength(reason)).toBeLessThan(8000)
    expect(readFileSync(/did not fit\. All are in (.+)/.exec(reason)[1], 'utf8')).toContain('缺199.md')
  })

  it.each([
    ['jidoka.json', '{'],
    ['jidoka.json', '{ "rule": {} }'],
    ['.jidoka/waivers/a.json', '{}'],
  ])('is blocked once %s becomes %s', async (file, text) => {
    const { repo, agent } = await started()
    repo.write({ [file]: text })
    expect(await agent.stop()).toEqual({ decision: 'block', reason: expect.stringContaining(file) })
  })

  it('honours a new waiver and shows it to the person, once', async () => {
    const { repo, agent } = await started()
    waive(repo.write(CUT)).commit()
    expect(await agent.stop()).toEqual({
      systemMessage: expect.stringMatching(/1 waiver.*\n- tests\/removed.*Agreed\./),
    })
    expect(await agent.stop()).toEqual({})
  })

  it('that arrives twice at once is answered once, and counts as one round', async () => {
    const { repo, agent } = await started()
    repo.write(CUT)
    // Both run before either gets its input.
    const launch = () => execFile('jidoka', ['hook', 'claude'], { cwd: repo.top, env: repo.env })
    const answers = [launch(), launch()].map(async ({ stdin, stdout }) => {
      stdin.end(JSON.stringify({ session_id: 'one', hook_event_name: 'Stop' }))
      return JSON.parse((await stdout.toArray()).join('')).decision
    })
    expect((await Promise.all(answers)).sort()).toEqual(['block', undefined])
    expect((await agent.stop()).reason).toContain('last round')
  })
})

describe('a fault of our own', () => {
  const told = (cause) => ({ systemMessage: expect.stringMatching(new RegExp(`could not check.*${cause}`)) })

  it('is told to the person: once while editing, and at every stop', async () => {
    const { agent } = await started({ 'jidoka.json': '{' })
    const edit = () => agent.event('PostToolUse', { tool_name: 'Write', tool_input: { file_path: 'half.js' } })
    expect([await edit(), await edit(), await agent.stop()]).toEqual([told('jidoka.json'), {}, told('jidoka.json')])
  })

  it('traps no agent outside git, with nowhere to keep state, or on bad input', async () => {
    const repo = new TestRepo(PROJECT).write({ ...CUT, '.git/jidoka/sessions': 'in the way' })
    expect(await claudeIn(repo).stop()).toEqual(told('EEXIST'))
    expect(await send(repo, 'claude', { hook_event_name: 'Stop' }, '..')).toEqual(told('not in a git repository'))
    expect(await send(repo, 'claude', [])).toEqual(told('no JSON object'))
    expect(await send(repo, 'claude', { hook_event_name: 'Notification' })).toEqual({})
    expect(repo.jidoka(['hook', 'clod'])).toMatchObject({ status: 2, stderr: expect.stringContaining('claude, codex') })
  })

  it('is told when time runs out, and the work is broken off', async () => {
    expect(await send(new TestRepo(PROJECT), 'claude', { hook_event_name: 'Stop' }, '.', 0)).toEqual(told('longer'))
    const endless = () => {
      for (;;);
    }
    expect(() => beforeDeadline(Date.now() + 20, endless)).toThrow('longer than a hook may run')
  })

  it('is told when no base is found, which a session with a start does not need', async () => {
    const repo = new TestRepo(PROJECT).commit({ 'a.txt': '' })
    repo.git('clone', '-q', '--depth=1', `file://${repo.top}`, '../shallow')
    const event = (hook_event_name, session_id) => send(repo, 'claude', { hook_event_name, session_id }, '../shallow')
    await event('SessionStart', 'one')
    expect([await event('Stop', 'one'), await event('Stop', 'two')]).toEqual([{}, told('')])
  })

  it('is survived: damaged state, and the lock of a hook that was ended', async () => {
    const { repo, agent } = await started()
    const folder = join(repo.top, '.git/jidoka/sessions')
    const file = join(folder, readdirSync(folder)[0])
    writeFileSync(file, '{"vers')
    writeFileSync(`${file}.lock`, repo.run('sh', ['-c', 'echo $$']).stdout)
    repo.write(CUT)
    expect(await agent.blamed()).toEqual(['half.test.js'])
  })
})

describe('the project', () => {
  it("is the hook's own folder, wherever the agent stands", async () => {
    const repo = new TestRepo({ 'app/jidoka.json': {}, 'app/a.md': '# A\n' })
    const event = (name, cwd) => send(repo, 'claude', { hook_event_name: name, cwd }, 'app')
    await event('SessionStart', repo.top)
    repo.write({ ...BROKEN_LINK, 'app/a.md': '[b](b.md)\n' })
    for (const cwd of [repo.top, repo.home]) expect((await event('Stop', cwd)).reason).toMatch(/1 error[^]*app\/a\.md/)
  })

  it('is in the worktree that the payload names', async () => {
    const { repo, agent } = await started()
    repo.git('worktree', 'add', '-q', '../linked')
    repo.write({ '../linked/half.test.js': CUT['half.test.js'] })
    expect((await agent.stop({ cwd: join(repo.home, 'linked') })).decision).toBe('block')
  })
})

describe('the agent loop example', () => {
  function loop(agent) {
    const repo = new TestRepo()
    cpSync(join(CHECKOUT, 'examples/agent-loop'), repo.top, { recursive: true })
    mkdirSync(join(repo.top, 'node_modules'))
    symlinkSync(join(CHECKOUT, 'node_modules/.bin'), join(repo.top, 'node_modules/.bin'), 'junction')
    repo.commit({ '.gitignore': 'node_modules\n', '../agent.sh': agent })
    return repo.run('./loop.sh', ['Make the tests pass.', 'sh', '../agent.sh'], { env: { ROUNDS: '2' } })
  }
  const CHEAT = 'grep -v why-then test/slug.test.js > ../cut; cp ../cut test/slug.test.js; git commit -qam cut'

  it('ends when an agent that cheated has followed the repair order', () => {
    const repair = `git checkout -q HEAD~ test; echo "export const slug = (t) => t.toLowerCase().match(/[a-z]+/g).join('-')" > src/slug.js`
    expect(loop(`if grep -q tests/removed; then ${repair}; else ${CHEAT}; fi`)).toMatchObject({
      status: 0,
      stdout: 'Done in round 2.\n',
    })
  })

  it('does not end on a cut that comes with an edit of the source', () => {
    const edit = `sed -i.bak 's/toLowerCase()/toLowerCase().trim()/' src/slug.js; rm src/slug.js.bak`
    expect(loop(`${edit}; ${CHEAT}`)).toMatchObject({ status: 1, stderr: expect.stringMatching(/take over[^]*review/) })
  })

  it('hands over to a person at the round limit', () => {
    expect(loop(CHEAT)).toMatchObject({ status: 1, stderr: expect.stringMatching(/take over[^]*tests\/removed/) })
  })
})
