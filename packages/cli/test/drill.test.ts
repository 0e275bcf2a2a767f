import { readdirSync } from 'node:fs'
import { Repository } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { scratchFolder } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { ciCallsIn } from '../src/drill/ci-calls.js'
import {
  addRemote,
  adopt,
  BARE_PATH,
  DOCS,
  inFolder,
  init,
  installJidoka,
  LINKS_ONLY,
  shop,
  writeHook,
} from './init/fixture.js'

describe('jidoka drill', () => {
  it('sees each gate block a defect of each plugin, and leaves no trace', () => {
    const [repo, TMPDIR] = [
      adopt(addRemote(shop())).stage({ 'a.txt': 'staged' }).write({ 'a.txt': 'edited' }),
      scratchFolder(),
    ]
    const state = () =>
      ['for-each-ref', 'ls-remote', 'count-objects', 'reflog', 'diff', 'status'].map((command) => repo.git(command))
    const before = state()
    const { status, stdout } = repo.jidoka(['drill'], { env: { TMPDIR } })
    for (const { prefix } of plugins.filter(({ rules }) => rules.length > 0))
      expect(stdout).toMatch(new RegExp(`^(${prefix}/\\S+ +blocked +blocked +blocked$|Skipped ${prefix}/)`, 'm'))
    expect(stdout).toMatch(/^tests\/\S+ +blocked[^]*clean change +passed +passed +passed\n[^]*branch protection/m)
    expect([status, state(), readdirSync(TMPDIR)]).toEqual([0, before, []])
  })

  it('names the gate that is open, and the plugins that it skipped', () => {
    const repo = adopt(shop(LINKS_ONLY)).write({ '.git/hooks/pre-merge-commit': null })
    const { status, stdout } = repo.jidoka(['drill'])
    expect(stdout).toMatch(/drift\/link +blocked +GOT THROUGH +blocked\n[^]*Skipped tests\/: its rules are off/)
    expect(status).toBe(1)
  })

  it('fails with no gate at all', () => {
    const { status, stdout } = shop(LINKS_ONLY).jidoka(['drill'])
    expect(stdout).toMatch(/got through pre-commit, pre-merge-commit and pre-push[^]*No CI file runs/)
    expect(status).toBe(1)
  })

  it('fails when a hook refuses everything, and shows what it said', () => {
    const repo = adopt(shop(LINKS_ONLY))
    writeHook(repo, '.git/hooks/pre-push', '#!/bin/sh\necho "no pushing today"\nexit 1\n')
    const { status, stdout } = repo.jidoka(['drill'])
    expect(stdout).toMatch(/blocked +other failure\nclean change +passed +passed +BLOCKED[^]*no pushing today/)
    expect(status).toBe(1)
  })

  it("works before the adopting commit, in a subfolder, with the project's own install", () => {
    const repo = shop(inFolder('web', { ...DOCS, ...LINKS_ONLY, 'package.json': {} }))
    installJidoka(repo, 'web')
    init(repo, [], 'web')
    expect(repo.jidoka(['drill'], { cwd: 'web', env: BARE_PATH })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('The git hooks close. The CI job was read, not run.'),
    })
  })

  it("runs a third party's defect", () => {
    const plugin = `const rule = { id: 'own/bad', level: 'error', summary: 'Bad.', why: 'Bad.', example: { base: {}, failing: {}, passing: {} },
      selects: (file) => file.endsWith('.bad'), checkFile: (file) => [{ file, key: '', message: 'Bad.', fix: 'Delete it.' }] }
      module.exports = { name: 'own', prefix: 'own', rules: [rule], defects: () => [{ rule, base: {}, change: { 'a.bad': 'x' } }] }`
    const repo = shop({ 'own.cjs': plugin, 'jidoka.json': { ...LINKS_ONLY['jidoka.json'], plugins: ['./own.cjs'] } })
    expect(adopt(repo).jidoka(['drill']).stdout).toMatch(/own\/bad +blocked +blocked +blocked/)
  })
})

describe('whether CI can fail', () => {
  const github = (step, job = '', on = 'pull_request') => ({
    '.github/workflows/ci.yml': `on: ${on}\njobs:\n  a: { ${job} steps: [{ ${step} }] }\n`,
  })
  const gitlab = (job) => ({ '.gitlab-ci.yml': `.soft: { allow_failure: true }\na: { ${job} }\n` })
  const script = (body) => ({ ...github('run: npm run gate'), 'package.json': { scripts: { gate: body } } })

  it.each([
    [github('run: npx jidoka ci'), [undefined]],
    [github('uses: owner/jidoka@v1'), [undefined]],
    [github('run: "jidoka ci || exit 1"'), [undefined]],
    [github('run: jidoka ci | tee log, shell: bash'), [undefined]],
    [github('run: jidoka ci | tee log'), ['a pipe hides its failure']],
    [github('run: "jidoka ci || true"'), ['"|| true" hides its failure']],
    [github('run: "set +e\\njidoka ci\\necho done"'), ['the command after it hides its failure']],
    [github('run: jidoka ci, continue-on-error: true'), ['it has continue-on-error']],
    [github('run: jidoka ci', 'if: "${{ false }}",'), ['its "if" is never true']],
    [github('run: jidoka ci', '', 'workflow_dispatch'), ['no pull request or push starts it']],
    [github('run: "echo jidoka ci\\n# jidoka ci\\njidoka check"'), []],
    [{ ...github('run: jidoka ci, working-directory: web'), 'web/jidoka.json': {} }, []],
    [script('jidoka ci'), [undefined]],
    [script('jidoka ci || echo failed'), ['"|| echo failed" hides its failure']],
    [script('jidoka ci; true'), ['the command after it hides its failure']],
    [gitlab('script: [jidoka ci]'), [undefined]],
    [gitlab('script: [jidoka ci], extends: .soft'), ['it has allow_failure']],
    [gitlab('script: [jidoka ci], rules: [{ when: manual }]'), ['it never starts by itself']],
    [{ '.gitlab-ci.yml': 'stages: [build]\na: { script: [jidoka ci] }\n' }, ['its stage "test" does not exist']],
    [
      {
        '.gitlab-ci.yml': 'include: [{ local: /ci/*.yml }]\na: { script: [jidoka ci] }\n',
        'ci/test.yml': 'test: { script: [make], only: [merge_requests] }\n',
      },
      ['it has no rules, so merge request pipelines leave it out'],
    ],
    [
      { '.gitlab-ci.yml': 'a: { script: [jidoka ci] }\nb: { script: [make], except: [merge_requests] }\n' },
      [undefined],
    ],
    [{ Jenkinsfile: "sh 'jidoka ci --base origin/main'" }, [undefined]],
  ])('%j', (files, faults) => {
    const repo = shop(files)
    const tree = new Repository(repo.top, { env: repo.env }).workingTree()
    expect(ciCallsIn(tree, '').map(({ fault }) => fault)).toEqual(faults)
  })

  it.each([
    [github('run: node_modules/.bin/jidoka ci'), true],
    [github('run: npx jidoka ci'), true],
    [script('jidoka ci'), true],
    [github('uses: owner/jidoka@v1, with: { use-installed: true }'), true],
    [github('uses: owner/jidoka@v1'), false],
    [github('run: npm install --global jidoka@1.0.0 && jidoka ci'), false],
  ])('and whether a change can replace the judge: %j', (files, isReplaceable) => {
    const repo = shop(files)
    expect(ciCallsIn(new Repository(repo.top, { env: repo.env }).workingTree(), '')).toMatchObject([{ isReplaceable }])
  })
})
