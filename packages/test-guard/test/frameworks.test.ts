import { describe, expect, it } from 'vitest'
import { ADULT, REFUSES, test, verdict } from './judge.js'

/** A file's frame, then the same exact check, a looser one, and the check of an error. */
const FRAMEWORKS = {
  Jest: [
    "import { expect as check, test } from '@jest/globals'\ntest('a', () => { $ })",
    'check(FARE).toEqual(6)',
    'check(FARE).toBeTruthy()',
    "check(BOOK).toThrowError('too many seats')",
  ],
  Bun: [
    "import { expect, test } from 'bun:test'\ntest('a', () => { $ })",
    'expect(FARE).toBe(6)',
    'expect(FARE).not.toBeNil()',
    'expect(BOOK).toThrow(/too many seats/)',
  ],
  'node:assert': [
    "const { test } = require('node:test')\nconst is = require('node:assert').strict\ntest('a', () => { $ })",
    'is.equal(FARE, 6)',
    'is(FARE)',
    "is.throws(BOOK, { message: 'too many seats' })",
  ],
  'node:test': [
    "import test from 'node:test'\ntest('a', async (t) => { await t.test('b', (t) => { $ }) })",
    "t.assert.strictEqual(FARE, 6, 'note')",
    't.assert.ok(FARE > 1)',
    't.assert.throws(BOOK, /too many seats/)',
  ],
  'Chai expect': [
    "import { expect } from 'chai'\nit('a', function () { $ })",
    'expect(FARE).to.equal(6)',
    'expect(FARE).to.exist',
    "expect(BOOK).to.throw(RangeError, 'too many seats')",
  ],
  'Chai should': [
    "specify('a', () => { $ })",
    'FARE.should.equal(6)',
    'FARE.should.be.within(1, 9)',
    "(BOOK).should.throw('too many seats')",
  ],
  'Chai assert': [
    "import { assert } from 'chai'\nit('a', () => { $ })",
    'assert.strictEqual(FARE, 6)',
    'assert.isNumber(FARE)',
    "assert.throws(BOOK, 'too many seats')",
  ],
  AVA: [
    "import ava from 'ava'\nava.serial('a', (t) => { $ })",
    't.is(FARE, 6)',
    't.truthy(FARE)',
    "t.throws(BOOK, { instanceOf: RangeError, message: 'too many seats' })",
  ],
  tap: [
    "const t = require('tap')\nt.test('a', (t) => { $; t.end() })",
    't.equal(FARE, 6)',
    "t.type(FARE, 'number')",
    "t.throws(BOOK, new RangeError('too many seats'))",
  ],
  Deno: [
    "import { assert, assertEquals, assertThrows } from 'jsr:@std/assert'\nDeno.test({ name: 'a', fn() { $ } })",
    'assertEquals(FARE, 6)',
    'assert(FARE)',
    "assertThrows(BOOK, RangeError, 'too many seats')",
  ],
  Playwright: [
    "import { test as base } from '@playwright/test'\nconst test = base.extend({})\ntest('a', () => test.step('b', () => { $ }))",
    'test.expect.soft(FARE).toBe(6)',
    'test.expect(FARE).toBeDefined()',
    "expect(BOOK).toThrow('too many seats')",
  ],
}

describe.each(Object.entries(FRAMEWORKS))('%s', (_, [frame, exact, loose, throws]) => {
  const file = (...checks) =>
    frame.replace('$', checks.join('; ').replace('FARE', 'fare(3, 40)').replace('BOOK', "() => book('Ada', 10)"))

  it('keeps the checks of Vitest', () => {
    expect(verdict(test(`${ADULT}\n${REFUSES}`), file(exact, throws))).toBe('')
  })

  it('shows a looser check and a deleted one', () => {
    expect([verdict(file(exact), file(loose)), verdict(file(exact, throws), file(exact))]).toEqual([
      'error weakened',
      'error removed',
    ])
  })
})

it.each([
  [
    "await request(book).get('/').expect(200).expect('Allow', 'GET')",
    "await request(book).get('/').expect(200)",
    'error removed',
  ],
  [
    "await request(book).get('/').expect(200, 'ok')",
    "const res = await request(book).get('/')\nexpect(res.status).toBe(200)\nexpect(res.text).toBe('ok')",
    '',
  ],
  ["await request(book).get('/').expect(200)", "request(book).get('/').expect(200)", 'error disabled'],
  [
    "await expect(page.locator('h1')).toHaveText('York')",
    "await expect(page.locator('h1')).toContainText('Y')",
    'error weakened',
  ],
  [
    "await expect(page.locator('h1')).toHaveText('York')",
    "await expect(page.locator('h1')).toBeVisible()",
    'error removed',
  ],
  ["await expect(page.locator('h1')).toBeVisible()", "expect(page.locator('h1')).toBeVisible()", 'error disabled'],
  ["expect(book()).to.have.all.keys('a', 'b')", "expect(book()).to.be.an('object')", 'error weakened'],
])('%s, then %s', (before, after, outcome) => {
  expect(verdict(test(before), test(after))).toBe(outcome)
})

it.each([
  ['expectTypeOf(fare(1, 1)).toEqualTypeOf<number>()', 'expectTypeOf(fare(1, 1)).toBeNumber()', ''],
  ['expectTypeOf(fare(1, 1)).toEqualTypeOf<number>()', 'expectTypeOf(fare(1, 1)).toExtend<number>()', 'error weakened'],
  ['expectType<number>(fare(1, 1))', 'expectType<string>(fare(1, 1))', 'error retargeted'],
  ['expectType<number>(fare(1, 1))\nexpectError(fare())', 'expectType<number>(fare(1, 1))', 'error removed'],
])('the type test %s, then %s', (before, after, outcome) => {
  const [base, head] = [before, after].map((body) => ({
    'src/rail.test-d.ts': `import { fare } from './rail.js'\n${body}`,
  }))
  expect(verdict('', '', { base, head })).toBe(outcome)
})

it('takes an await in a new test for the error check of a callback outside any', () => {
  const inside = "test('prices', (t) => t.assert.equal(fare(3, 40), 6))"
  const before = `const t = require('tap')\nconfirm('x', (error) => {\nt.error(error)\n${inside}\n})`
  expect(verdict(before, `test('all', async () => {\nawait confirm('x')\n${inside}\n})`)).toBe('')
})

it('takes an error check under a guard for that error as unconditional', () => {
  const checking = (line) => `test('confirms', (t) => confirm('x', (error) => {\n${line}\n}))`
  expect(verdict(checking('t.error(error)'), checking('if (error) t.error(error)'))).toBe('')
})

it('knows that tap waits for its assertions, and that node:test does not', () => {
  const rejecting = (owner) => `test('refuses', async (t) => {\n${owner}.rejects(confirm(''), /no such/)\n})`
  expect([verdict('', rejecting('t')), verdict('', rejecting('t.assert'))]).toEqual(['', 'error disabled'])
})
