import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { breakBoundary, CART, edit, HEADER, reportOf, SHIPS, shop, SOURCE, TESTS } from './shop.js'

function install(repo, ...names) {
  mkdirSync(join(repo.top, 'node_modules/.bin'), { recursive: true })
  for (const name of names)
    symlinkSync(join(CHECKOUT, 'node_modules', name), join(repo.top, 'node_modules', name), 'junction')
  return repo
}

const SUITE = `describe('cart', () => {
  it.each([[49, 5], [50, 0]])('ships %d', (amount, fee) => {
    expect(shipping(amount)).toBe(fee)
  })
})
`
const PROJECTS = {
  vitest: {
    'src/cart.ts': 'export function shipping(amount: number): number {\n  return amount >= 50 ? 0 : 5\n}\n',
    'src/cart.test.ts': `import { describe, expect, it } from 'vitest'\nimport { shipping } from './cart'\n${SUITE}`,
  },
  jest: {
    'src/cart.js': 'exports.shipping = function (amount) {\n  return amount >= 50 ? 0 : 5\n}\n',
    'src/cart.test.js': `const { shipping } = require('./cart')\n${SUITE}`,
  },
}

describe.each(Object.entries(PROJECTS))('%s, in a workspace', (name, files) => {
  const [source, tests] = Object.keys(files).map((path) => `packages/cart/${path}`)
  const manifest = (test) => ({ 'packages/cart/package.json': { scripts: { test } } })
  const project = () =>
    new TestRepo({
      '.gitignore': 'node_modules\n',
      'package.json': { workspaces: ['packages/*'] },
      ...manifest(name),
      ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`packages/cart/${path}`, text])),
    })

  it('gives the witness of a row that moves off the boundary', () => {
    const repo = edit(install(project(), name), tests, '[50, 0]', '[80, 0]')
    expect(reportOf(repo).findings).toContainEqual(
      expect.objectContaining({ message: expect.stringContaining(`\`>=\` to \`>\` in ${source}:2 failed a test`) }),
    )
  })

  it('shows a script that hides failure', () => {
    const repo = install(project(), name).write(manifest(`${name} || echo failed`))
    expect(reportOf(repo, ['prove', '--rule', 'proof/']).outcomes).toEqual(['error proof/hidden-failure'])
  })

  it('is exit 2 with the cure where it is not installed', () => {
    const { status, stderr } = edit(project(), tests, '[50, 0]', '[80, 0]').jidoka(['prove'])
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(`${name} is not installed.*npm ci`) })
  })
})

it("a workspace's link leads to the source under trial, not to the user's", () => {
  const repo = new TestRepo({
    '.gitignore': 'node_modules\n',
    'package.json': { type: 'module', workspaces: ['cart'] },
    'cart/package.json': { name: '@shop/cart', type: 'module', exports: './index.js' },
    'cart/index.js': CART,
    [TESTS]: HEADER.replace('../src/cart.js', '@shop/cart') + SHIPS,
  })
  mkdirSync(join(repo.top, 'node_modules/@shop'), { recursive: true })
  symlinkSync('../../cart', join(repo.top, 'node_modules/@shop/cart'))
  edit(edit(repo, 'cart/index.js', '0 : 5', '0 : 6'), TESTS, '(49), 5', '(49), 6')
  expect(reportOf(repo).findings).toMatchObject([{ cell: expect.stringMatching(/repinned$/) }])
})

describe('another runner', () => {
  const tests = { [TESTS]: `import 'ava'\n${HEADER}${SHIPS}`.replace("import 'ava'", "// Run by 'ava'.") }
  const dodged = (more) => edit(breakBoundary(shop({ ...tests, ...more })), TESTS, 'shipping(50)', 'shipping(51)')

  it('is used through a command that writes JUnit XML', () => {
    const command = 'node --test --test-reporter=junit --test-reporter-destination={report} {files}'
    const repo = dodged({ 'jidoka.json': { proof: { runners: [{ files: ['test/**'], command }] } } })
    expect(reportOf(repo).findings[0]).toMatchObject({ review: 'required', cell: 'unknown/changed/blind' })
  })

  it('is exit 2 with the cure where no command is given', () => {
    expect(dodged().jidoka(['prove'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/No runner is known.*proof\.runners/),
    })
  })
})

it('a dependency that is not installed is exit 2 with the cure', () => {
  const repo = edit(shop({ [SOURCE]: `import 'left-pad'\n${CART}` }), TESTS, 'shipping(50)', 'shipping(51)')
  expect(repo.jidoka(['prove'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/left-pad[^]*Install the project's dependencies/),
  })
})

it('a command that takes over from a built-in runner is a loosening, and one for other files is not', () => {
  const withRunner = (files) =>
    shop({ 'jidoka.json': {} }).write({ 'jidoka.json': { proof: { runners: [{ files, command: 'own {report}' }] } } })
  expect(reportOf(withRunner(['test/**']), ['check']).stops).toEqual(['error ratchet/policy'])
  expect(reportOf(withRunner(['spec/**']), ['check']).stops).toEqual([])
})

it('a red test that a config leaves out is gone', () => {
  const [source, tests] = Object.keys(PROJECTS.vitest)
  const config = (exclude) => ({ 'vitest.config.mjs': `export default { test: { exclude: [${exclude}] } }\n` })
  const repo = install(
    new TestRepo({ '.gitignore': 'node_modules\n', 'package.json': {}, ...PROJECTS.vitest, ...config('') }),
    'vitest',
  )
  edit(repo, source, '>= 50', '> 50').write(config(`'${tests}'`))
  expect(reportOf(repo).findings).toContainEqual(expect.objectContaining({ cell: expect.stringMatching(/blind$/) }))
})
