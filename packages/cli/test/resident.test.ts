import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { afterEach, describe, expect, it, vi } from 'vitest'

const test = (line) => `import { fare } from './fare.js'\ntest('页', () => {\n  expect(fare(1)).toBe(1)\n${line}})\n`
const FILES = { 'fare.js': 'export const fare = (zone) => zone\n', 'fare.test.js': test('  expect(fare(2)).toBe(2)\n') }
const FILLER = Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`data/${n}.txt`, '']))
const PATIENT = { timeout: 60_000, interval: 100 }

describe.runIf(process.platform !== 'win32')('the resident', () => {
  let repo, folder
  const log = () => readFileSync(join(repo.home, 'log'), 'utf8')
  const sockets = () => (existsSync(folder) ? readdirSync(folder) : [])
  const residents = () => [...log().matchAll(/resident (\d+)/g)].map(([, pid]) => Number(pid))

  function open(files = {}) {
    repo = new TestRepo({ ...FILES, ...files }).write({ 'fare.test.js': test('') })
    folder = join(repo.top, '.git/jidoka/resident')
    writeFileSync(join(repo.home, 'log'), '')
    // Each process that loads the CLI says so, and a resident says when it ends.
    writeFileSync(
      join(repo.home, 'probe.cjs'),
      `const [vm, fs] = [require('node:vm'), require('node:fs')]
       const log = fs.openSync(${JSON.stringify(join(repo.home, 'log'))}, fs.constants.O_WRONLY | fs.constants.O_APPEND)
       const note = (line) => fs.writeSync(log, line + '\\n')
       const isResident = process.argv[2] === '--serve'
       if (isResident) process.on('exit', () => note('ended'))
       vm.Script = class extends vm.Script {
         constructor(code, options) { super(code, options); if (options?.filename) note(isResident ? 'resident ' + process.pid : 'cold') }
       }`,
    )
  }

  const check = (args = [], env = {}) => run(['check', ...args], env)

  function hook(session, fields, env = {}) {
    return run(['hook', 'claude'], env, JSON.stringify({ session_id: session, cwd: repo.top, ...fields }))
  }

  function run(args, env, input) {
    const before = log().split('cold').length
    const { status, stdout, stderr } = repo.jidoka(args, {
      input,
      env: { CI: '', NODE_OPTIONS: `--require ${JSON.stringify(join(repo.home, 'probe.cjs'))}`, ...env },
    })
    return { status, stdout, stderr, isCold: log().split('cold').length > before }
  }

  async function start() {
    open(FILLER)
    expect(check()).toMatchObject({ status: 1, isCold: true })
    // It is there as the check ends, so that a script which then deletes the repository meets no new file.
    expect(sockets()).toHaveLength(1)
    await vi.waitFor(() => expect(check().isCold).toBe(false), PATIENT)
  }

  afterEach(() => rmSync(folder, { recursive: true, force: true }))

  it('gives what a cold run does as files, the index and the config change', async () => {
    await start()
    const steps = [
      () => [],
      () => (repo.git('add', '--all'), ['--staged', '--format', 'json']),
      () => (repo.write({ 'a.md': '[a](gone.md)\n' }), ['--format=agent']),
      () => (repo.git('commit', '--message=Drop'), repo.write({ 'a.md': null }), ['--base', 'HEAD']),
      () => (repo.write({ 'jidoka.json': { rules: { 'tests/removed': 'off' } } }), ['--base', 'HEAD~']),
    ]
    const statuses = steps.map((step) => {
      const args = step()
      const cold = check(args, { JIDOKA_NO_RESIDENT: '1' })
      expect(check(args)).toEqual({ ...cold, isCold: false })
      return cold.status
    })
    expect(statuses).toEqual([1, 1, 1, 0, 1])
  })

  it('reads the index that a commit names, and colours for the asker', async () => {
    await start()
    const env = { GIT_INDEX_FILE: join(repo.top, '.git/other'), FORCE_COLOR: '1' }
    repo.run('git', ['add', '--all'], { env })
    expect(check(['--staged'], env)).toMatchObject({
      status: 1,
      isCold: false,
      stdout: expect.stringContaining('\x1b['),
    })
    expect(check(['--staged'])).toMatchObject({ status: 0, isCold: false })
  })

  it('leaves a refusal and a plugin to the asker', async () => {
    await start()
    expect(check(['--base', 'nowhere'])).toMatchObject({
      status: 2,
      isCold: true,
      stderr: expect.stringContaining('nowhere'),
    })
    await vi.waitFor(() => expect(check().isCold).toBe(false), PATIENT)
    const plugin = "console.error('loaded')\nmodule.exports = { name: 'own', prefix: 'own', rules: [] }\n"
    repo.write({ 'own.cjs': plugin, 'jidoka.json': { plugins: ['./own.cjs'] } })
    repo.git('add', '--all')
    repo.git('commit', '--message=Plug in')
    expect(check(['--base', 'HEAD'])).toMatchObject({ status: 0, isCold: true, stderr: 'loaded\n' })
  })

  describe("for an agent's hook", () => {
    const SHELL = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'git commit -n -m 页' } }
    const EDIT = { hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_input: { file_path: 'fare.test.js' } }

    it('starts after an edit, and answers edits and commands as a cold run does', async () => {
      open(FILLER)
      const cold = hook('first', EDIT)
      expect(cold).toMatchObject({ isCold: true, stdout: expect.stringContaining('tests/removed') })
      await vi.waitFor(() => expect(hook('first', SHELL).isCold).toBe(false), PATIENT)
      expect(hook('second', EDIT)).toEqual({ ...cold, isCold: false })
      expect(hook('second', EDIT).stdout).not.toContain('tests/removed')
      expect(hook('second', SHELL)).toEqual({ ...hook('second', SHELL, { JIDOKA_NO_RESIDENT: '1' }), isCold: false })
    })

    it('leaves the stop, a bad event and a plugin to the asker, with the input whole', async () => {
      await start()
      const stop = hook('first', { hook_event_name: 'Stop' })
      expect(stop.isCold).toBe(true)
      expect(JSON.parse(stop.stdout)).toMatchObject({ decision: 'block' })
      expect(run(['hook', 'claude'], {}, '{')).toEqual(run(['hook', 'claude'], { JIDOKA_NO_RESIDENT: '1' }, '{'))
      repo.write({ 'own.cjs': "module.exports = { name: 'own', prefix: 'own', rules: [] }\n" })
      repo.write({ 'jidoka.json': { plugins: ['./own.cjs'] } })
      repo.git('add', 'own.cjs', 'jidoka.json')
      repo.git('commit', '--message=Plug in')
      expect(hook('second', EDIT)).toMatchObject({ isCold: true, stdout: expect.stringContaining('tests/removed') })
    })
  })

  it('is private, and is not asked where others could reach it', async () => {
    await start()
    expect(statSync(folder).mode & 0o777).toBe(0o700)
    chmodSync(folder, 0o755)
    expect(check()).toMatchObject({ status: 1, isCold: true })
  })

  it('is not needed: a run goes on after its death', async () => {
    await start()
    for (const pid of residents()) repo.run('kill', ['-9', String(pid)])
    expect(check()).toMatchObject({ status: 1, isCold: true })
  })

  it('is replaced when it does not answer, unless it has only just started', async () => {
    await start()
    repo.run('kill', ['-9', String(residents()[0])])
    const socket = join(folder, sockets()[0])
    const { mtimeMs } = statSync(socket)
    check()
    expect(statSync(socket).mtimeMs).toBe(mtimeMs)
    utimesSync(socket, 0, 0)
    await vi.waitFor(() => expect(check().isCold).toBe(false), PATIENT)
    expect(residents()).toHaveLength(2)
  })

  it('ends when its socket goes', async () => {
    await start()
    rmSync(folder, { recursive: true })
    await vi.waitFor(() => expect(log().match(/ended/g)).toHaveLength(residents().length), PATIENT)
  })

  it('starts neither in a small repository, nor in CI, nor without the cache', async () => {
    open()
    check()
    repo.write(FILLER)
    check([], { CI: 'true' })
    check(['--no-cache'])
    check(['--staged'])
    check()
    expect(sockets()).toHaveLength(1)
    await vi.waitFor(() => expect(residents()).toHaveLength(1), PATIENT)
  })
})
