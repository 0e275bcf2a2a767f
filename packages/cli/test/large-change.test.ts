import { readFileSync, writeFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { beforeEach, describe, expect, it } from 'vitest'

const testsWith = (matcher) =>
  Object.fromEntries(
    Array.from({ length: 70 }, (_, n) => [
      `test/${n}.test.js`,
      `const { fare } = require('../fare.js')\ntest('页 ${n}', () => {\n  expect(fare(${n})).${matcher(n)}\n})\n`,
    ]),
  )

/** An environment in which `code` runs in each thread that is started to run rules. */
function inRulesThread({ home }, code) {
  const probe = join(home, 'probe.cjs')
  writeFileSync(probe, `const { workerData } = require('node:worker_threads')\nif (workerData?.ruleIds) { ${code} }`)
  return { NODE_OPTIONS: `--require ${JSON.stringify(probe)}` }
}

describe.runIf(availableParallelism() > 1)('the test rules on a large change', () => {
  let repo, expected
  const findingsIn = (args, env) =>
    JSON.parse(repo.jidoka(['check', '--format=json', ...args], { env }).stdout).findings
  const ofTests = (findings) => findings.filter(({ rule }) => /^(tests|core)\//.test(rule))

  beforeEach(() => {
    const [fare, python] = ['exports.fare = (zone) => zone\n', 'def test_fare():\n    assert fare(1) == 1\n']
    repo = new TestRepo({ 'fare.js': fare, 'test_fare.py': python, ...testsWith((n) => `toBe(${n})`) })
    repo.write({
      ...testsWith((n) => (n % 2 ? 'toBeDefined()' : `toEqual(${n})`)),
      'test_fare.py': python + '\0'.repeat(50),
    })
    // With nothing else to do, the main thread runs them.
    expected = findingsIn(['--rule', 'tests/'])
  })

  it('find the same in a thread, in files that git does not have yet', () => {
    const mark = join(repo.home, 'sent')
    const spy = `const send = workerData.port.postMessage.bind(workerData.port)
      workerData.port.postMessage = (report) => (send(report), require('node:fs').writeFileSync(${JSON.stringify(mark)}, String(report.findings.size)))`
    const found = ofTests(findingsIn([], inRulesThread(repo, spy)))
    expect(expected.filter(({ rule }) => rule === 'tests/weakened')).toHaveLength(35)
    expect(found.filter(({ rule }) => rule.startsWith('tests/'))).toEqual(expected)
    expect(found.filter(({ rule }) => rule === 'core/unreadable').map(({ file }) => file)).toEqual(['test_fare.py'])
    expect(readFileSync(mark, 'utf8')).toBe('6')
  })

  it('find the same where that thread dies', () => {
    const found = findingsIn([], inRulesThread(repo, 'process.exit(1)'))
    expect(found.filter(({ rule }) => rule.startsWith('tests/'))).toEqual(expected)
  })
})
