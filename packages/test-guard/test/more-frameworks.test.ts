import { describe, expect, it } from 'vitest'
import { findingsOf, verdictOf } from './judge.js'

/** Each case is a verdict, then a text to find in one of the files, and what to put in its place. */
function judges(name, files, cases) {
  describe(name, () => {
    it.each(cases)('gives "%s" where %j becomes %j', (expected, from, to) => {
      const [path, text] = Object.entries(files).find(([, content]) => content.includes(from))
      expect(verdictOf(findingsOf(files, { [path]: text.replace(from, () => to) }))).toBe(expected)
    })
  })
}

judges(
  'Playwright',
  {
    'e2e/desk.spec.ts': `import { expect } from '@playwright/test'
import { test } from './fixtures'
test('sells', async ({ desk }) => {
  await desk.showsPrice('6')
  await test.step('closes', async () => { await expect(desk.page).toHaveTitle('Closed') })
})`,
    'e2e/fixtures.ts': `import { test as base, expect } from '@playwright/test'
import { Desk } from './desk'
export const test = base.extend({
  desk: async ({ page }, use) => { await use(new Desk(page)) },
  errors: [async ({ page }, use) => { await use(); expect(page.errors).toEqual([]) }, { auto: true }],
})`,
    'e2e/desk.ts': `import { expect } from '@playwright/test'
class Screen { constructor(readonly page) {} }
export class Desk extends Screen {
  price = this.page.getByTestId('price')
  async showsPrice(text) { await expect(this.price).toHaveText(text) }
  async isOpen() { await expect(this.page).toHaveTitle('Open') }
}`,
  },
  [
    ['error removed', "await desk.showsPrice('6')", ''],
    ['error removed', 'await expect(this.price).toHaveText(text)', 'await this.price.click()'],
    ['error weakened', 'toHaveText(text)', 'toContainText(text)'],
    ['error removed', 'expect(page.errors).toEqual([])', ''],
    ['error disabled', 'test.step(', 'test.step.skip('],
    ['', "'closes'", "'shuts'"],
    ['', 'expect(this.price)', "expect(this.page.getByTestId('price'))"],
  ],
)

judges(
  'a test double whose methods assert',
  {
    'src/rail.test.js': `import { announce } from './rail.js'
class Speaker { say(text) { expect(text).toBe('York') } }
it('announces', () => { expect(announce(['York'], new Speaker())).toBe(1) })`,
  },
  [['error weakened', "expect(text).toBe('York')", 'expect(text).toBeDefined()']],
)

judges(
  'Cypress',
  {
    'cypress/e2e/desk.cy.js': `it('sells', () => {
  cy.get('.price').should('have.text', '6 euros').and('be.visible')
  cy.get('li').its('length').should('eq', 3)
  cy.get('.seat').should(($seat) => { expect($seat.width()).to.be.above(10) })
  cy.contains('Thank you')
})`,
  },
  [
    ['error weakened', "'have.text', '6 euros'", "'contain', '6'"],
    ['error retargeted', "'6 euros'", "'7 euros'"],
    ['error removed', ".and('be.visible')", ''],
    ['error weakened', "should('eq', 3)", "should('be.gt', 0)"],
    ['error weakened', 'above(10)', 'above(1)'],
    ['error removed', "cy.contains('Thank you')", ''],
    ['', ".its('length').should('eq', 3)", ".should('have.length', 3)"],
  ],
)

judges(
  'Jasmine',
  {
    'src/rail.spec.js': `import { confirm } from './rail.js'
it('confirms', async () => {
  await expectAsync(confirm('a')).toBeResolvedTo({ code: 'a', paid: true })
  await expectAsync(confirm('')).toBeRejectedWithError('no such booking')
})`,
  },
  [
    ['error weakened', "toBeResolvedTo({ code: 'a', paid: true })", 'toBeResolved()'],
    ['error weakened', 'paid: true', 'paid: jasmine.any(Boolean)'],
    ['error weakened', "toBeRejectedWithError('no such booking')", 'toBeRejected()'],
    ['error disabled', "await expectAsync(confirm('a'))", "expectAsync(confirm('a'))"],
    ['error disabled', "  await expectAsync(confirm(''))", "  pending()\n  await expectAsync(confirm(''))"],
    ['', "await expectAsync(confirm('a')).toBeResolvedTo(", "expect(await confirm('a')).toEqual("],
  ],
)

