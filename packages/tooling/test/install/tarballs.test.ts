import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { CHECKOUT } from '@jidoka/testkit'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { expectEveryHost, inEslint, inRemark, npm, projectAfter } from './project.js'

const TARBALLS = mkdtempSync(join(tmpdir(), 'jidoka-tarballs-'))
const tarballOf = (name) =>
  join(
    TARBALLS,
    readdirSync(TARBALLS).find((file) => new RegExp(`^${name}-\\d`).test(file)),
  )
const workspaces = (...names) => names.map((name) => tarballOf(`jidoka-${name}`))
const projectWith = (...tarballs) => projectAfter(['install', ...tarballs])

beforeAll(() => {
  npm(CHECKOUT, 'pack', '--workspaces', '--ignore-scripts', '--pack-destination', TARBALLS)
})
afterAll(() => rmSync(TARBALLS, { recursive: true }))

it('installs from the tarballs of the workspaces', () => {
  const published = readdirSync(TARBALLS).filter((file) => !/testkit|tooling|bench/.test(file))
  expectEveryHost(projectWith(...published.map((file) => join(TARBALLS, file))), '@jidoka/preset')
})

describe('a plugin alone, with only its own dependencies', () => {
  it('ratchet runs in the engine', () => {
    const repo = projectWith(...workspaces('core', 'syntax', 'ratchet'))
      .commit({ 'jidoka.json': null })
      .write({
        'ui/view.js': '/* eslint-disable */\nexport const view = 1\n',
        'run.js': `import { check, Repository } from '@jidoka/core/engine'
import ratchet from '@jidoka/ratchet'
console.log(check(new Repository('.'), { plugins: [ratchet] }).findings.map(({ rule }) => rule).join())`,
      })
    expect(repo.run(process.execPath, ['run.js']).stdout).toBe('ratchet/suppression\n')
  })

  it("the rule tester runs a rule's example", () => {
    const repo = projectWith(...workspaces('core', 'syntax', 'ratchet')).write({
      'run.js': `import { ruleTester } from '@jidoka/core/testing'
import ratchet from '@jidoka/ratchet'
ruleTester(ratchet, 'ratchet/config').example()`,
    })
    expect(repo.run(process.execPath, ['run.js'])).toMatchObject({ status: 0, stderr: '' })
  })

  it('prove runs the tests from a program', () => {
    const script = (test) => ({ 'shop/package.json': { scripts: { test } } })
    const repo = projectWith(...workspaces('core', 'syntax', 'test-guard', 'doc-drift', 'prove'))
      .commit({
        'jidoka.json': null,
        'shop/a.test.cjs': "require('node:test').test('a', () => {})\n",
        ...script('node --test'),
      })
      .write({
        ...script('node --test || true'),
        'run.js': `import { check, Repository } from '@jidoka/core/engine'
import proof from '@jidoka/prove'
import { prove } from '@jidoka/prove/run'
const repository = new Repository('.')
const { result } = await prove(repository, (evidenceFor) => check(repository, { plugins: [proof], base: 'HEAD', evidenceFor }))
console.log(result.findings.map(({ rule }) => rule).join())`,
      })
    expect(repo.run(process.execPath, ['run.js']).stdout).toBe('proof/hidden-failure\n')
  })

  it.each([
    ['doc-budget', 'remark', 'budget/words', 'oxc-parser'],
    ['doc-drift', 'remark', 'drift/link', '@ast-grep/napi'],
    ['doc-pairs', 'remark', 'pairs/complete', 'oxc-parser'],
    ['code-slop', 'eslint', 'code/narration', 'satteri'],
    ['layers', 'eslint', 'layers/direction', 'satteri'],
    ['test-guard', 'eslint', 'tests/removed', 'satteri'],
  ])('%s runs in %s', (name, hostName, rule, unusedParser) => {
    const repo = projectWith(...workspaces('core', 'syntax', name))
    expect({ eslint: inEslint, remark: inRemark }[hostName](repo, `@jidoka/${name}/${hostName}`)).toEqual([rule])
    const { peerDependencies } = JSON.parse(repo.read(`node_modules/@jidoka/${name}/package.json`))
    expect(peerDependencies).toHaveProperty(hostName)
    for (const absent of [unusedParser, hostName])
      expect(existsSync(join(repo.top, 'node_modules', absent))).toBe(false)
  })
})
