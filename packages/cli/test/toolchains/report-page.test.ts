import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { TestRepo } from '@jidoka/testkit'
import { chromium } from 'playwright-core'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { BY_CLAUDE, layeredShop, onBranch } from '../overview/fixture.js'

const PHONE = { viewport: { width: 360, height: 740 } }

let browser
beforeAll(async () => {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim()
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
})
afterAll(() => browser.close())

/** The test fails if the page logs an error, which a breach of its policy is, or asks for anything but itself. */
async function open(repo, options = {}, args = []) {
  const file = join(repo.home, 'report.html')
  expect(repo.jidoka(['report', '--output', file, ...args]).status).toBe(0)
  const page = await browser.newPage(options)
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (message) => faults.push(message.text()))
  await page.goto(pathToFileURL(file).href)
  page.on('request', (request) => faults.push(request.url()))
  onTestFinished(async () => {
    await page.close()
    expect(faults).toEqual([])
  })
  return page
}

const textsOf = (page, selector) => page.locator(selector).allTextContents()
const overflowOf = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth)
const focusOf = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent)

async function tabTo(page, start) {
  for (let presses = 0; presses < 60 && !(presses > 0 && (await focusOf(page)).startsWith(start)); presses += 1)
    await page.keyboard.press('Tab')
  expect(await focusOf(page)).toContain(start)
}

function busyShop() {
  const repo = onBranch(layeredShop(), 'rates', { 'src/service/tax/rates.ts': '' }, BY_CLAUDE)
  onBranch(repo, 'vat', { 'src/service/tax/vat.ts': '' })
  return onBranch(repo, 'colours', { 'src/ui/colours.ts': '' }, BY_CLAUDE)
}

it('draws the layers top down, marks the breach and the overlap, and leads to the findings', async () => {
  const page = await open(busyShop())
  expect(await textsOf(page, '.diagram .name')).toEqual(['ui', 'service', 'db'])
  expect(await textsOf(page, '.diagram .figures')).toEqual(['no findings ', 'no findings ', '1 finding ▲1'])
  expect(await textsOf(page, '.workers')).toEqual([' Claude', ' 2 branches, overlap'])
  expect(await textsOf(page, '.shared .name')).toEqual(['service'])
  expect(await page.locator('.arrow.breach').count()).toBe(1)

  await page.getByRole('button', { name: '1 breach from db to ui' }).click()
  await page.getByRole('button', { name: 'Show 1 finding' }).click()
  expect(await focusOf(page)).toBe('Findings')
  expect(await textsOf(page, '.findings summary .path')).toEqual(['src/db/rows.ts:1'])
})

it('works by keyboard alone', async () => {
  const page = await open(busyShop())
  await tabTo(page, 'History of Standing findings')
  await page.keyboard.press('ArrowLeft')
  await expect.poll(() => page.locator(':focus').getAttribute('aria-valuetext')).toMatch(/^0 on /)
  await tabTo(page, 'Open service')
  await page.keyboard.press('Enter')
  await tabTo(page, 'tax')
  await page.keyboard.press('Enter')
  await expect.poll(() => textsOf(page, '.details h3')).toEqual(['src/service/tax'])
  expect((await textsOf(page, '.branches .path')).sort()).toEqual(['rates', 'vat'])
  await page.keyboard.press('Escape')
  await expect.poll(() => page.locator('.selected').count()).toBe(0)
  await page.keyboard.press('Escape')
  await expect.poll(() => textsOf(page, '.diagram .name')).toEqual(['ui', 'service', 'db'])
})

it.each(['light', 'dark'])('has enough contrast in %s, and fits a phone', async (colorScheme) => {
  const run = {
    version: 1,
    at: new Date().toISOString(),
    gate: 'ci',
    work: 'a',
    blocked: ['drift/link'],
    handedOver: [],
    waived: ['1', '2', '3'].map((id) => ['drift/link', id]),
  }
  const page = await open(busyShop().write({ '.git/jidoka/gate.jsonl': JSON.stringify(run) }), {
    ...PHONE,
    colorScheme,
  })
  expect(await textsOf(page, '#gate tbody :is(th, [data-name])')).toEqual(['drift/linknoisy', '1', '0', '0', '0', '3'])
  expect(await overflowOf(page)).toBe(0)

  const colours = await page.evaluate(() => ({
    ground: getComputedStyle(document.body).backgroundColor,
    inks: [...document.querySelectorAll('#page :not(.breach-count, svg *)')].map(
      (each) => getComputedStyle(each).color,
    ),
  }))
  // As WCAG defines them.
  const luminanceOf = (colour) => {
    const [r, g, b] = colour
      .match(/\d+/g)
      .map((value) => (value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4))
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
  }
  const ground = luminanceOf(colours.ground)
  expect(ground > 0.5).toBe(colorScheme === 'light')
  expect(Math.min(...colours.inks.map(luminanceOf).map((ink) => Math.max(ink / ground, ground / ink)))).toBeGreaterThan(
    4.5,
  )
})

