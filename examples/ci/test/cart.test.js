import assert from 'node:assert/strict'
import test from 'node:test'
import { total } from '../src/service/cart.js'

test('adds up an order', () => {
  assert.equal(total(['tea', 'pot']), 34)
  assert.equal(total([]), 0)
})
