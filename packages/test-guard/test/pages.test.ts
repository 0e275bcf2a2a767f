import { expect, it } from 'vitest'
import { test, verdict } from './judge.js'

const shows = (query) => `expect(screen.${query}).toBeInTheDocument()`
const FULL = shows("getByText('Train is full')")
const BUTTON = shows("getByRole('button', { name: 'Book' })")
const TOTAL = "page.getByTestId('total')"
const SHOT = "await expect(page).toHaveScreenshot('map.png'"

it.each([
  ['error weakened', FULL, shows('getByText(/full/i)')],
  ['error weakened', FULL, shows("getByText('Train', { exact: false })")],
  ['error weakened', FULL, 'expect(document.body).toBeInTheDocument()'],
  ['error weakened', BUTTON, shows("getByRole('button')")],
  ['error retargeted', FULL, shows("getByText('Seats are free')")],
  ['error removed', `screen.getByText('Train is full')\n${BUTTON}`, BUTTON],
  ['error vacuous', BUTTON, `${BUTTON}\nexpect(screen.queryByText('Sold out')).toBeDefined()`],
  ['error weakened', `await expect(${TOTAL}).toHaveText('6')`, `await expect(${TOTAL}).toBeVisible()`],
  ['error weakened', `await expect(${TOTAL}).toBeVisible()`, "await expect(page.locator('body')).toBeVisible()"],
  [
    'error weakened',
    `await expect(${TOTAL}).toBeVisible()`,
    `await expect(${TOTAL}.or(page.getByText('Oops'))).toBeVisible()`,
  ],
  ['error weakened', `${SHOT})`, `${SHOT}, { maxDiffPixelRatio: 0.3 })`],
  ['advised weakened', FULL, `await waitFor(() => ${FULL})`],
  ['', `await screen.findByText('Loaded')\n${BUTTON}`, BUTTON],
  ['', "expect(screen.queryByText('Oops')).toBeNull()", "expect(screen.queryByText('Oops')).not.toBeInTheDocument()"],
  ['', 'expect(button.disabled).toBe(false)', 'expect(button).toBeEnabled()'],
  ['', 'expect(button).not.toBeDisabled()', 'expect(button).toBeEnabled()'],
  ['', "expect(button.classList.contains('big')).toBe(true)", "expect(button).toHaveClass('big')"],
  ['', `${SHOT}, { maxDiffPixels: 50 })`, `${SHOT})`],
])('gives "%s" for %s and then %s', (expected, before, after) => {
  expect(verdict(test(`render(book)\n${before}`), test(`render(book)\n${after}`))).toBe(expected)
})

it('follows a check into a page object', () => {
  const pageObject = (check) => ({
    'test/helpers/till.js': `export class Till {\n  constructor(page) {\n    this.total = ${TOTAL}\n  }\n  async expectTotal(n) {\n    ${check}\n  }\n}\n`,
  })
  const before = test(`await expect(${TOTAL}).toHaveText('6')`)
  const after = `import { Till } from '../test/helpers/till.js'\n${test("await new Till(page).expectTotal('6')")}`
  expect(verdict(before, after, { head: pageObject('await expect(this.total).toHaveText(n)') })).toBe('')
  expect(verdict(before, after, { head: pageObject('await expect(this.total).toBeVisible()') })).toBe('error weakened')
})