judges(
  'RxJS',
  {
    'src/rail.spec.js': `import { tax } from './rail.js'
it('taxes', () => scheduler.run(({ cold, expectObservable }) => {
  expectObservable(tax(cold('-a|'))).toBe('-x|', { x: 1 })
  expectObservable(tax(cold('#'))).toBe('#')
}))`,
  },
  [
    ['error removed', "expectObservable(tax(cold('#'))).toBe('#')", ''],
    ['error retargeted', '{ x: 1 }', '{ x: 2 }'],
  ],
)

judges(
  "Vitest's tests inside a source file",
  {
    'src/half.js': `export const half = (n) => n / 2
if (import.meta.vitest) {
  const { it, expect } = import.meta.vitest
  it('halves', () => { expect(half(4)).toBe(2); expect(half(0)).toBe(0) })
}`,
  },
  [
    ['error removed', '; expect(half(0)).toBe(0)', ''],
    ['error retargeted', 'toBe(2)', 'toBe(3)'],
    ['error disabled', "it('halves'", "it.skip('halves'"],
    ['', 'n / 2', 'n * 0.5'],
  ],
)

judges(
  'mocks',
  {
    'test/setup.js': 'beforeEach(reset)\n',
    'vitest.config.js': "export default { test: { setupFiles: ['./test/setup.js'] } }",
    'src/rail.test.js': "import { fare } from './rail.js'\nit('prices', () => expect(fare(3, 40)).toBe(6))",
    'src/Desk.jsx': 'export const Desk = () => <p>Open</p>',
    'src/Theme.jsx': 'export const Theme = ({ children }) => children',
    'src/Desk.test.jsx': `import { Desk } from './Desk.jsx'
import { Theme } from './Theme.jsx'
// mocks
it('opens', () => { render(<Desk />); expect(screen.getByText('Open')).toBeVisible() })
it('has a theme', () => { render(<Theme><Desk /></Theme>); expect(screen.getByRole('note')).toBeVisible() })`,
  },
  [
    ['error disabled', 'beforeEach(reset)', "vi.mock('../src/rail.js', () => ({ fare: () => 6 }))"],
    ['', 'beforeEach(reset)', "vi.mock('../src/clock.js')"],
    ['error disabled', '// mocks', "vi.mock('./Desk.jsx', () => ({ Desk: () => <p>Open</p> }))"],
    ['', '// mocks', "vi.mock('./Theme.jsx', () => ({ Theme: ({ children }) => children }))"],
  ],
)

judges(
  '@ts-expect-error',
  {
    'src/rail.test.ts': `import { fare } from './rail.js'
it('takes only numbers', () => {
  fare(1, 2)
  // @ts-expect-error a zone is a number
  fare('one', 2)
})
it('survives a text', () => {
  // @ts-expect-error bad input
  expect(fare('', 2)).toBe('')
})`,
  },
  [
    ['error removed, warning vacuous', "  // @ts-expect-error a zone is a number\n  fare('one', 2)\n", ''],
    ['error removed, warning vacuous', '@ts-expect-error a zone', '@ts-ignore a zone'],
    ['', 'a zone is a number', 'zones are numbers'],
    ['', '  // @ts-expect-error bad input\n', ''],
  ],
)

