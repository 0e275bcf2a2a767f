import { Repository } from '@jidoka/core/engine'
import { brief, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import plugin, { docsWithCovers, stampCovers } from '../src/index.js'
import { applied, fixed } from './helpers.js'

const FILES = {
  'tax.ts':
    "import { rate } from './rate'\n\n/** Adds tax. */\nexport const gross = (net) =>\n  net * rate('eu')\n\nexport class Cart {\n  size() { return 1 }\n  clear() {}\n}\n",
  'tax.py':
    'import os\n\n\n@cache\ndef gross(items):\n    """Adds tax."""\n    for item in items:\n        add(item, \'eu\')\n        done()\n\n\nOTHER = 1\n',
  'tax.go':
    'package tax\n\nconst (\n\tRate = 19\n\tOther = 1\n)\n\nfunc (c *Cart) Gross(net int) int {\n\treturn net * Rate\n}\n',
  'tax.rs':
    "pub struct Cart<'a> { name: &'a str }\n\nimpl<'a> Cart<'a> {\n    #[inline]\n    pub fn gross(&self) -> u32 {\n        19\n    }\n\n    fn other() {}\n}\n",
  'Tax.java':
    'public class Tax {\n  private int other = 1;\n\n  @Override\n  public List<Integer> gross(int net) {\n    return of(net * 19);\n  }\n}\n',
  'tax.toml': 'rate = 19\n',
}

const snapshotOf = (repo) => new Repository(repo.top, { env: repo.env }).workingTree()
const docOf = (pointer) => `# Tax\n\n<!-- covers: ${pointer} -->\n\nTax is added.\n`

function confirmed(pointer) {
  const repo = new TestRepo().write({ ...FILES, 'README.md': docOf(pointer) })
  repo.commit({ 'README.md': applied(docOf(pointer), stampCovers(snapshotOf(repo), 'README.md')) })
  repo.git('switch', '-qc', 'work')
  return repo
}

describe('drift/covers', () => {
  it.each([
    ['tax.ts#gross', ['net * ', 'net + '], ["(net) =>\n  net * rate('eu')", 'net => net * rate("eu"); // VAT']],
    ['tax.ts#Cart.size', ['return 1', 'return 2'], ['clear() {}', 'clear() { reset() }']],
    ['tax.py#gross', ['        done()', '    done()'], ['Adds tax.', 'Applies tax.']],
    [
      'tax.py',
      ['OTHER = 1', 'OTHER = 2'],
      ["add(item, 'eu')", 'add(\n            item,\n            "eu",\n        )'],
    ],
    ['tax.go#Cart.Gross', ['net * Rate', 'net'], ['Other = 1', 'Other = 2']],
    ['tax.go#Rate', ['19', '20'], ['Other = 1', 'Other = 2']],
    ['tax.rs#Cart::gross', ['19', '20'], ['fn other', 'fn another']],
    ['Tax.java#gross', ['19', '20'], ['other = 1', 'other = 2']],
    ['tax.toml', ['19', '20'], [' = ', '=']],
  ])('tells a change of meaning in %s from any other', (pointer, meaning, other) => {
    const [file] = pointer.split('#')
    const repo = confirmed(pointer)
    const after = ([from, to]) => brief(repo.write({ [file]: FILES[file].replace(from, to) }).check(plugin).findings)
    expect(after(meaning)).toEqual(['error drift/covers README.md:3'])
    expect(after(other)).toEqual([])
  })

  it('shows the change, also under --all, and passes once confirmed again', () => {
    const repo = confirmed('tax.go#Rate').commit({ 'tax.go': FILES['tax.go'].replace('19', '20') })
    for (const options of [{}, { all: true }]) {
      expect(repo.check(plugin, options).findings[0].fix).toBe(
        'Reread the section "Tax", correct what is no longer true, then run `jidoka confirm README.md`. The change:\n- Rate = 19\n+ Rate = 20',
      )
    }
    repo.write({ 'README.md': applied(repo.read('README.md'), stampCovers(snapshotOf(repo), 'README.md')) })
    expect(repo.check(plugin).findings).toEqual([])
    expect(stampCovers(snapshotOf(repo), 'README.md')).toEqual([])
  })

  it('keeps the hashes that version 1 of the stamp has stored', () => {
    const stamps = confirmed(Object.keys(FILES).join(', '))
      .read('README.md')
      .match(/v1:\w+/g)
    expect(stamps).toMatchInlineSnapshot(`
      [
        "v1:1cb3a17f0515",
        "v1:3dbf4f1e61b3",
        "v1:b58f062a5701",
        "v1:0540fd13090d",
        "v1:964ffd1467cc",
        "v1:d250d0402971",
      ]
    `)
  })

  it('warns of a marker without a stamp or with a later one, and blocks one whose stamp was deleted', () => {
    const repo = confirmed('tax.toml')
    repo.write({
      'a.md': docOf('tax.ts'),
      'b.md': docOf('tax.ts v9:abc'),
      'README.md': docOf('tax.toml'),
      'tax.toml': 'rate = 0\n',
    })
    expect(brief(repo.check(plugin).findings)).toEqual([
      'error drift/covers README.md:3',
      'warning drift/covers a.md:3',
      'warning drift/covers b.md:3',
    ])
  })

  it('follows a renamed file without a new reading, and names a renamed symbol', () => {
    const repo = confirmed('tax.ts#gross').write({ 'tax.ts': null, 'lib/vat.ts': FILES['tax.ts'] })
    expect(fixed(repo, 'README.md')).toContain('covers: lib/vat.ts#gross v1:')
    expect(repo.check(plugin).findings).toEqual([])
    const renamed = confirmed('tax.ts#gross').write({ 'tax.ts': FILES['tax.ts'].replace('gross', 'withTax') })
    expect(renamed.check(plugin).findings[0].fix).toContain('tax.ts#withTax')
  })

  it('lists the docs with markers, in MDX too but not in code, and refuses to stamp a dead one', () => {
    const snapshot = snapshotOf(
      new TestRepo().write({
        ...FILES,
        'a.md': docOf('tax.ts#gros'),
        'b.md': '`<!-- covers: x -->`\n',
        'c.mdx': '{/* covers: tax.py */}\n',
      }),
    )
    expect(docsWithCovers(snapshot)).toEqual(['a.md', 'c.mdx'])
    expect(() => stampCovers(snapshot, 'a.md')).toThrow(/a\.md:3 .* Did you mean tax\.ts#gross\?/)
  })
})

it.each([
  ['# Tax\n\nTax is added.\n', 'rate = 7\n', ['error drift/covers README.md:1']],
  ['# Tax\n\nTax is added.\n', 'rate = 19\n', ['warning drift/covers README.md:1']],
  ['# Tax\n\nLess tax is added.\n', 'rate = 7\n', ['warning drift/covers README.md:1']],
  ['# Shop\n', 'rate = 7\n', []],
])('reports a marker that is deleted while its section stays: %j, %j', (doc, code, expected) => {
  const repo = confirmed('tax.toml').write({ 'README.md': doc, 'tax.toml': code })
  expect(brief(repo.check(plugin).findings)).toEqual(expected)
})
