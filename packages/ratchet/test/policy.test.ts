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
