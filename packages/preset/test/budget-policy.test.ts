import budget from '@jidoka/doc-budget'
import ratchet from '@jidoka/ratchet'
import { brief, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'

const LONG = 'word\n'.repeat(1500)
const limit = (max) => ({ 'jidoka.json': { rules: { 'budget/words': ['error', { max }] } } })

describe('a word budget in the config', () => {
  it('cannot be traded for the same number as a default', () => {
    const findings = new TestRepo(limit(1000)).write({ 'jidoka.json': {} }).check([budget, ratchet]).findings
    expect(findings).toMatchObject([{ rule: 'ratchet/policy', message: expect.stringContaining('no longer exact') }])
  })

  it('gets no warning in a first config only where it records the size of a long document', () => {
    const warnings = (path, max) => {
      const config = { overrides: [{ files: [path], rules: { 'budget/words': ['error', { max }] } }] }
      return brief(new TestRepo({ [path]: LONG }).write({ 'jidoka.json': config }).check([budget, ratchet]).findings)
    }
    expect(warnings('a.md', 1700)).toEqual([])
    expect(warnings('a.md', 5000)).toHaveLength(1)
    expect(warnings('AGENTS.md', 1700)).toHaveLength(1)
  })
})
