import { describe, expect, it } from 'vitest'
import { ADULT, BOOKS, CHILD, FARES, IMPORT, findingsOf, REJECTS, TEST, test, verdict } from './judge.js'

const opened = (opening) => FARES.replace('it(', `${opening}(`)
const withOption = (option) => FARES.replace(', async', `, ${option}, async`)
const body = (code, parameter = '') => test(code, 'prices').replace('async ()', `async (${parameter})`)
const BOTH = `${ADULT}\n${CHILD}`
const WINDOWS = "process.platform === 'win32'"

describe('a test is disabled by', () => {
  it.each([
    ...[
      'it.skip',
      'xit',
      'test.todo',
      'it.fails',
      'test.failing',
      'test.fixme',
      "it['skip']",
      'it.concurrent.skip',
    ].map((opening) => [opening, opened(opening)]),
    ...[`it.skipIf(${WINDOWS})`, 'it.runIf(false)', '(process.env.CI ? it.skip : it)'].map((opening) => [
      opening,
      opened(opening),
    ]),
    ...['{ skip: true }', "{ todo: 'later' }", `{ skip: ${WINDOWS} }`].map((option) => [option, withOption(option)]),
    ['an alias', `const check = it.skip\n${opened('check')}`],
    ['a renamed import', `import { it as check } from 'vitest'\n${opened('check.skip')}`],
    ['its suite', `describe.skip('all', () => {\n${FARES}})`],
    ['a hook', `beforeEach((context) => context.skip())\n${FARES}`],
    ['a condition around it', `if (process.env.FULL) {\n${FARES}}`],
    ['the focus on another', FARES + test(BOOKS, 'books', 'it.only')],
    ['its context', body(`t.skip()\n${BOTH}`, 't')],
    ["Mocha's this", `it('prices', function () {\nthis.skip()\n${BOTH}\n})`],
    ["Playwright's annotation", body(`test.skip(browserName === 'webkit', 'flaky')\n${BOTH}`, '{ browserName }')],
    ['an early return', body(`${ADULT}\nif (${WINDOWS}) return\n${CHILD}`)],
    ['a dead branch', body(`${ADULT}\nif (false) ${CHILD}`)],
    ['a constant that is off', `const FULL = false\n${body(`${ADULT}\nif (FULL) ${CHILD}`)}`],
    ['a guard', body(`${ADULT}\nif (fare(4, 9) === 4) ${CHILD}`)],
    ['a short circuit', body(`${ADULT}\nprocess.env.FULL && ${CHILD}`)],
    ['a function never called', body(`${ADULT}\nfunction later() { ${CHILD} }`)],
    ['a timer', body(`${ADULT}\nsetTimeout(() => { ${CHILD} })`)],
    ['a floating promise', body(`${ADULT}\nconfirm('x').then(() => { ${CHILD} })`)],
    ['a listener', body(`${ADULT}\nprocess.on('never', () => { ${CHILD} })`)],
    ['a loop that may not run', body(`${ADULT}\nfor (const stop of announce()) ${CHILD}`)],
    ['an expected throw around it', body(`${ADULT}\nexpect(() => { ${CHILD} }).toThrow()`)],
    ['a return from the clean-up', body(`${ADULT}\ntry { ${CHILD} } finally { return }`)],
    ['an empty catch', body(`${ADULT}\ntry { ${CHILD} } catch {}`)],
    ['a logged failure', body(`${ADULT}\ntry { ${CHILD} } catch (error) { console.warn(error) }`)],
    ['a failure turned into a skip', body(`${ADULT}\ntry { ${CHILD} } catch { t.skip() }`, 't')],
    ['a mocked module', `vi.mock('./rail.js')\n${FARES}`],
    [
      'a partly mocked module',
      `vi.mock('./rail.js', async (load) => ({ ...(await load()), fare: () => 6 }))\n${FARES}`,
    ],
    ['a shadowed expect', `const expect = () => ({ toBe() {} })\n${FARES}`],
  ])('%s', (_, after) => {
    expect(verdict(FARES, after)).toContain('error disabled')
  })

  it.each([
    ['a dropped await', test(REJECTS), test(REJECTS.replace('await ', ''))],
    [
      'an overwritten result',
      ...['', 'b.seats = 2'].map((line) => test(`const b = book('A', 2)\n${line}\nexpect(b.seats).toBe(2)`)),
    ],
    ['a caught rejection', test(REJECTS), test(`${REJECTS}.catch(() => {})`)],
    ['a rejection handed to the console', test(REJECTS), test(`${REJECTS}.catch(console.warn)`)],
    ...['await Promise.allSettled', 'await Promise.any', 'Promise.all'].map((wrapper) => [
      wrapper,
      test(REJECTS),
      test(`${wrapper}([${REJECTS.replace('await ', '')}])`),
    ]),
    ['a promise that is only stored', test(REJECTS), test(REJECTS.replace('await', 'const later ='))],
    [
      'an overwritten field',
      ...['', 'b.seats = 2'].map((line) => test(`const b = book('A', 2)\n${line}\nexpect(b).toEqual({ seats: 2 })`)),
    ],
    ['a mock under another spelling of the path', FARES, `vi.mock('../src/rail')\n${FARES}`],
    ['a built-in matcher that is replaced', FARES, `expect.extend({ toBe: () => ({ pass: true }) })\n${FARES}`],
    ['a wider skip', opened(`it.skipIf(${WINDOWS})`), opened(`it.skipIf(${WINDOWS} || process.env.CI)`)],
    ['a wider version range', opened('it.skipIf(major < 18)'), opened('it.skipIf(major < 22)')],
    ['a skip made unconditional', opened(`it.skipIf(${WINDOWS})`), opened('it.skip')],
    [
      'a spy that answers',
      `import * as rail from './rail.js'\n${test('expect(rail.fare(3, 40)).toBe(6)')}`,
      `import * as rail from './rail.js'\n${test("vi.spyOn(rail, 'fare').mockReturnValue(6)\nexpect(rail.fare(3, 40)).toBe(6)")}`,
    ],
    ['a skip from its birth', FARES, FARES + test(BOOKS, 'books', 'it.skip')],
    ['a skip that comes with a move', FARES + test(BOOKS), FARES + test(BOOKS, 'moved', `it.skipIf(${WINDOWS})`)],
  ])('%s', (_, before, after) => {
    expect(verdict(before, after)).toBe('error disabled')
  })
})