it("shows a repository's text as text, and runs no other script", async () => {
  const markup = '</script><img src=x onerror=alert(1)><!--<script>'
  const repo = new TestRepo().commit({ [`${markup}/__proto__/a.md`]: '[a](<gone$&.md>)\n', 'constructor/b.ts': '' })
  repo.env.GIT_AUTHOR_NAME = 'Eve "&amp;" \u202e Smith'
  onBranch(repo, '</script><b>bold', { 'constructor/b.ts': '1\n' })
  const page = await open(repo, PHONE)
  expect(await textsOf(page, '.findings summary .path')).toEqual([`${markup}/__proto__/a.md:1`])
  expect(await textsOf(page, '.branches li')).toEqual([
    expect.stringContaining('</script><b>bold1 commit by Eve "&amp;" \ufffd Smith'),
  ])
  expect([await page.locator('img').count(), await page.locator('script').count(), await overflowOf(page)]).toEqual([
    0, 2, 0,
  ])

  const edited = repo.read('../report.html').replace('<div id="page">', '<script>window.ran = true</script>$&')
  const other = await browser.newPage()
  await other.goto(pathToFileURL(join(repo.write({ '../edited.html': edited }).home, 'edited.html')).href)
  expect([await other.evaluate(() => 'ran' in window), await textsOf(other, 'h1')]).toEqual([false, ['repo']])
  await other.close()
})

it('compares repositories, and says what one without a commit lacks', async () => {
  const repo = layeredShop()
  repo.git('init', '-q', '../fresh')
  const page = await open(repo, PHONE, ['.', '../fresh'])
  expect(await textsOf(page, '[data-name=Breaches]')).toEqual(['1', '0'])
  await page.getByRole('button', { name: 'fresh' }).click()
  await expect.poll(() => textsOf(page, 'h1')).toEqual(['fresh'])
  const text = await page.locator('main').innerText()
  for (const phrase of ['no commit yet', 'no files yet', 'no earlier point', 'No run is logged', 'Nothing stands'])
    expect(text).toContain(phrase)
  expect(await overflowOf(page)).toBe(0)
})

it('keeps the arrows of tangled folders inside the drawing', async () => {
  const names = [...'abcdef']
  const importsOf = (own) => names.flatMap((name) => (name === own ? [] : `import '../${name}/x.js'\n`)).join('')
  const page = await open(
    new TestRepo().commit(Object.fromEntries(names.map((name) => [`${name}/x.ts`, importsOf(name)]))),
  )
  const { room, spans } = await page.evaluate(() => ({
    room: document.querySelector('.diagram > svg').width.baseVal.value,
    spans: [...document.querySelectorAll('.arrow.cycle')]
      .map((arrow) => arrow.getBBox())
      .map(({ x, width }) => [x, x + width]),
  }))
  expect(spans).toHaveLength(8)
  expect(spans.flat().filter((x) => x < 0 || x > room)).toEqual([])
})

it('stays small with 10,000 findings in 500 modules and no layers', async () => {
  const files = Array.from({ length: 500 }, (_, at) => [
    [`src/m${at}/a.ts`, at === 0 ? '' : `import '../m${Math.floor(at / 3)}/a.js'\n`],
    [`src/m${at}/a.md`, Array.from({ length: 20 }, (_, link) => `[a](gone-${at}-${link}.md)\n`).join('')],
  ])
  const page = await open(new TestRepo().commit(Object.fromEntries(files.flat())))
  expect(await page.getByRole('status').textContent()).toBe('10,000 of 10,000 findings')
  expect(await page.locator('.diagram .card').count()).toBe(20)
  expect(await page.locator('#page *').count()).toBeLessThan(1500)
  await page.getByRole('button', { name: 'Show 100 more of 9,980' }).click()
  await expect.poll(() => page.locator('.findings > li').count()).toBe(120)
  await page.getByRole('searchbox').fill('m499/')
  await expect.poll(() => page.getByRole('status').textContent()).toBe('20 of 10,000 findings')
})
