import { TestRepo } from '@jidoka/testkit'
import { expect } from 'vitest'

export const LAYERS = ['ui', 'service', 'db'].map((name) => ({ name, files: [`src/${name}/**`] }))
export const BY_CLAUDE = 'Work\n\nCo-Authored-By: Claude <noreply@anthropic.com>'

/** Three layers on `main`, whose second commit breaches them. */
export function layeredShop() {
  return new TestRepo()
    .commit({
      'jidoka.json': { layers: LAYERS, rules: { 'code/unused': 'off' } },
      'src/ui/page.ts': "import { cart } from '../service/cart/cart.js'\nexport const page = cart\n",
      'src/ui/theme.ts': 'export const theme = 1\n',
      'src/service/cart/cart.ts': "import { rows } from '../../db/rows.js'\nexport const cart = rows\n",
      'src/service/tax/tax.ts': 'export const tax = 1\n',
      'src/db/rows.ts': 'export const rows = 1\n',
    })
    .commit({ 'src/db/rows.ts': "import { theme } from '../ui/theme.js'\nexport const rows = theme\n" })
}

export function onBranch(repo, name, files, message = 'Work', from = 'main') {
  repo.git('switch', '-qc', name, from)
  repo.commit(files, message).git('switch', '-q', 'main')
  return repo
}

export function reportsOf(repo, args = [], options = {}) {
  const { status, stdout, stderr } = repo.jidoka(['report', '--format=json', ...args], options)
  expect(status, stderr).toBe(0)
  return JSON.parse(stdout).repositories
}

export const reportOf = (repo, ...args) => reportsOf(repo, args)[0]