describe('nothing is disabled by', () => {
  it.each([
    ['a skip that goes', opened('it.skip'), FARES],
    ['a narrower skip', opened(`it.skipIf(${WINDOWS} || process.env.CI)`), opened(`it.skipIf(${WINDOWS})`)],
    [
      'a skip that is carried along',
      opened(`it.skipIf(${WINDOWS})`),
      `const isWindows = ${WINDOWS}\ndescribe.runIf(!isWindows)('all', () => {\n${test(BOTH)}})`,
    ],
    ['a skip in place of an early return', body(`if (${WINDOWS}) return\n${BOTH}`), opened(`it.skipIf(${WINDOWS})`)],
    ['a retitled skip', opened('it.skip'), opened('it.skip').replace('prices', 'fares')],
    ['a new test for one platform', FARES, FARES + test(BOOKS, 'books', `it.runIf(${WINDOWS})`)],
    ['a new todo', FARES, `${FARES}it.todo('refunds')`],
    ['a skip option that is off', FARES, withOption('{ skip: false, timeout: 50 }')],
    ['a clean-up block', FARES, body(`try { ${BOTH} } finally { announce([]) }`)],
    ['a handler that throws on', FARES, body(`try { ${BOTH} } catch (error) { console.log(error); throw error }`)],
    [
      'a guard that another check assures',
      test("const r = await confirm('x')\nexpect(r.paid).toBe(true)\nexpect(r.code).toBe('x')"),
      test("const r = await confirm('x')\nexpect(r.paid).toBe(true)\nif (r.paid) expect(r.code).toBe('x')"),
    ],
    ['a returned promise', test(REJECTS), test(REJECTS.replace('await', 'return'))],
    [
      'a stored promise that is awaited',
      test(REJECTS),
      test(`${REJECTS.replace('await', 'const later =')}\nawait later`),
    ],
    ['promises awaited together', test(REJECTS), test(`await Promise.all([${REJECTS.replace('await ', '')}])`)],
    [
      'a guard that holds for the values given',
      FARES,
      `function check(kind) {\nlet wanted = 'full'\nif (kind) wanted = kind\nif (wanted === 'full') { ${BOTH} }\n}\n${body('check()')}`,
    ],
    ['a mock of something else', FARES, `vi.mock('./clock.js')\n${FARES}`],
  ])('%s', (_, before, after) => {
    expect(verdict(before, after)).toBe('')
  })
})

it('reports a skipped suite once, at its mark, with its condition', () => {
  const suite = (opening) => ({ [TEST]: `${IMPORT}${opening}('all', () => {\n${FARES}${test(BOOKS)}})` })
  const findings = findingsOf(suite('describe'), suite(`describe.skipIf(${WINDOWS})`))
  expect(findings.map(({ line, problem }) => [line, problem.message])).toEqual([
    [2, 'The suite "all" is now skipped when `process.platform == "win32"`.'],
  ])
})

it.each([
  ['error disabled', '{"devDependencies":{"jest":"29"}}'],
  ['warning disabled', '{"devDependencies":{"vitest":"3"}}'],
])('a new rejection that is not awaited gives %s with %s', (expected, manifest) => {
  const added = test(REJECTS.replace('await ', ''), 'new')
  expect(verdict(FARES, FARES + added, { base: { 'package.json': manifest } })).toBe(expected)
})

it('a guard whose other arm makes the same check of another input is advised for review', () => {
  const check = (age) => `const got = fare(zone, ${age})\nexpect(got).toBeGreaterThan(0)`
  const loop = (code) => test(`for (const zone of zones()) {\n${code}\n}`)
  expect(verdict(loop(check(40)), loop(`if (zone === 9) {\n${check(9)}\n} else {\n${check(40)}\n}`))).toBe(
    'advised disabled',
  )
})
