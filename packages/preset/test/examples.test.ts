import { corePlugin } from '@jidoka/core/engine'
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { plugins } from '../src/index.js'

describe.each([corePlugin, ...plugins].flatMap(({ rules }) => rules))(
  'the example of $id',
  ({ id, example, needsRuns }) => {
    function findingsOf(files) {
      const repo = new TestRepo(example.base).write(files)
      return (needsRuns ? JSON.parse(repo.jidoka(['prove', '--format', 'json']).stdout) : repo.check(plugins)).findings
    }

    it('is reported, with a fix that offers no way around the rule', () => {
      const findings = findingsOf(example.failing).filter(({ rule }) => rule === id)
      expect(findings).not.toEqual([])
      for (const { fix } of findings) expect(fix).not.toMatch(/waive|raise the (limit|budget)/i)
    })

    it('passes once repaired', () => {
      expect(findingsOf(example.passing).filter(({ rule, severity }) => rule === id || severity === 'error')).toEqual(
        [],
      )
    })
  },
)
