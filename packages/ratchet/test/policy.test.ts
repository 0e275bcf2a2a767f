import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { definePlugin, defineRule, option } from '@jidoka/core'
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import ratchet from '../src/index.js'
import { PROJECT, verdicts } from './cases.js'

const size = defineRule({
  id: 'acme/size',
  level: 'error',
  summary: 'A file is too large.',
  why: 'It is slow.',
  example: { base: {}, failing: {}, passing: {} },
  options: { max: option.integer({ description: 'The most bytes.', default: 10, looser: 'higher' }) },
  checkFile: () => [],
})
const acme = definePlugin({ name: 'acme', prefix: 'acme', rules: [size] })

function findingsWithMax(max: number) {
  const config = { rules: { 'acme/size': ['error', { max }] } }
  return new TestRepo({ ...PROJECT, 'jidoka.json': {} }).write({ 'jidoka.json': config }).check([ratchet, acme])
    .findings
}

describe('ratchet/policy', () => {
  it("blocks a higher limit of another plugin's rule, with a fingerprint for each value", () => {
    const [[first], [second]] = [findingsWithMax(20), findingsWithMax(30)]
    expect(first).toMatchObject({
      severity: 'error',
      message: 'The config is looser: acme/size max rises from 10 to 20.',
    })
    expect(second?.fingerprint).not.toBe(first?.fingerprint)
    expect(findingsWithMax(5)).toEqual([])
  })

  it('cannot be switched off by the change that it judges', () => {
    expect(verdicts({ 'jidoka.json': {} }, { 'jidoka.json': { rules: { 'ratchet/policy': 'off' } } })).toEqual([
      'error: The config is looser: ratchet/policy goes from error to off.',
    ])
  })

  it('only warns of a first config', () => {
    expect(verdicts({}, { 'jidoka.json': { ignore: ['shop'] } })).toEqual([
      'warning: The config is looser: ignore covers more files (shop/cart.py).',
    ])
  })

  it('blocks an edit to what a local plugin imports', () => {
    const base = {
      'jidoka.json': { plugins: ['./gate/plugin.mjs'] },
      'gate/plugin.mjs': "import rules from './rules.mjs'\nexport default { name: 'own', prefix: 'own', rules }\n",
      'gate/rules.mjs': 'export default []\n',
    }
    expect(verdicts(base, { 'gate/rules.mjs': 'export default [].slice(1)\n' })).toEqual([
      'error: This change edits the code of a plugin that judges it.',
    ])
  })

  it('blocks marking hand-written files as generated, and no others', () => {
    const base = { 'api/client.ts': '// @generated\n' }
    expect(verdicts(base, { '.gitattributes': 'api/** linguist-generated\nshop/** linguist-vendored\n' })).toEqual([
      'error: Hand-written files are now marked as generated or vendored: shop/cart.py.',
    ])
  })
})

describe('an installed preset', () => {
  const LOCKS = {
    'package.json': (version) => ({ devDependencies: { '@acme/house': version } }),
    'package-lock.json': (version) => ({ packages: { 'node_modules/@acme/house': { version } } }),
    'pnpm-lock.yaml': (version) => `packages:\n\n  '@acme/house@${version}':\n    resolution: {}\n`,
    'yarn.lock': (version) => `"@acme/house@*":\n  version "${version}"\n`,
    'bun.lock': (version) => `{ "packages": { "@acme/house": ["@acme/house@${version}", "", {}] } }`,
  }
  const LAX = { rules: { 'ratchet/suppression': 'off' } }
  const installed = (version, preset) => ({
    'node_modules/@acme/house/package.json': { name: '@acme/house', version },
    'node_modules/@acme/house/jidoka.json': preset,
  })
  const BASE = { ...PROJECT, '.gitignore': 'node_modules\n', 'jidoka.json': { extends: '@acme/house' } }
  const SILENCED = { 'src/cart.ts': '// @ts-nocheck\nexport const total = 1\n' }
  const outcomes = (repo) =>
    repo
      .check(ratchet)
      .findings.map(({ rule, review, severity }) => `${rule} ${review ?? severity}`)
      .sort()

  it.each(Object.keys(LOCKS))('does not judge the change that upgrades it in %s', (file) => {
    const repo = new TestRepo({ ...BASE, [file]: LOCKS[file]('1.0.0') })
    repo.write({ ...installed('2.0.0', LAX), ...SILENCED, [file]: LOCKS[file]('2.0.0') })
    expect(outcomes(repo)).toEqual(['ratchet/policy required', 'ratchet/suppression error'])
    expect(repo.check(ratchet).findings.find(({ rule }) => rule === 'ratchet/policy').message).toBe(
      'The preset @acme/house moves to 2.0.0, which may be looser. With it, ratchet/suppression goes from error to off.',
    )
  })

  it("judges an upgrade by the base's version where that is installed", () => {
    const repo = new TestRepo({ ...BASE, 'package.json': LOCKS['package.json']('1.0.0') })
    repo.write({ ...installed('1.0.0', LAX), ...SILENCED, 'package.json': LOCKS['package.json']('2.0.0') })
    expect(outcomes(repo)).toEqual(['ratchet/policy required'])
  })

  it('keeps judging when other packages move, or a first lock file is written', () => {
    const manifest = (other) => ({
      'package.json': { devDependencies: { '@acme/house': '^1.0.0', '@acme/house-b': other } },
    })
    const repo = new TestRepo({ ...BASE, ...manifest('1') })
    repo.write({ ...installed('1.2.0', LAX), ...SILENCED, ...manifest('2'), 'yarn.lock': LOCKS['yarn.lock']('1.2.0') })
    expect(outcomes(repo)).toEqual([])
  })

  it("is read from each side where it is one of the repository's own packages", () => {
    const repo = new TestRepo({ ...BASE, 'house/package.json': { name: '@acme/house' }, 'house/jidoka.json': {} })
    repo.write({ 'house/jidoka.json': LAX, 'node_modules/@acme/.keep': '', ...SILENCED })
    symlinkSync(join(repo.top, 'house'), join(repo.top, 'node_modules/@acme/house'), 'junction')
    expect(outcomes(repo)).toEqual(['ratchet/policy error', 'ratchet/suppression error'])
  })
})
