import { brief, findingsOfChange, findingsOfTree, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { lines, marker } from './marker-plugin.js'

const change = (base, head) => brief(findingsOfChange(marker, base, head))
const max = (value) => ({ rules: { 'mark/long': ['error', { max: value }] } })

describe('only what a change introduces is reported', () => {
  it('lets an old problem move within its file, and with its file', () => {
    expect(change({ 'a.txt': 'BAD\n' }, { 'a.txt': 'fine\nBAD\n' })).toEqual([])
    expect(change({ 'a.txt': `BAD\n${lines(3)}` }, { 'a.txt': null, 'b/c.txt': `BAD\n${lines(4)}` })).toEqual([])
  })

  it('blames the new one of two alike', () => {
    expect(change({ 'a.txt': 'BAD old\n' }, { 'a.txt': 'BAD new\nBAD old\n' })).toEqual(['error mark/bad a.txt:1'])
  })

  it('lets a measure shrink but not grow, and says how much is enough', () => {
    expect(change({ 'a.txt': lines(8) }, { 'a.txt': lines(7) })).toEqual([])
    const [grown] = findingsOfChange(marker, { 'a.txt': lines(8) }, { 'a.txt': lines(10) })
    expect(grown.fix).toContain('taking back the 2')
  })

  it('does not let a change exempt the file that it edits', () => {
    expect(change({}, { 'a.txt': `EXEMPT\n${lines(9)}` })).toEqual([])
    expect(change({ 'a.txt': lines(4) }, { 'a.txt': `EXEMPT\n${lines(9)}` })).toEqual(['error mark/long a.txt:1'])
  })

  it('keeps a fingerprint when lines shift, and tells alike findings apart', () => {
    const prints = (text) => findingsOfTree(marker, { 'a.txt': text }).map(({ fingerprint }) => fingerprint)
    expect(prints('BAD\nBAD\n')).toEqual(prints('x\nBAD\ny\nBAD\n'))
    expect(new Set(prints('BAD\nBAD\n')).size).toBe(2)
  })

  it('keeps a doubtful finding a warning under strict', () => {
    expect(change({ 'jidoka.json': { extends: 'strict' } }, { 'a.txt': 'MAYBE\n' })).toEqual([
      'warning mark/bad a.txt:1',
    ])
  })
})

describe('the base sets the rules', () => {
  it('gains nothing from a looser config, and says so', () => {
    const result = new TestRepo({ 'jidoka.json': max(3) })
      .write({ 'jidoka.json': max(50), 'a.txt': lines(4) })
      .check(marker)
    expect(brief(result.findings)).toEqual(['error mark/long a.txt:1'])
    expect(result.notes.join()).toContain('mark/long max rises from 3 to 50')
  })

  it('gains nothing from a first config, a deleted one or a looser parent', () => {
    const blocked = ['error mark/long a.txt:1']
    expect(change({}, { 'jidoka.json': { ignore: ['*.txt'] }, 'a.txt': lines(9) })).toEqual(blocked)
    expect(change({ 'jidoka.json': max(1) }, { 'jidoka.json': null, 'a.txt': lines(2) })).toEqual(blocked)
    const base = { 'jidoka.json': { extends: './team.json' }, 'team.json': max(1) }
    expect(change(base, { 'team.json': max(9), 'a.txt': lines(2) })).toEqual(blocked)
  })

  it('applies a tighter config at once, but not to what stood', () => {
    const result = new TestRepo({ 'old.txt': lines(4) })
      .write({ 'jidoka.json': max(2), 'new.txt': 'a\nb\nc\n' })
      .check(marker)
    expect(brief(result.findings)).toEqual(['error mark/long new.txt:1'])
    expect(result.notes).toEqual([])
  })

  it("lets the base's globs follow a rename", () => {
    const base = { 'jidoka.json': { ignore: ['vendor'] }, 'vendor/a.txt': lines(9) }
    const head = { 'jidoka.json': { ignore: ['lib'] }, 'vendor/a.txt': null, 'lib/a.txt': `${lines(9)}BAD\n` }
    const result = new TestRepo(base).write(head).check(marker)
    expect([...result.findings, ...result.notes]).toEqual([])
  })

  it('sees a loss in a file that moves to an ignored folder', () => {
    const base = { 'jidoka.json': { ignore: ['old/**'] }, 'a.txt': `KEEP\n${lines(3)}` }
    expect(change(base, { 'a.txt': null, 'old/a.txt': lines(3) })).toEqual(['error mark/lost old/a.txt:1'])
  })

  it('judges the repair of a broken config by the defaults and the repaired one', () => {
    const head = { 'jidoka.json': { ...max(1), ignore: ['b.txt'] }, 'a.txt': lines(2), 'b.txt': 'BAD\n' }
    expect(change({ 'jidoka.json': '{' }, head)).toEqual(['error mark/long a.txt:1', 'error mark/bad b.txt:1'])
  })

  it("honours the base's linguist attributes, not the change's", () => {
    const attributes = { '.gitattributes': 'gen/** linguist-generated\ngen/own.txt -linguist-generated\n' }
    const files = { 'gen/a.txt': 'BAD 1\n', 'gen/own.txt': 'BAD 2\n' }
    expect(change(attributes, files)).toEqual(['error mark/bad gen/own.txt:1'])
    expect(change({}, { ...attributes, ...files })).toHaveLength(2)
  })
})

describe('nothing passes by accident', () => {
  it('blocks a file that became unreadable, and lists one that always was', () => {
    const result = new TestRepo({ 'a.txt': 'KEEP\n' })
      .write({ 'a.txt': 'GARBLED', 'b.txt': Buffer.from([1, 0, 255, 0]) })
      .check(marker)
    expect(brief(result.findings)).toEqual(['error core/unreadable a.txt:1'])
    expect(result.skipped.map(({ file }) => file)).toEqual(['a.txt', 'b.txt'])
  })

  it('skips a file over 10 MB by name, on disk and in a commit', () => {
    const repo = new TestRepo({}).write({ 'big.txt': 'x'.repeat(11e6) })
    const skipped = [{ file: 'big.txt', reason: 'larger than 10 MB' }]
    expect(repo.check(marker).skipped).toEqual(skipped)
    expect(repo.commit().check(marker, { base: 'main', head: 'work' }).skipped).toEqual(skipped)
  })

  it.each(['checkFile', 'checkChange'])('names the file on which %s overflows the stack', (hook) => {
    const endless = () => [...endless()]
    const rule = { ...marker.rules[0], checkFile: undefined, [hook]: endless }
    const { findings } = new TestRepo({}).write({ 'a.txt': 'deep\n' }).check({ ...marker, rules: [rule] })
    expect(findings).toMatchObject([{ severity: 'error', file: 'a.txt', message: expect.stringContaining('too deep') }])
  })

  it('refuses when a rule crashes', () => {
    expect(() => change({}, { 'a.txt': 'CRASH\n' })).toThrow('The rule mark/bad crashed on a.txt: oops')
  })
})