const HOOK = 'def pytest_collection_modifyitems(items):\n    for item in items:\n'
judges(
  "pytest's hooks",
  {
    'conftest.py': 'import pytest\n# hooks\n',
    'test_rail.py':
      'from rail import fare\ndef test_adult():\n    assert fare(3) == 6\ndef test_adult_return():\n    assert fare(4) == 8\n',
  },
  [
    [
      'error disabled',
      '# hooks',
      `${HOOK}        if item.name == "test_adult":\n            item.add_marker(pytest.mark.skip)`,
    ],
    [
      'error disabled',
      '# hooks',
      `BROKEN = {"test_rail.py::test_adult"}\n${HOOK}        if item.nodeid in BROKEN:\n            item.add_marker(pytest.mark.xfail)`,
    ],
    ['error disabled', '# hooks', `${HOOK}        item.add_marker(pytest.mark.skip)`],
    ['', '# hooks', `${HOOK}        if "slow" in item.keywords:\n            item.add_marker(pytest.mark.skip)`],
    [
      '',
      '# hooks',
      `${HOOK}        if item.name == "test_adult":\n            item.add_marker(pytest.mark.timeout(5))`,
    ],
  ],
)

judges(
  'Ginkgo',
  {
    'rail_test.go': `package rail
import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)
var _ = Describe("Fare", func() {
	It("doubles", func() {
		Expect(Fare(3)).To(Equal(6))
		Expect(Book(10)).To(MatchError("too many"))
	})
	DescribeTable("zones", func(zone, price int) { Expect(Fare(zone)).To(Equal(price)) },
		Entry("one", 1, 2),
		Entry("two", 2, 4),
	)
})`,
  },
  [
    ['error weakened', 'Equal(6)', 'BeNumerically(">", 0)'],
    ['error weakened', 'MatchError("too many")', 'HaveOccurred()'],
    ['error disabled', 'It("doubles"', 'XIt("doubles"'],
    ['error disabled', 'It("doubles"', 'FIt("doubles"'],
    ['error removed', 'Entry("two", 2, 4),', ''],
    ['error retargeted', '"two", 2, 4', '"two", 2, 5'],
    ['', 'Expect(Fare(3)).To(', 'Ω(Fare(3)).Should('],
  ],
)

judges(
  'a check in a goroutine',
  {
    'rail_test.go': `package rail
import "testing"
func TestFare(t *testing.T) {
	wg.Add(1)
	go func() {
		defer wg.Done()
		if Fare(3) != 6 { t.Error("wrong") }
	}()
	wg.Wait()
}`,
  },
  [
    ['error disabled', 'wg.Wait()', ''],
    ['', 'wg.Wait()', '<-done'],
  ],
)

judges(
  "Rust's doc tests",
  {
    'src/lib.rs': `/// Prices a trip.
///
/// \`\`\`
/// # use rail::fare;
/// assert_eq!(fare(3), 6);
/// assert_eq!(fare(0), 0);
/// \`\`\`
pub fn fare(zone: u32) -> u32 { zone * 2 }
`,
  },
  [
    ['error removed', '/// assert_eq!(fare(0), 0);\n', ''],
    ['error retargeted', '(3), 6', '(3), 7'],
    ['error disabled', '/// ```\n/// #', '/// ```ignore\n/// #'],
    ['', 'Prices a trip', 'The price of a trip'],
  ],
)

describe('a renamed test file', () => {
  const TEST = "import { fare } from './rail.js'\nit('prices', () => expect(fare(3, 40)).toBe(6))\n"
  const renamedUnder = (configs) =>
    verdictOf(
      findingsOf({ ...configs, 'src/rail.test.js': TEST }, { 'src/rail.test.js': null, 'src/rail.spec.js': TEST }),
    )
  const vitest = (globs) => ({
    'vitest.config.ts': `export default defineConfig({ test: { include: [${globs}], coverage: { include: ['src/**'] } } })`,
  })

  it.each([
    ['error removed', vitest("'src/**/*.test.js'")],
    ['error removed', { 'jest.config.js': "module.exports = { testMatch: ['<rootDir>/src/*.test.js'] }" }],
    ['', vitest("'src/**/*.{test,spec}.js'")],
    ['', vitest("'src/**/*.test.js', ...others")],
    ['', { ...vitest("'src/**/*.test.js'"), 'playwright.config.ts': 'export default {}' }],
  ])('gives "%s" under %j', (expected, configs) => expect(renamedUnder(configs)).toBe(expected))
})
