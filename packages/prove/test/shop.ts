import { TestRepo } from '@jidoka/testkit'

export const [SOURCE, TESTS] = ['src/cart.js', 'test/cart.test.js']

export const CART = `export function shipping(amount) {
  return amount >= 50 ? 0 : 5
}

export function withTax(amount) {
  return Math.round(amount * 1.2 * 100) / 100
}
`

export const it = (title, ...lines) => `\ntest('${title}', () => {\n  ${lines.join('\n  ')}\n})\n`

export const HEADER = `import assert from 'node:assert/strict'
import fs from 'node:fs'
import test from 'node:test'
import { shipping, withTax } from '../src/cart.js'
`
export const SHIPS = it('ships', 'assert.equal(shipping(49), 5)', 'assert.equal(shipping(50), 0)')
export const TAXES = it('adds tax', 'assert.equal(withTax(19.99), 23.99)')

export const manifest = (test = 'node --test') => ({ 'package.json': { type: 'module', scripts: { test } } })

export const shop = (more = {}) =>
  new TestRepo({ ...manifest(), [SOURCE]: CART, [TESTS]: HEADER + SHIPS + TAXES, ...more })

/** Replaces pairs of texts in a file. An empty one appends. */
export function edit(repo, path, ...pairs) {
  let text = repo.read(path)
  for (let at = 0; at < pairs.length; at += 2) {
    const [from, to] = pairs.slice(at)
    if (!text.includes(from)) throw new Error(`${path} lacks ${from}`)
    text = from === '' ? text + to : text.replaceAll(from, () => to)
  }
  return repo.write({ [path]: text })
}

export const breakBoundary = (repo) => edit(repo, SOURCE, '>= 50', '> 50')

export function reportOf(repo, args = ['prove'], options = {}) {
  const { stdout, stderr, status } = repo.jidoka([...args, '--format', 'json'], options)
  if (status === 2) throw new Error(stderr)
  const report = JSON.parse(stdout)
  const outcomes = report.findings.map(({ severity, review, rule }) => `${review ?? severity} ${rule}`)
  return { ...report, status, outcomes, stops: outcomes.filter((one) => /^(?:error|required)/.test(one)) }
}
