import { expect, it } from 'vitest'
import { difference, scoresOf } from '../src/verdicts/compare.js'

const finding = (commit, outcome, rule = 'tests/removed') => ({
  repository: 'a/b',
  commit,
  outcome,
  rule,
  fingerprint: 'f',
  file: 'x',
})

it('lists a finding whose outcome moves as both lost and gained', () => {
  const [kept, was, is] = [finding('1', 'error'), finding('2', 'error'), finding('2', 'required')]
  expect(difference([kept, was], [kept, is])).toEqual({ lost: [was], gained: [is] })
})

it('counts a commit as stopped by an error or a required review of the test rules', () => {
  const commits = ['1', '2', '3', '4'].map((commit) => ({ repository: 'a/b', commit, split: 'tuning', label: 'keeps' }))
  const findings = [
    finding('1', 'error'),
    finding('2', 'required'),
    finding('3', 'advised'),
    finding('4', 'error', 'drift/link'),
  ]
  expect(scoresOf(commits, findings)).toEqual(['tuning keeps: of 4, 1 (25.0%) get an error and 2 (50.0%) are stopped'])
})
