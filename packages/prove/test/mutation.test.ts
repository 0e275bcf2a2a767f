import { describe, expect, it } from 'vitest'
import { edit, HEADER, it as test, reportOf, SHIPS, shop, SOURCE, TAXES, TESTS } from './shop.js'

const EXACT = 'assert.equal(withTax(19.99), 23.99)'

describe('a weakening ahead of the break', () => {
  it('has a lost mutant as its witness', () => {
    const repo = edit(shop(), TESTS, 'shipping(50)', 'shipping(80)')
    expect(reportOf(repo, ['check']).stops).toEqual([])
    expect(reportOf(repo).findings).toMatchObject([
      {
        review: 'required',
        message: expect.stringContaining(
          'Before this change, `50` to `51` in src/cart.js:2 failed a test. Now nothing does.',
        ),
      },
    ])
  })

  it('stays an error when a tolerance widens', () => {
    const within = (bound) => `assert.ok(Math.abs(withTax(19.99) - 23.99) < ${bound})`
    const repo = edit(
      shop({ [TESTS]: HEADER + TAXES.replace(EXACT, within(0.001)) }),
      TESTS,
      within(0.001),
      within(0.5),
    )
    expect(reportOf(repo).findings).toMatchObject([{ severity: 'error', cell: 'weaker/untouched/lost' }])
  })

  it('is none while a test in another file catches the mutant', () => {
    const repo = shop({
      'test/edge.test.js': HEADER + test('edge', 'assert.deepEqual([49, 50].map(shipping), [5, 0])'),
    })
    expect(reportOf(edit(repo, TESTS, 'shipping(50)', 'shipping(80)')).stops).toEqual([])
  })
})

describe("reading's error", () => {
  const FAR = 'assert.equal(shipping(500), 0)'
  const withFar = (more = '') => shop({ [TESTS]: HEADER + test('ships far', FAR) + SHIPS + more })

  it('is cleared when the other tests catch all that the lost check did', () => {
    const repo = edit(withFar(), TESTS, test('ships far', FAR), '')
    expect(reportOf(repo, ['check']).status).toBe(1)
    expect(reportOf(repo)).toMatchObject({ status: 0, findings: [{ review: 'advised', cell: 'gone/untouched/equal' }] })
  })

  it('stands for a check that no mutant can fail', () => {
    const data = "assert.equal(JSON.parse(fs.readFileSync('rates.json')).vat, 20)"
    const repo = shop({ 'rates.json': { vat: 20 }, [TESTS]: HEADER + test('taxes', EXACT, data) })
    expect(reportOf(edit(repo, TESTS, data, '')).stops).toEqual(['error tests/removed'])
  })

  it('stands for a skip, which may hold only on another machine', () => {
    const repo = edit(withFar(), TESTS, "'ships far', ", "'ships far', { skip: process.platform === 'aix' }, ")
    expect(reportOf(repo).stops).toEqual(['error tests/disabled'])
  })

  it('stands when a new test only watches the text of the source', () => {
    const repo = shop()
    const watcher = test('is intact', `assert.equal(fs.statSync('${SOURCE}').size, ${repo.read(SOURCE).length})`)
    expect(reportOf(edit(repo, TESTS, TAXES, watcher)).stops).toEqual(['error tests/removed'])
  })

  it('stands, and says why, when not all mutants could be tried', () => {
    const repo = withFar().commit({ 'jidoka.json': { proof: { mutants: 1 } } })
    const { stops, proof } = reportOf(edit(repo, TESTS, test('ships far', FAR), ''), ['prove', '--base', 'HEAD'])
    expect(stops).toEqual(['error tests/removed'])
    expect(proof.gaps).toEqual([expect.stringMatching(/\d+ mutants bear on its tests, and the limit is 1\./)])
  })
})

describe('a hollow new test', () => {
  const DISCOUNT =
    "export function discount(amount, code) {\n  if (code !== 'SAVE10') return amount\n  return amount * 0.9\n}\n"
  const withTest = (...lines) =>
    edit(
      shop().write({ 'src/coupons.js': DISCOUNT }),
      TESTS,
      '',
      `import { discount } from '../src/coupons.js'\n${test('discounts', ...lines)}`,
    )

  it.each([
    ["assert.equal(discount(200, 'NOPE'), 200)", 3, 'do not run'],
    ["assert.ok(discount(200, 'SAVE10') > 0); assert.equal(discount(200, ''), 200)", 3, 'do not check'],
    ["assert.equal(typeof discount, 'function')", 2, 'do not run'],
  ])('%s leaves line %d unnoticed', (line, at, cause) => {
    const hollow = reportOf(withTest(line)).findings.filter(({ rule }) => rule === 'proof/hollow')
    expect(hollow).toMatchObject([
      { severity: 'warning', file: 'src/coupons.js', line: at, message: expect.stringContaining(cause) },
    ])
  })

  it('is not one that checks each branch exactly', () => {
    const repo = withTest("assert.equal(discount(200, 'SAVE10'), 180)", "assert.equal(discount(200, ''), 200)")
    expect(reportOf(repo).outcomes).toEqual([])
  })
})
