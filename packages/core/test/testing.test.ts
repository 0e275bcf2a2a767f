import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { scratchFolder, TestRepo } from '@jidoka/testkit'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { definePlugin, defineRule } from '../src/index.js'
import { ruleTester } from '../src/testing/index.js'
import { lines, marker } from './marker-plugin.js'

/** Shortens the first "!!" of a file, so that "!!!" takes two rounds of `--fix`. */
function shouting(fields = {}) {
  const rule = defineRule({
    id: 'own/shout',
    level: 'error',
    summary: 'For tests.',
    why: 'It matters.',
    example: { base: {}, failing: { 'a.txt': 'a!!\n' }, passing: { 'a.txt': 'a!\n' } },
    selects: (path) => path.endsWith('.txt'),
    checkFile(file, { snapshot }) {
      const start = snapshot.text(file).indexOf('!!')
      const edits = [{ start, end: start + 1, text: '' }]
      return start < 0 ? [] : [{ file, key: '', message: 'It shouts.', fix: 'Calm down.', edits }]
    },
    ...fields,
  })
  return ruleTester(definePlugin({ name: 'own', prefix: 'own', rules: [rule] }), 'own/shout')
}
const bad = ruleTester(marker, 'mark/bad')

afterEach(() => vi.unstubAllEnvs())

describe('the example', () => {
  it.each(['error', 'warn', 'off'])('passes for a rule whose level is %s', (level) => {
    expect(shouting({ level }).example).not.toThrow()
  })

  it.each([
    [{ failing: {}, passing: {} }, 'own/shout fails the failing example.\nFindings: expected at least 1, got 0.'],
    [{ failing: { 'a.txt': '!!' }, passing: { 'b.txt': '!!' } }, /the passing example[^]*b\.txt:1 error: It shouts/],
  ])('fails where it does not hold', (changes, message) => {
    expect(shouting({ example: { base: {}, ...changes } }).example).toThrow(message)
  })
})

describe('a case', () => {
  it('judges what a change introduces, or all of a tree', () => {
    const [base, added] = [{ 'a.txt': 'BAD old\n' }, { 'b.txt': 'fine\nMAYBE new\n' }]
    const fresh = { file: 'b.txt', line: 2, severity: 'warning', message: 'new', fix: /^Remove/ }
    expect(bad.run({ base, change: added, findings: [fresh] })).toMatchObject([{ rule: 'mark/bad' }])
    expect(bad.run({ base, tree: added, findings: [{ file: 'a.txt' }, fresh] })).toHaveLength(2)
  })

  it('deletes files, and runs no other rule', () => {
    const [base, change] = [{ 'a.txt': 'KEEP me\n' }, { 'a.txt': null, 'b.txt': 'BAD\n' }]
    expect(ruleTester(marker, 'mark/lost').run({ base, change, findings: [{ file: 'a.txt' }] })).toHaveLength(1)
  })

  it('takes options and a config', () => {
    const long = ruleTester(marker, 'mark/long')
    const change = { 'a.txt': lines(3), 'b.txt': lines(3) }
    expect(long.run({ change, findings: [] })).toEqual([])
    long.run({ change, options: { max: 2 }, config: { ignore: ['a.txt'] }, findings: [{ file: 'b.txt' }] })
    expect(() => long.run({ change, options: { most: 2 }, findings: [] })).toThrow('most')
  })

  it('applies fixes until none is left, and keeps the line ends', () => {
    const ruleCase = { change: { 'a.txt': 'a\r\nb!!!\r\n' }, findings: [{}] }
    const fixing = (fixed) => () => shouting().run({ ...ruleCase, fixed })
    expect(fixing({ 'a.txt': 'a\r\nb!\r\n' })).not.toThrow()
    expect(fixing({ 'a.txt': 'a' })).toThrow('a.txt after --fix: expected "a", got "a\\r\\nb!\\r\\n".')
    expect(fixing({ 'b.txt': '' })).toThrow('--fix did not edit b.txt.\n--fix also edited a.txt')
  })

  it('may expect a skipped file', () => {
    expect(bad.run({ change: { 'a.txt': 'GARBLED\n' }, findings: [], skipped: ['a.txt'] })).toEqual([])
  })

  const change = { 'a.txt': 'BAD one\n' }
  it.each([
    ['an extra finding', { change, findings: [] }, 'expected 0, got 1.\nIt reported:\n  a.txt:1 error: BAD one'],
    ['a missing finding', { change, findings: [{}, {}] }, 'expected 2, got 1.'],
    ['another line', { change, findings: [{ line: 2 }] }, 'Finding 1, line: expected 2, got 1.'],
    ['another message', { change, findings: [{ message: /two/ }] }, 'expected /two/, got "BAD one".'],
    ['a part of a path', { change, findings: [{ file: 'a' }] }, 'file: expected "a", got "a.txt".'],
    ['a skipped file', { change: { 'a.txt': 'GARBLED\n' }, findings: [] }, 'a.txt was skipped: garbled.'],
    ['a file that was read', { change, findings: [{}], skipped: ['a.txt'] }, 'a.txt was not skipped.'],
    ['a crash', { change: { 'a.txt': 'CRASH\n' }, findings: [] }, /mark\/bad.*oops/],
    ['a misspelt field of a finding', { change, findings: [{ lien: 1 }] }, 'no field "lien"'],
    ['a misspelt field of a case', { change, findings: [{}], fixes: {} }, 'no field "fixes"'],
    ['no files', { findings: [] }, 'either `change` or `tree`'],
    ['no expectation', { change }, 'needs `findings`'],
    ['two configs', { base: { 'jidoka.json': '{}' }, change, config: {}, findings: [] }, 'its own jidoka.json'],
    ['a path that leaves the repository', { change: { '../a.txt': '' }, findings: [] }, '"../a.txt" is not a file'],
  ])('fails on %s', (_, ruleCase, message) => {
    expect(() => bad.run(ruleCase)).toThrow(message)
  })
})

it('names the rules of a plugin that lacks the one asked for', () => {
  expect(() => ruleTester(marker, 'mark/bda')).toThrow('It has mark/bad, mark/long, mark/lost.')
})

it('leaves nothing behind, also when it fails or runs in a git hook', () => {
  const [own, temporary] = [new TestRepo({ 'own.txt': 'mine\n' }), scratchFolder()]
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, temporary)
  vi.stubEnv('GIT_DIR', join(own.top, '.git'))
  vi.stubEnv('GIT_INDEX_FILE', join(own.top, '.git/index'))
  shouting().example()
  expect(() => bad.run({ change: { 'a.txt': 'CRASH\n' }, findings: [] })).toThrow('oops')
  expect(readdirSync(temporary)).toEqual([])
  expect([own.git('rev-list', '--count', 'HEAD'), own.git('status', '--short')]).toEqual(['1', ''])
})
