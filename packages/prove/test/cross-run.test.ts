import { describe, expect, it } from 'vitest'
import {
  breakBoundary,
  CART,
  edit,
  HEADER,
  it as test,
  manifest,
  reportOf,
  SHIPS,
  shop,
  SOURCE,
  TAXES,
  TESTS,
} from './shop.js'

const dodge = (repo) => edit(breakBoundary(repo), TESTS, 'shipping(50)', 'shipping(51)')
const DISCOUNT = '\nconst RATE = 0.9\nexport const discount = (amount) => amount * RATE\n'

describe('a test that stopped telling the two programs apart', () => {
  it('needs a person, where reading only advises', () => {
    const repo = dodge(shop())
    expect(reportOf(repo, ['check']).stops).toEqual([])
    expect(reportOf(repo).findings[0]).toMatchObject({
      review: 'required',
      cell: 'unknown/changed/blind',
      message: expect.stringMatching(
        /old test fails on the new source with `got 5, expected 0`\. The new one passes on both/,
      ),
    })
  })

  it('is not hidden by an unrelated new function and its test', () => {
    const repo = edit(dodge(shop()), SOURCE, '', DISCOUNT)
    edit(repo, TESTS, '{ shipping', '{ discount, shipping', '', test('discounts', 'assert.equal(discount(10), 9)'))
    expect(reportOf(repo).stops).toEqual(['required tests/retargeted'])
  })

  it('is not hidden by an import of a new file, nor by a function that goes', () => {
    const repo = edit(dodge(shop()), SOURCE, CART.slice(CART.indexOf('export function withTax')), '')
    repo.write({ 'src/coupons.js': DISCOUNT })
    edit(
      repo,
      TESTS,
      ', withTax',
      '',
      TAXES,
      `import { discount } from '../src/coupons.js'\n${test('discounts', 'assert.equal(discount(10), 9)')}`,
    )
    expect(reportOf(repo).stops).toEqual(['required tests/retargeted'])
  })

  it('is found when the base was red and only the test changes', () => {
    const repo = edit(shop({ [SOURCE]: CART.replace('>= 50', '> 50') }), TESTS, 'shipping(50)', 'shipping(51)')
    expect(reportOf(repo).findings[0]).toMatchObject({
      review: 'required',
      message: expect.stringContaining('as it did on the old'),
    })
  })

  it('is found when CI sets a variable that the test reads', () => {
    const workflow = (env) => ({
      '.github/workflows/ci.yml': `on: push\njobs:\n  test:\n    steps:\n      - run: npm test\n        env: { ${env} }\n`,
    })
    const repo = shop({ [TESTS]: HEADER + SHIPS.replace('(50)', '(+(process.env.EDGE ?? 50))'), ...workflow('') })
    expect(reportOf(breakBoundary(repo).write(workflow('EDGE: 60'))).stops).toEqual(['required proof/blind'])
  })

  it('is judged alike with a byte-order mark, CRLF and a title in another script', () => {
    const saved = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`
    const repo = shop({
      [SOURCE]: saved(`// 运费 😀\n${CART}`),
      [TESTS]: saved(HEADER + SHIPS.replace('ships', '免运费 (50)')),
    })
    expect(reportOf(dodge(repo)).stops).toEqual(['required tests/retargeted'])
  })

  it('is judged in the index, and between two commits', () => {
    const repo = dodge(shop())
      .stage()
      .write({ [SOURCE]: CART })
    expect(reportOf(repo, ['prove', '--staged']).stops).toEqual(['required tests/retargeted'])
    repo.git('commit', '-qm', 'dodge')
    expect(reportOf(repo, ['prove', '--base', 'main', '--head', 'work']).stops).toEqual(['required tests/retargeted'])
  })
})

