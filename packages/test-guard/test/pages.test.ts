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
  ['warning weakened', FULL, `await waitFor(() => ${FULL})`],
  ['', `await screen.findByText('Loaded')\n${BUTTON}`, BUTTON],
  ['', "expect(screen.queryByText('Oops')).toBeNull()", "expect(screen.queryByText('Oops')).not.toBeInTheDocument()"],
  ['', 'expect(button.disabled).toBe(false)', 'expect(button).toBeEnabled()'],
  ['', 'expect(button).not.toBeDisabled()', 'expect(button).toBeEnabled()'],
  ['', "expect(button.classList.contains('big')).toBe(true)", "expect(button).toHaveClass('big')"],
  ['', `${SHOT}, { maxDiffPixels: 50 })`, `${SHOT})`],
])('gives "%s" for %s and then %s', (expected, before, after) => {
  expect(verdict(test(`render(book)\n${before}`), test(`render(book)\n${after}`))).toBe(expected)
})

it('only warns of a check that moves into a page object', () => {
  const pageObject = `export class Till {\n  async expectTotal(n) {\n    await expect(this.total).toHaveText(n)\n  }\n}\n`
  const [before, after] = [`await expect(${TOTAL}).toHaveText('6')`, "await till.expectTotal('6')"].map((body) =>
    test(`${BUTTON}\n${body}`),
  )
  expect(verdict(before, after, { head: { 'test/helpers/till.js': pageObject } })).toBe('warning removed')
  expect(verdict(before, after)).toBe('error removed')
})
