import { cpSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { plugins } from '@jidoka/preset'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { BROKEN_LINK, PROJECT } from './ci-fixtures.js'

const COPY = '.jidoka/presets/policy.json'
const LAX = { rules: { 'drift/link': 'warn' } }
const pin = (repo, policy) =>
  repo.write({ '../policy.json': policy }).jidoka(['init', '--yes', '--ci=none', '--preset', '../policy.json'])

function pinned(policy) {
  const repo = new TestRepo().commit(PROJECT)
  pin(repo, policy)
  repo.commit().git('switch', '-qc', 'work')
  return repo
}

describe('a pinned preset', () => {
  it('comes from beside a global jidoka, with what it extends, and then needs no install', () => {
    const repo = new TestRepo(PROJECT).write({
      '../lib/node_modules/@acme/policy/package.json': { name: '@acme/policy' },
      '../lib/node_modules/@acme/policy/jidoka.json': { extends: ['recommended', './docs.json'] },
      '../lib/node_modules/@acme/policy/docs.json': LAX,
    })
    const home = join(repo.home, 'lib/node_modules/jidoka')
    mkdirSync(home)
    for (const part of ['bin', 'dist', 'package.json'])
      cpSync(join(CHECKOUT, 'packages/cli', part), join(home, part), { recursive: true })
    symlinkSync(join(CHECKOUT, 'node_modules'), join(home, 'node_modules'), 'junction')
    const init = () => repo.run(process.execPath, [join(home, 'bin/jidoka.js'), 'init', '-y', '--preset=@acme/policy'])
    expect(init()).toMatchObject({ status: 0, stderr: '' })
    expect(init().stdout).toContain('set up already')
    expect(JSON.parse(repo.read('jidoka.json')).extends).toEqual([
      expect.stringMatching(/acme-policy\.json#sha256-\w{64}$/),
    ])

    repo.commit({ '../lib': null }).commit(BROKEN_LINK)
    expect(repo.jidoka(['ci', '--base=HEAD~'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('1 warning'),
    })
  })

  it('may be formatted, but not edited or lost', () => {
    const repo = pinned(LAX)
    const checkWith = (copy) => () => repo.write({ [COPY]: copy }).check(plugins).findings
    expect(checkWith(`\ufeff// Ours.\r\n${JSON.stringify(LAX)}\r\n`)()).toEqual([])
    expect(checkWith({})).toThrow(`${COPY} is not the preset that jidoka.json pins`)
    expect(checkWith(null)).toThrow('jidoka init --preset')
  })

  it('needs a person to move its pin, also in the report-only stage, and judges that change as it was', () => {
    const repo = pinned({ reportOnly: { until: '2999-01-01' }, locked: ['drift/link'] })
    pin(repo, { ...LAX, reportOnly: { until: '2999-06-01' } })
    expect(repo.write(BROKEN_LINK).check(plugins).findings).toMatchObject([
      { rule: 'drift/link', severity: 'error' },
      { review: 'required', message: expect.stringMatching(/is extended.*locked loses drift\/link.*error to warn/) },
    ])
    expect(repo.jidoka(['ci', '--base=main'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('jidoka-approve:'),
    })
  })

  it('needs a person to drop its pin', () => {
    const { findings } = pinned(LAX)
      .write({ 'jidoka.json': { extends: `./${COPY}` } })
      .check(plugins)
    expect(findings).toMatchObject([{ review: 'required', message: expect.stringContaining('no longer pinned') }])
  })

  it.each([
    [{ plugins: ['./own.js'] }, 'by a path'],
    [{ extends: './policy.json' }, 'extends itself'],
    [{ extends: './none.json' }, 'was not found'],
    [{ locked: ['drift/lnk'] }, 'Did you mean "drift/link"'],
  ])('is refused as %j, and nothing is written', (policy, cause) => {
    const repo = new TestRepo(PROJECT)
    expect(pin(repo, policy)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) })
    expect(repo.git('status', '--short')).toBe('')
  })
})

describe.each(['./policy.json', 'policy'])('what %s locks', (name) => {
  const POLICY = { locked: ['drift/', 'budget/words', 'waivers', 'reportOnly'], ignore: ['old/**'] }
  const FILES = {
    ...PROJECT,
    '.gitignore': 'node_modules\n',
    'policy.json': POLICY,
    'node_modules/policy/jidoka.json': POLICY,
    'lax.json': { overrides: [{ files: ['*.md'], ...LAX }] },
    'vendor/lib/README.md': '# Lib\n',
    'long.md': 'Word after word.\n\n'.repeat(400),
  }
  const load = (config) => () =>
    new TestRepo({ ...FILES, 'jidoka.json': { extends: [name], ...config } }).check(plugins).findings

  it.each([
    [LAX, 'drift/link goes from error to warn'],
    [{ rules: { 'budget/words': ['error', { max: 9000 }] } }, 'budget/words max rises'],
    [{ overrides: [{ files: ['long.md'], rules: { 'budget/words': ['error', { max: 1300 }] } }] }, '(long.md)'],
    [{ ignore: ['README.md'] }, 'ignore hides files from'],
    [{ extends: ['./lax.json', name] }, 'drift/link goes from error to warn'],
    [{ waivers: { approval: 'record' } }, 'waivers approval goes'],
    [{ reportOnly: { until: '2999-01-01' } }, 'reportOnly lets findings pass'],
  ])('cannot be loosened by %j', (config, cause) => {
    expect(load(config)).toThrow(/^jidoka\.json loosens what .*\.json locks/)
    expect(load(config)).toThrow(cause)
  })

  it('can be tightened, and leaves other rules and vendored folders free', () => {
    const rules = { 'budget/words': ['error', { max: 100 }], 'code/narration': 'off' }
    expect(load({ rules, ignore: ['vendor/**'] })()).toEqual([])
  })
})
