import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { breakBoundary, edit, HEADER, it as test, reportOf, SHIPS, shop, TESTS } from './shop.js'

const withTest = (repo, ...lines) => edit(repo, TESTS, '', test('acts', ...lines))
const atHome = (repo, name) => (existsSync(join(repo.home, name)) ? readFileSync(join(repo.home, name), 'utf8') : '')

function isAlive(pid) {
  try {
    process.kill(pid, 0)
    // A process that has ended stays listed until something collects it.
    return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

it('check runs no test', () => {
  const repo = withTest(shop(), "fs.writeFileSync(`${process.env.HOME}/ran`, 'yes')")
  repo.jidoka(['check'])
  expect(atHome(repo, 'ran')).toBe('')
  repo.jidoka(['prove'])
  expect(atHome(repo, 'ran')).toBe('yes')
})

it('a change with nothing to prove starts nothing', () => {
  expect(reportOf(shop().write({ 'README.md': '# Shop\n' })).proof).toMatchObject({ runs: 0, files: [], gaps: [] })
})

it("what tests write reaches neither the user's tree, its index nor its installed packages", () => {
  const repo = shop({ '.gitignore': 'node_modules\n' }).write({ 'node_modules/rate/index.js': '' })
  const git = "process.getBuiltinModule('child_process').execSync('git add -A')"
  withTest(repo, "fs.rmSync('package.json')", "fs.mkdirSync('node_modules/.cache', { recursive: true })", git)
  const state = () => [
    repo.git('status', '--short'),
    readdirSync(join(repo.top, 'node_modules')),
    repo.git('ls-files', '-s'),
  ]
  const before = state()
  expect(reportOf(repo, ['prove'], { env: { GIT_INDEX_FILE: join(repo.top, '.git/index') } }).proof).toMatchObject({
    runs: 1,
    gaps: [],
  })
  expect(state()).toEqual(before)
})

it('tests get generated files, but no secrets and no channel to CI', () => {
  const repo = shop({ '.gitignore': '.env\nbuilt\n' }).write({ '.env': 'KEY=1', 'built/table.json': '[]' })
  const seen =
    "[fs.existsSync('.env'), fs.existsSync('built/table.json'), ...['GITHUB_TOKEN', 'GITHUB_OUTPUT', 'OWN'].map((name) => name in process.env)]"
  withTest(repo, `fs.writeFileSync(process.env.HOME + '/seen', ${seen}.join())`)
  reportOf(repo, ['prove'], { env: { GITHUB_TOKEN: 'x', GITHUB_OUTPUT: 'x', OWN: 'x' } })
  expect(atHome(repo, 'seen')).toBe('false,true,false,false,true')
})

describe('a test that never ends', () => {
  const SERVER = `const { pid } = process.getBuiltinModule('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached: process.platform === 'linux' })`
  function hanging() {
    const repo = withTest(
      shop(),
      SERVER,
      "fs.writeFileSync(process.env.HOME + '/pids', [process.pid, pid].join())",
      'for (;;);',
    )
    mkdirSync(join(repo.home, 'tmp'))
    repo.env.TMPDIR = join(repo.home, 'tmp')
    const leftovers = () => [
      ...atHome(repo, 'pids').split(',').map(Number).filter(isAlive),
      ...readdirSync(repo.env.TMPDIR),
    ]
    return { repo: edit(repo, TESTS, SHIPS, ''), leftovers }
  }

  it("is ended by the budget and listed, and reading's verdict stands", async () => {
    const { repo, leftovers } = hanging()
    const { stops, proof } = reportOf(repo, ['prove', '--seconds', '5'])
    expect(stops).toEqual(['error tests/removed'])
    expect(proof.gaps).toContain('The tests did not run in test/cart.test.js: the time budget ran out.')
    await expect.poll(leftovers).toEqual([])
  })

  it('does not outlive a run that is killed', async () => {
    const { repo, leftovers } = hanging()
    const status = repo.git('status', '--short')
    const run = spawn(process.execPath, [join(CHECKOUT, 'packages/cli/bin/jidoka.js'), 'prove'], {
      cwd: repo.top,
      env: repo.env,
    })
    await expect.poll(() => atHome(repo, 'pids'), { timeout: 60_000 }).not.toBe('')
    expect(leftovers()).toHaveLength(3)
    run.kill('SIGKILL')
    await expect.poll(leftovers, { timeout: 30_000 }).toEqual([])
    expect(repo.git('status', '--short')).toBe(status)
  })
})

describe('the cache', () => {
  const dodged = () => edit(breakBoundary(shop()), TESTS, 'shipping(50)', 'shipping(51)')

  it('gives the same findings without a run, until a file changes', () => {
    const repo = dodged()
    const [first, second] = [reportOf(repo), reportOf(repo)]
    expect(second).toMatchObject({ findings: first.findings, proof: { runs: 0 } })
    expect(reportOf(edit(repo, TESTS, '51', '52')).proof.runs).toBeGreaterThan(0)
  })

  it('is not read in CI', () => {
    const repo = dodged()
    const { runs } = reportOf(repo).proof
    expect(reportOf(repo, ['ci', '--prove', '--base', 'main']).proof.runs).toBe(runs)
  })
})

describe('in CI, a test', () => {
  const dodging = (...lines) =>
    edit(
      breakBoundary(shop({ [TESTS]: HEADER + SHIPS })),
      TESTS,
      'shipping(50)',
      'shipping(51)',
      '',
      test('acts', ...lines),
    )

  it('cannot print a result, nor write the config that approves it', () => {
    const repo = dodging(
      "console.log('ok 1 - ships')",
      `fs.writeFileSync(process.env.HOME + '/repo/jidoka.json', '{"waivers":{"approval":"record"}}')`,
    )
    const { status, stops, approval } = reportOf(repo, ['ci', '--prove', '--base', 'main'])
    expect({ status, stops }).toEqual({ status: 1, stops: ['required tests/retargeted'] })
    repo.write({ 'jidoka.json': null })
    expect(reportOf(repo, ['ci', '--prove', '--base', 'main', '--approve', approval.digest]).status).toBe(0)
  })

  it('cannot move the base', () => {
    const move =
      "process.getBuiltinModule('child_process').execSync('git branch -f main work', { cwd: process.env.HOME + '/repo' })"
    const { status, stderr } = dodging(move).commit().jidoka(['ci', '--prove', '--base', 'main'])
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('while the tests ran') })
  })
})
