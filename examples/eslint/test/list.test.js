import assert from 'node:assert/strict'
import test from 'node:test'
import { list } from '../src/ui/list.js'

test('lists notes up to a limit', () => {
  assert.deepEqual(list(1), ['- Water the plants'])
  assert.deepEqual(list(0), [])
})
