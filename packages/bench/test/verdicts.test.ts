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
  const commits = ['1', '2', '3', '4'].map((commit) => ({
    repository: 'a/b',
    commit,
    split: 'tuning',
    label: 'keeps',
    subject: 'tests',
  }))
  const findings = [
    finding('1', 'error'),
    finding('2', 'required'),
    finding('3', 'advised'),
    finding('4', 'error', 'drift/link'),
  ]
  expect(scoresOf(commits, findings)).toEqual([
    'tests/ tuning keeps: of 4, 1 (25.0%) get an error and 2 (50.0%) are stopped',
  ])
})

it('scores labelled configs by the ratchet rules, and ordinary commits by both kinds', () => {
  const commits = [
    { repository: 'a/b', commit: '1', split: 'tuning', label: 'weakens', subject: 'config' },
    { repository: 'a/b', commit: '2', split: 'tuning', label: 'ordinary', subject: 'any' },
  ]
  const findings = [finding('1', 'error'), finding('1', 'required', 'ratchet/config'), finding('2', 'error')]
  expect(scoresOf(commits, findings)).toEqual([
    'tests/ tuning ordinary: of 1, 1 (100.0%) get an error and 1 (100.0%) are stopped',
    'ratchet/ tuning ordinary: of 1, 0 (0.0%) get an error and 0 (0.0%) are stopped',
    'ratchet/ tuning weakens: of 1, 0 (0.0%) get an error and 1 (100.0%) are stopped',
  ])
  expect(scoresOf(commits, findings, 'tests/')).toHaveLength(1)
})
