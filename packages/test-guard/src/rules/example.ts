import type { Example } from '@jidoka/core'

export const CART = 'export const total = (prices) => prices.reduce((sum, price) => sum + price, 0)\n'
export const ADDS = 'expect(total([1, 2])).toBe(3)'
export const STARTS_AT_ZERO = 'expect(total([])).toBe(0)'

export function cartTest(lines: readonly string[], opening = 'it'): Record<string, string> {
  const body = lines.map((line) => `  ${line}\n`).join('')
  return { 'src/cart.test.js': `import { total } from './cart.js'\n\n${opening}('sums', () => {\n${body}})\n` }
}

/** The repository that the rules' examples start from. */
export const BASE: Example['base'] = { 'src/cart.js': CART, ...cartTest([ADDS, STARTS_AT_ZERO]) }
