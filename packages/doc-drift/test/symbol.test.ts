import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import plugin from '../src/index.js'
import { changed, fence, verdictOf } from './helpers.js'

const PACKAGE = {
  'package.json': { name: 'shop' },
  'go.mod': 'module example.com/shop\n',
  'Cargo.toml': '[package]\nname = "my-shop"\n',
}
const SCRIPT =
  'export function netPrice(gross) {\n  return round(gross)\n}\nexport const discount = 1\nfunction roundDown() {}\n'

describe('drift/symbol', () => {
  it.each([
    ['a.ts', SCRIPT, '`shop.netPrice(10)`', 'netPrice', 'costOf'],
    ['a.ts', SCRIPT, fence('ts', "import { type A, netPrice as net } from 'shop'"), 'netPrice', 'costOf'],
    ['a.js', 'function netPrice(x) { return x }\nmodule.exports = { netPrice }\n', '`netPrice`', 'netPrice', 'costOf'],
    ['a.ts', 'export class Cart {\n  addItem(item: Item) {}\n}\n', '`cart.addItem()`', 'addItem', 'push'],
    [
      'shop/a.py',
      'def net_price(gross):\n    return gross\n',
      fence('python', 'from shop.a import net_price'),
      'net_price',
      'cost',
    ],
    [
      'a.go',
      'package shop\n\nfunc NetPrice(n int) int { return n }\n',
      fence('go', 'import "example.com/shop"\n\nshop.NetPrice(1)'),
      'NetPrice',
      'Cost',
    ],
    [
      'a.rs',
      'pub fn net_price(n: u32) -> u32 { n }\n',
      fence('rust', 'use my_shop::{net_price, Other as O};'),
      'net_price',
      'cost',
    ],
    ['A.java', 'public class A {\n  public int netPrice(int n) { return n; }\n}\n', '`A#netPrice`', 'netPrice', 'cost'],
  ])('names the successor of an export of %s in %#', (file, code, doc, name, successor) => {
    const findings = changed(
      { ...PACKAGE, [file]: code, 'README.md': doc },
      { [file]: code.replaceAll(name, successor) },
    )
    expect(findings).toMatchObject([
      { rule: 'drift/symbol', severity: 'error', fix: expect.stringContaining(`\`${successor}\``) },
    ])
  })

  it('takes history as the evidence under --all, whatever the settings of git', () => {
    const repo = new TestRepo({ 'ü b.ts': SCRIPT, 'a.md': '`netPrice`\n\n`roundDown` `neverThere`\n' }).commit({
      'ü b.ts': null,
    })
    repo.git('config', 'color.ui', 'always')
    repo.git('config', 'diff.external', 'false')
    expect(repo.check(plugin, { all: true }).findings).toMatchObject([
      { severity: 'error', line: 1, message: expect.stringContaining('of ü b.ts until') },
    ])
  })

  it('only warns of a plain word', () => {
    expect(verdictOf({ 'a.ts': SCRIPT, 'a.md': '`discount`\n' }, { 'a.ts': null })).toEqual([
      'warning drift/symbol a.md:1',
    ])
  })

  it.each([
    ['moves', '`netPrice`', { 'a.ts': '', 'lib/b.ts': `import './x'\n${SCRIPT}` }],
    ['lives on in a config', '`netPrice`', { 'a.ts': null, 'schema.yml': 'netPrice: number\n' }],
    ['was private', '`roundDown()`', { 'a.ts': null }],
    ['is imported from another project', fence('js', "import { netPrice } from 'taxes'"), { 'a.ts': null }],
    ['is now said to be gone', '`netPrice`', { 'a.ts': null, 'a.md': '`netPrice` was removed.\n' }],
  ])('is silent on a name that %s', (_, doc, head) => {
    expect(verdictOf({ ...PACKAGE, 'a.ts': SCRIPT, 'a.md': doc }, head)).toEqual([])
  })

  it('warns of an invented import from its own package', () => {
    const doc = fence('js', "import { netPrice, grossPrice } from 'shop'\nimport { other } from 'other'")
    expect(changed({ ...PACKAGE, 'a.ts': SCRIPT }, { 'a.md': doc })).toMatchObject([
      { severity: 'warning', line: 2, column: 20 },
    ])
  })
})

it('warns of a name that only a comment keeps', () => {
  const base = { 'a.js': 'export function orderTotal() {}\n', 'README.md': 'Call `orderTotal()`.\n' }
  const head = { 'a.js': '// Was orderTotal.\nexport function sumOrder() {}\n' }
  expect(verdictOf(base, head)).toEqual(['warning drift/symbol README.md:1'])
})
