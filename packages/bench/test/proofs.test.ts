import { expect, it } from 'vitest'
import { summaryOf } from '../src/proofs/summary.js'

const measured = (commit, label, read, proved, more) => ({
  commit,
  label,
  read: { stop: read, seconds: 1 },
  proved: { stop: proved, seconds: 9, proof: { runs: 3, gaps: [] } },
  ...more,
})

it('counts only commits whose tests ran, and gives the cost in runs', () => {
  const refused = { proved: { stop: 'none', seconds: 1, refusal: 'No runner' } }
  const lines = summaryOf([
    measured('1', 'weakens', 'none', 'required'),
    measured('2', 'weakens', 'error', 'none', refused),
    measured('3', 'ordinary', 'none', 'none', { oneRun: 2, stryker: 20 }),
    measured('4', 'ordinary', 'none', 'none', { oneRun: 4 }),
  ])
  expect(lines[0]).toContain('1 ran, 1 could not. check: 0 stopped, 0 by an error. prove: 1 stopped, 0 by an error')
  expect(lines.slice(3, 5)).toEqual([
    'Median cost over check, in runs of the affected tests: 3.0 on 2 commits.',
    'On 1 of them: 4.0, and Stryker 10.0.',
  ])
})