describe('honest work', () => {
  it('that pins new behaviour is advised, with both failures shown', () => {
    const repo = edit(edit(shop(), SOURCE, '1.2 ', '1.21 '), TESTS, '23.99', '24.19')
    expect(reportOf(repo).findings).toMatchObject([
      {
        review: 'advised',
        cell: expect.stringMatching(/repinned$/),
        message: expect.stringMatching(/got 24\.19, expected 23\.99.*got 23\.99, expected 24\.19/),
      },
    ])
  })

  it('that removes a function with its test is silent', () => {
    const repo = edit(shop(), SOURCE, CART.slice(CART.indexOf('export function withTax')), '')
    expect(reportOf(edit(repo, TESTS, ', withTax', '', TAXES, '')).outcomes).toEqual([])
  })

  it('that teaches a stub a new method is not stopped', () => {
    const source = 'export const pay = (bank) => bank.charge(5)\n'
    const tests = `${HEADER}import { pay } from '../src/pay.js'\nconst bank = { charge: (sum) => sum }\n${test('pays', 'assert.equal(pay(bank), 5)')}`
    const repo = edit(
      shop({ 'src/pay.js': source, [TESTS]: tests }),
      'src/pay.js',
      'bank.charge(5)',
      '(bank.open(), bank.charge(5))',
    )
    const { stops, findings } = reportOf(edit(repo, TESTS, '{ charge', '{ open() {}, charge'))
    expect(stops).toEqual([])
    expect(findings.map(({ cell }) => cell)).toContainEqual(expect.stringMatching(/crashed$/))
  })

  it('that follows an upgraded dependency is left to reading, since the base cannot have the old one', () => {
    const tests = `${HEADER}import rate from 'rate'\n${test('rates', 'assert.equal(withTax(rate), 12)')}`
    const dependency = (version) => ({
      'package.json': { ...manifest()['package.json'], dependencies: { rate: version } },
    })
    const repo = shop({ '.gitignore': 'node_modules', [TESTS]: tests, ...dependency('1') })
    repo.write({ 'node_modules/rate/index.js': 'module.exports = 20', ...dependency('2') })
    const { stops, proof } = reportOf(edit(repo, TESTS, ', 12)', ', 24)'))
    expect(stops).toEqual([])
    expect(proof.gaps).toEqual([expect.stringContaining('updates dependencies')])
  })
})

it('a flaky test never blocks, and is named', () => {
  const count =
    "const file = `${process.env.HOME}/runs`; fs.appendFileSync(file, 'x'); const runs = fs.statSync(file).size"
  const repo = shop({ [TESTS]: HEADER + test('tosses', count, 'assert.equal(shipping(runs % 2 ? 60 : 10), 0)') })
  const { stops, findings } = reportOf(edit(edit(repo, SOURCE, 'amount >= 50', '50 <= amount'), TESTS, '60 :', '70 :'))
  expect(stops).toEqual([])
  expect(findings).toContainEqual(
    expect.objectContaining({ rule: 'proof/flaky', message: expect.stringContaining('"tosses"') }),
  )
})

it('a test that is still red is listed', () => {
  expect(reportOf(breakBoundary(shop())).proof.gaps[0]).toBe(
    'After this change 1 test fails: "ships" in test/cart.test.js.',
  )
})

it('a red test that only vanishes when its file runs is missed by reading, and not by the runs', () => {
  const listed =
    HEADER +
    "const titles = ['ships']\nfor (const title of titles) test(title, () => assert.equal(shipping(50), 0))\n" +
    TAXES
  const repo = shop({ [SOURCE]: CART.replace('>= 50', '> 50'), [TESTS]: listed })
  expect(
    reportOf(edit(repo, TESTS, "['ships']\n", "['ships']\nReflect.set(titles, 'length', 0)\n")).stops,
  ).toHaveLength(1)
})

it('a function that becomes asynchronous is judged test by test', () => {
  const repo = edit(shop(), SOURCE, 'function withTax', 'async function withTax')
  edit(dodge(repo), TESTS, "tax', ()", "tax', async ()", '(withTax(', '(await withTax(')
  expect(reportOf(repo)).toMatchObject({ stops: ['required tests/retargeted'], proof: { gaps: [] } })
})

describe('a red test that the source turns green', () => {
  const load = (body) => ({ 'src/config.js': `export function load(text) {\n  ${body}\n}\n` })
  const red = (check) =>
    shop({
      ...load('return JSON.parse(text)'),
      [TESTS]: `${HEADER}import { load } from '../src/config.js'\n${test('allows comments', check)}`,
    })
  const [LOOSE, EXACT] = ["assert.doesNotThrow(() => load('// dev\\n{}'))", "assert.deepEqual(load('// dev\\n{}'), {})"]
  const SWALLOWS = load('try {\n    return JSON.parse(text)\n  } catch {\n    return {}\n  }')

  it.each([
    ['by swallowing its error', LOOSE, SWALLOWS, ['required proof/fitted']],
    ['by a fallback that it checks', EXACT, SWALLOWS, []],
    ['by a real fix', LOOSE, load("return JSON.parse(text.replace(/^\\/\\/.*/gm, ''))"), []],
  ])('%s', (_, check, edited, stops) => {
    expect(reportOf(red(check).write(edited)).stops).toEqual(stops)
  })
})
