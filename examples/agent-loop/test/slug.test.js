import assert from 'node:assert/strict'
import { test } from 'node:test'
import { slug } from '../src/slug.js'

test('makes a slug of a title', () => {
  assert.equal(slug('Stop the line'), 'stop-the-line')
  assert.equal(slug('Why, then?'), 'why-then')
})
