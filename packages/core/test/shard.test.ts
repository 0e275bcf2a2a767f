import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { scratchFolder } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { Shard } from '../src/snapshot/shard.js'

const valuesIn = (file, ...keys) => keys.map((key) => new Shard(file).get(key))

it('keeps the values of runs that overlap', () => {
  const file = join(scratchFolder(), 'shard')
  const runs = [new Shard(file), new Shard(file)]
  expect(runs.map((run) => run.get('a'))).toEqual([undefined, undefined])
  runs[0].set('a', JSON.stringify('文\n')).save()
  runs[1].set('b', JSON.stringify([2])).save()
  expect(valuesIn(file, 'a', 'b')).toEqual(['文\n', [2]])
})

it('gives no wrong value wherever a write is cut off or a byte is changed, and mends the file', () => {
  const file = join(scratchFolder(), 'shard')
  new Shard(file).set('a', JSON.stringify(11)).save()
  new Shard(file).set('b', JSON.stringify(22)).save()
  const whole = readFileSync(file)
  for (let at = 0; at < whole.length; at += 1) {
    for (const damaged of [whole.subarray(0, at), whole.map((byte, index) => (index === at ? byte ^ 1 : byte))]) {
      writeFileSync(file, damaged)
      new Shard(file).set('c', JSON.stringify(33)).save()
      const [a, b, c] = valuesIn(file, 'a', 'b', 'c')
      expect([a ?? 11, b, c]).toEqual([11, undefined, 33])
    }
  }
})

it('stays under 4 MB by dropping the oldest values', () => {
  const file = join(scratchFolder(), 'shard')
  const large = 'x'.repeat(900_000)
  for (const key of 'abcdefg') {
    new Shard(file).set(key, JSON.stringify(large)).save()
    expect(statSync(file).size).toBeLessThan(4 * 2 ** 20)
  }
  expect(valuesIn(file, 'a', 'g').map(Boolean)).toEqual([false, true])
})
