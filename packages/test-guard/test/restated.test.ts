import { describe, expect, it } from 'vitest'
import { ADULT, findingsOf, IMPORT, TEST, test, verdict, verdictOf } from './judge.js'

const judged = (before: Record<string, string>, after: Record<string, string>): string =>
  verdictOf(findingsOf(before, after))

describe('a getter and the matcher that reads the same', () => {
  const SAVED = "page.getByText('Saved')"
  it.each([
    [`expect(await ${SAVED}.isVisible()).toBe(true)`, `await expect(${SAVED}).toBeVisible()`, ''],
    [`expect(await ${SAVED}.isEnabled()).toBeFalsy()`, `await expect(${SAVED}).toBeDisabled()`, ''],
    [`expect(await ${SAVED}.count()).toBe(3)`, `await expect(${SAVED}).toHaveCount(3)`, ''],
    [`expect(await ${SAVED}.count()).toBe(3)`, `await expect(${SAVED}).toHaveCount(2)`, 'error retargeted'],
    [`expect(await ${SAVED}.isVisible()).toBe(true)`, `await expect(${SAVED}).toBeHidden()`, 'error retargeted'],
    [`await expect(${SAVED}).toBeVisible()`, `await expect(${SAVED}).toBeAttached()`, 'error weakened'],
    [`await expect(${SAVED}).toBeAttached()`, `await expect(${SAVED}).toBeVisible()`, ''],
  ])('%s to %s', (before, after, outcome) => expect(verdict(test(before), test(after))).toBe(outcome))
})

it('an unknown matcher may make the check whose values it gets', () => {
  expect(verdict(test(ADULT), test('expect([3, 40]).toCost(6)'))).toBe('advised removed')
  expect(verdict(test(ADULT), test('expect(tax(5)).toBeCheap()'))).toBe('error removed')
})

it('a table may move to a file that is not read', () => {
  const loop = (rows: string): string =>
    `${IMPORT}for (const row of ${rows}) it(row.name, () => expect(fare(row.zone, 40)).toBe(row.price))\n`
  const base = { [TEST]: loop("[{ name: 'a', zone: 1, price: 2 }, { name: 'b', zone: 3, price: 6 }]") }
  const head = { [TEST]: loop("parseYaml(readFileSync('test/fares.yaml'))") }
  expect(judged(base, { ...head, 'test/fares.yaml': '- { name: a, zone: 1, price: 2 }\n' })).toBe('advised retargeted')
  expect(judged(base, head)).toBe('error removed')
})

it('so may the rows of a JUnit test, which then count', () => {
  const [path, rows] = ['src/test/java/RailTest.java', 'src/test/resources/rows.csv']
  const file = (source: string): string =>
    `class RailTest {\n  @ParameterizedTest\n  ${source}\n  void fares(int zone, int price) { assertEquals(price, Rail.fare(zone)); }\n}\n`
  const moved = { [path]: file('@CsvFileSource(resources = "/rows.csv")'), [rows]: '1,2\n2,4\n' }
  expect(judged({ [path]: file('@CsvSource({"1,2", "2,4"})') }, moved)).toBe('advised retargeted')
  expect(judged(moved, { [rows]: '1,2\n' })).toBe('error removed')
})

it('a value may become its inline snapshot', () => {
  const file = (check: string): Record<string, string> => ({ 'tests/rail.rs': `#[test]\nfn fares() { ${check}; }\n` })
  const base = file('assert_eq!(fare(2), 4)')
  expect(judged(base, file('assert_snapshot!(fare(2), @"4")'))).toBe('advised retargeted')
  expect(judged(base, file('assert_snapshot!(fare(2), @"5")'))).toBe('error retargeted')
})

describe('a Cypress command', () => {
  const [SPEC, COMMANDS] = ['cypress/e2e/cart.cy.js', 'cypress/support/commands.js']
  const command = (check: string): string => `Cypress.Commands.add('hasItems', (n) => { cy.get('li').${check} })\n`
  const inline = {
    'cypress.config.js': 'module.exports = {}\n',
    [COMMANDS]: '',
    [SPEC]: test("cy.get('li').should('have.length', 3)"),
  }
  const extracted = { ...inline, [COMMANDS]: command("should('have.length', n)"), [SPEC]: test('cy.hasItems(3)') }
  it('keeps the check that moves into it', () => expect(judged(inline, extracted)).toBe(''))
  it('may not ask for less', () =>
    expect(judged(extracted, { [COMMANDS]: command("should('have.length.above', 0)") })).toBe('error weakened'))
  it('is no source', () =>
    expect(judged(inline, { ...extracted, [SPEC]: inline[SPEC].replace('3', '4') })).toBe('error retargeted'))
})

it("a runner's config is source only where it can move a result", () => {
  const config = (settings: string): Record<string, string> => ({
    'playwright.config.ts': `export default { ${settings} }\n`,
  })
  const spec = (url: string): Record<string, string> => ({
    'e2e/a.spec.ts': test(`await expect(page).toHaveURL('${url}')`),
  })
  const base = { ...config(''), ...spec('/home') }
  expect(judged(base, { ...config("reporter: 'list'"), ...spec('/start') })).toBe('error retargeted')
  expect(judged(base, { ...config("use: { locale: 'de' }"), ...spec('/start') })).toBe('advised retargeted')
})

describe('a finding speaks of', () => {
  const said = (before: Record<string, string>, after: Record<string, string | null>): string =>
    findingsOf(before, after)
      .map(({ message, fix }) => `${message} ${fix}`)
      .join('\n')
  const edit = (before: string, after: string): string =>
    said({ [TEST]: IMPORT + test(before) }, { [TEST]: IMPORT + test(after) })

  it('the assertion around a query', () => {
    const shows = (text: string): string => `expect(screen.getByText('${text}')).toBeInTheDocument()`
    expect(edit(shows('a'), shows('b'))).toContain(`became \`${shows('b')}\``)
  })

  it('an expected type error', () =>
    expect(edit("// @ts-expect-error\nfare('a')", "// @ts-ignore\nfare('a')")).toContain(
      "Restore the expected type error in `fare('a')`",
    ))

  it('the file of a lost snapshot', () => {
    const path = 'src/__snapshots__/rail.test.js.snap'
    const base = {
      [TEST]: IMPORT + test('expect(fare(3, 40)).toMatchSnapshot()'),
      [path]: 'exports[`works 1`] = `6`;\n',
    }
    expect(said(base, { [path]: null })).toContain(`Restore the expected value in ${path}`)
  })

  it('waiting for a goroutine', () => {
    const file = (body: string): Record<string, string> => ({
      'rail_test.go': `package rail\nimport "testing"\nfunc TestFare(t *testing.T) {\n${body}\n}\n`,
    })
    const check = 'if Fare(2) != 4 {\nt.Fail()\n}'
    expect(said(file(check), file(`go func() {\n${check}\n}()`))).toContain('can fail. Make the test wait for it')
  })
})
