import type { Files } from '@jidoka/core'

export const SOURCE = 'src/cart.js'

export const shipping = (condition: string): string =>
  `export function shipping(amount) {\n  return ${condition} ? 0 : 5\n}\n`

export const manifest = (script: string): Files => ({
  'package.json': `{ "type": "module", "scripts": { "test": "${script}" } }\n`,
})

/** A test file with one test for each entry. */
export function cartTest(tests: Readonly<Record<string, string>>): Files {
  const head = `import assert from 'node:assert/strict'\nimport test from 'node:test'\nimport * as cart from '../src/cart.js'\n`
  const bodies = Object.entries(tests).map(([title, body]) => `test('${title}', () => {\n  ${body}\n})\n`)
  return { 'test/cart.test.js': `${head}\n${bodies.join('')}` }
}

export const SHIPS = { 'ships for free': 'assert.equal(cart.shipping(50), 0)' }

export const BASE: Files = { ...manifest('node --test'), [SOURCE]: shipping('amount >= 50'), ...cartTest(SHIPS) }

/** Its one test takes its input from the test command, where reading does not look. */
export const TAKES_INPUT: Files = {
  ...BASE,
  ...manifest('AMOUNT=50 node --test'),
  ...cartTest({ 'ships for free': 'assert.equal(cart.shipping(Number(process.env.AMOUNT)), 0)' }),
}
