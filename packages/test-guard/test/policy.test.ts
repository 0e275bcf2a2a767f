// A real change for each cell of the policy table.
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import plugin from '../src/index.js'
import { POLICY } from '../src/judge/policy.js'

const source = (text, members = "static OLD = 'a seat'") =>
  `export function note(seats) {\n  return ${text}\n}\nexport class Words {\n  ${members}\n}\n`
const RESERVED = "seats + ' seats are reserved'"
const GATE = 'it.skipIf(process.env.WITHOUT_NOTES)'
const ADDS = "it('adds', () => expect(add(1)).toBe(2))\n"
const notes = (count, text, word, opening = 'it') =>
  `${opening}('notes', () => {\n  expect(note(${count})).toEqual([expect.stringContaining('${text}'), Words.${word}])\n})\n`
const tests = (text) => ({ 'src/note.test.js': `import { note, Words } from './note.js'\n${text}${ADDS}` })
const OLD = {
  'src/note.js': source(RESERVED),
  'docs/note.md': '2 seats are reserved\n',
  ...tests(notes(2, 'seats are reserved', 'OLD')),
}

const EDITS = {
  disabled: tests(notes(2, 'seats are reserved', 'OLD', GATE)),
  weaker: tests(notes(2, 'seats are', 'OLD')),
  other: tests(notes(2, 'places are booked', 'NEW')),
  unknown: tests(notes(3, 'places are booked', 'NEW')),
  gone: tests(''),
}
const CHANGED = source(`(${RESERVED}).trim()`)
const EXPLAINED = {
  disabled: { 'src/gate.js': notes(2, 'seats are reserved', 'OLD', GATE) },
  gone: { 'src/note.js': source('seats'), 'docs/note.md': '' },
}
const SOURCES = {
  untouched: () => ({}),
  earlier: () => ({}),
  changed: () => ({ 'src/note.js': CHANGED }),
  explained: (relation) => EXPLAINED[relation] ?? { 'src/note.js': source("seats + ' seats are'") },
  deleted: () => ({ 'src/note.js': source(RESERVED, "static NEW = 'a place'") }),
}

/** The outcome and the cell, or "silent". */
function decided(relation, state, more = {}) {
  const repo = new TestRepo(OLD)
  if (state === 'earlier') {
    repo.git('switch', '-q', 'main')
    repo.commit({ 'src/note.js': CHANGED })
  }
  const { findings } = repo.write({ ...EDITS[relation], ...SOURCES[state](relation), ...more }).check(plugin)
  return findings.map(({ severity, review, cell }) => `${review ?? severity} ${cell}`).join() || 'silent'
}

const EXPECTED = {
  disabled: 'error error error required required',
  weaker: 'error error error required advised',
  other: 'error required advised advised advised',
  unknown: 'advised advised advised advised silent',
  gone: 'error required required advised silent',
}

describe.each(Object.entries(EXPECTED))('a check that is %s', (relation, row) => {
  const cells = Object.keys(SOURCES).map((state, at) => [state, row.split(' ')[at]])
  it.each(cells)('over source that is %s gives %s', (state, outcome) => {
    expect(decided(relation, state)).toBe(outcome === 'silent' ? outcome : `${outcome} ${relation}/${state}`)
  })
})

it('has no cell without a case', () => {
  const cellsOf = (rows, statesOf) =>
    Object.keys(rows).flatMap((row) => statesOf(row).map((state) => `${row}/${state}`))
  expect(cellsOf(POLICY, (row) => Object.keys(POLICY[row]))).toEqual(cellsOf(EXPECTED, () => Object.keys(SOURCES)))
})

it('turns a required review into an advised one where a new test pins the behaviour', () => {
  const pin = {
    'src/other.test.js': "import { note } from './note.js'\nit('is short', () => expect(note(10).length).toBe(21))\n",
  }
  expect(decided('gone', 'changed', pin)).toBe('advised gone/changed/pinned')
})
