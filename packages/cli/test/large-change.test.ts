import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'

const testsWith = (matcher) =>
  Object.fromEntries(
    Array.from({ length: 70 }, (_, n) => [
      `test/${n}.test.js`,
      `const { fare } = require('../fare.js')\ntest('页 ${n}', () => {\n  expect(fare(${n})).${matcher(n)}\n})\n`,
    ]),
  )

it('judges every test of a large change, in files that git does not have yet', () => {
  const [fare, python] = ['exports.fare = (zone) => zone\n', 'def test_fare():\n    assert fare(1) == 1\n']
  const repo = new TestRepo({ 'fare.js': fare, 'test_fare.py': python, ...testsWith((n) => `toBe(${n})`) }).write({
    ...testsWith((n) => (n % 2 ? 'toBeDefined()' : `toEqual(${n})`)),
    'test_fare.py': Buffer.from(python, 'utf16le'),
  })
  const { findings } = JSON.parse(repo.jidoka(['check', '--format=json']).stdout)
  expect(findings.filter(({ rule }) => rule === 'tests/weakened')).toHaveLength(35)
  expect(findings.filter(({ rule }) => rule === 'core/unreadable').map(({ file }) => file)).toEqual(['test_fare.py'])
})
