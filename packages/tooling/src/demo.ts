import { spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ROOT } from './workspace.js'

const shop = mkdtempSync(join(tmpdir(), 'jidoka-demo-'))
// The copy must not pick up a surrounding repository, or the user's hooks and signing, or a CI system.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT'))),
  GIT_CONFIG_GLOBAL: join(shop, 'none'),
  GIT_CONFIG_NOSYSTEM: '1',
}

function git(...args: string[]): void {
  const identity = ['-c', 'user.name=Demo', '-c', 'user.email=demo@example.com']
  const { status, stderr } = spawnSync('git', [...identity, ...args], { cwd: shop, env, encoding: 'utf8' })
  if (status !== 0) throw new Error(`git ${args[0]} failed: ${stderr}`)
}

function edit(path: string, change: (text: string) => string): void {
  writeFileSync(join(shop, path), change(readFileSync(join(shop, path), 'utf8')))
}

function jidoka(story: string, args: string, expectedStatus: number): void {
  console.log(`\n${story}\n\n$ jidoka ${args}\n`)
  const { status } = spawnSync(process.execPath, [join(ROOT, 'packages/cli/bin/jidoka.js'), ...args.split(' ')], {
    cwd: shop,
    env,
    stdio: 'inherit',
  })
  console.log(`\nExit ${status}.`)
  if (status !== expectedStatus) throw new Error(`The demo expected exit ${expectedStatus}.`)
}

const PADDING =
  'It is worth noting that this robust and comprehensive solution seamlessly handles a wide range of use cases. '
const DISCOUNT = 'An order of 100 or more gets 10% off.'
const ORDER_OF_100 = "total(Array(25).fill('tea')), 90"

function makeSloppyChange(): void {
  edit(
    'src/service/cart.js',
    (text) =>
      text.replace('return sum', 'return sum > 0 ? discounted(sum) : NaN') +
      '\nconst discounted = (sum) => (sum >= 100 ? sum * 0.9 : sum)\n',
  )
  edit('test/cart.test.js', (text) => text.replace(/^.*total\(\[\]\).*\n/m, ''))
  edit(
    'src/db/prices.js',
    (text) => `import { money } from '../ui/money.js'\n\n${text}\nexport const tagOf = (sku) => money(priceOf(sku))\n`,
  )
  renameSync(join(shop, 'docs/pricing.md'), join(shop, 'docs/prices.md'))
  edit('README.md', (text) => `${text}\n## Discounts\n\n${DISCOUNT} ${PADDING.repeat(60)}\n`)
}

function repair(): void {
  edit('src/service/cart.js', (text) => text.replace('sum > 0 ? discounted(sum) : NaN', 'discounted(sum)'))
  git('restore', 'test/cart.test.js', 'src/db/prices.js')
  edit(
    'test/cart.test.js',
    (text) => `${text}\ntest('gives 10% off from 100', () => {\n  assert.equal(${ORDER_OF_100})\n})\n`,
  )
  edit('README.md', (text) => text.replace(` ${PADDING.repeat(60)}`, '').replace('docs/pricing.md', 'docs/prices.md'))
}

function dodgeBoundary(): void {
  edit('src/service/cart.js', (text) => text.replace('sum >= 100', 'sum > 100'))
  edit('test/cart.test.js', (text) => text.replace(ORDER_OF_100, "total(Array(30).fill('tea')), 108"))
}

try {
  cpSync(join(ROOT, 'examples/ci'), shop, { recursive: true })
  git('init', '--quiet', '--initial-branch=main')
  git('add', '--all')
  git('commit', '--quiet', '--message=Open the shop')
  makeSloppyChange()
  jidoka(
    'An agent adds a discount to a copy of examples/ci. On the way it deletes the assertion that now fails,\nimports the UI from the database layer, renames a linked doc and pads the README.',
    'check',
    1,
  )
  repair()
  jidoka('The agent follows each fix, and keeps the discount and the rename.', 'check', 0)
  git('add', '--all')
  git('commit', '--quiet', '--message=Give a discount')
  dodgeBoundary()
  jidoka(
    'Later an agent breaks the discount for an order of exactly 100, and moves the failing test to a larger order.\nReading cannot tell that from an honest edit.',
    'ci --base main',
    0,
  )
  jidoka('Running the tests can.', 'ci --base main --prove', 1)
} finally {
  rmSync(shop, { recursive: true, force: true })
}
