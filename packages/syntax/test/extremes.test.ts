import { parseSync } from 'oxc-parser'
import { describe, expect, it } from 'vitest'
import { parseScript } from '../src/javascript/index.js'
import { mayOverwhelmParser } from '../src/javascript/parse.js'
import { parseMarkdown } from '../src/markdown/index.js'
import { parseTree } from '../src/tree-sitter/index.js'

const nest = (times, opening, core, closing = '') => opening.repeat(times) + core + closing.repeat(times)
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n')

/** What opens a level, what stands innermost, and what closes a level. Many hide a closer or a separator. */
const NESTINGS = [
  ['[', '', ']'],
  ['["]",', '', ']'],
  ["[']\\']',", '', ']'],
  ['[/*]*/', '', ']'],
  ['[//]\n', '', ']'],
  ['[/]/,', '', ']'],
  ['[/[/]]/,', '', ']'],
  ['[`]`,', '', ']'],
  ['[<a b="]">]</a>,', '', ']'],
  ['[a<<<b>]</b>,', '', ']'],
  ['[a/ 2,"/]",', '', ']'],
  ['[a! / 2,"/]",', '', ']'],
  ['[a.return / 2,"/]",', '', ']'],
  ['[a as B | return / 2,"/]",', '', ']'],
  ['{if(a)/}/;', '', '}'],
  ['{let a\n/}/;', '', '}'],
  ['{{}/}/;', '', '}'],
  ['`${', '1', '}`'],
  ['<a>', '', '</a>'],
  ['<a b={', '1', '}/>'],
  ['!', 'a'],
  ['typeof\n', 'a'],
  ['new\n', 'a'],
  ['n\\u0065w ', 'a'],
  ['a\n+', 'a'],
  ['";"+', 'a'],
  ['a\nin\n', 'a'],
  ['class\nA{}+', 'a'],
  ['class implements A,B{}+', 'a'],
  ['@a\nclass{}+', 'a'],
  ['f<A,B>()+', 'a'],
  ['a?b:', 'c'],
  ['a=>', 'a'],
  ['a=', 'a'],
  ['', 'a', '.a'],
  ['', 'a', '()'],
  ['', 'a', '``'],
  ['a:', ';'],
  ['do\n', ';', 'while(a)\n'],
  ['for(;;)\n', ';'],
  ['if(a)b,c;\nelse ', ';'],
  ['if(a)do;while(b);else\n', ';'],
  ['namespace a{', '', '}'],
].map(([opening, core, closing = '']) => [opening, core, closing])
const TYPE_NESTINGS = [
  ['A<B,', 'C', '>'],
  ['keyof\n', 'A', ''],
  ['()=>', 'A', ''],
  ['A extends B?C:\n', 'D', ''],
]

describe('JavaScript', () => {
  it.each(NESTINGS)('doubts %j %j %j in depth', (opening, core, closing) => {
    expect(parseSync('a.tsx', nest(3, opening, core, closing)).program.body).not.toEqual([])
    expect(mayOverwhelmParser(nest(30_000, opening, core, closing))).toBe(true)
  })

  it.each(TYPE_NESTINGS)('doubts the type %j %j %j in depth', (opening, core, closing) => {
    expect(mayOverwhelmParser(`let a: ${nest(30_000, opening, core, closing)}`)).toBe(true)
  })

  it('clears an ordinary file without a child process', () => {
    const text = lines(
      25,
      (n) => `export function View${n}({ a }: Props<${n}>) {
  const half = Math.floor((a.size + 1) / 2) / 2 // it's (roughly
  const first = <T extends object>(rows: T[]) => rows[0]
  if (/^['"(]/.test(a.name)) return \`\${a.name})\`
  return a.b! < 3 ? <p className="(" {...a}>Don't) <b>(optional)</b> {half}</p> : <List<Row> data-id='1' />
}`,
    )
    expect(mayOverwhelmParser(text)).toBe(false)
  })

  it.each([
    ['brackets', nest(5e4, '[', '', ']'), 'nested too deeply'],
    ['brackets among strings that close them', nest(2e4, '["]",', '', ']'), 'nested too deeply'],
    ['a sum', nest(3e5, '1 + ', '1'), 'nested too deeply'],
    ['calls', nest(3e5, '', 'a', '()'), 'nested too deeply'],
    ['else branches', nest(1e5, 'if (a) b;\nelse ', ';'), 'nested too deeply'],
    [
      'a small type that is parsed 2^40 times',
      `let a: ${nest(40, '[infer A extends ', '1', '?1:1]')}`,
      'takes the parser',
    ],
  ])('refuses %s', (_name, text, reason) => {
    expect(() => parseScript({ text, extension: '.ts' })).toThrow(reason)
  })

  it('goes on after a death, and tells each file apart', () => {
    const [deep, long] = [nest(6e4, '(', '1', ')'), lines(4000, (n) => `f(${n})`)]
    for (const end of ['', ';']) {
      expect(() => parseScript({ text: deep + end, extension: '.js' })).toThrow('nested too deeply')
      expect(parseScript({ text: long + end, extension: '.js' }).program.body).toHaveLength(4000)
    }
  })

  it('parses what it doubted, if the parser can', () => {
    const text = `${lines(5000, () => 'if (a) /[)]/.test(b)')}\n${nest(3000, "'a' + ", '1')}`
    expect(mayOverwhelmParser(text)).toBe(true)
    expect(parseScript({ text, extension: '.js' }).program.body).toHaveLength(5001)
  })

  it("parses more imported names than raw transfer's arena has room for", () => {
    const imports = lines(700, (n) => `import { ${lines(100, (m) => `v${n}_${m},`)} } from './${n}'`)
    const text = `${imports}\n${lines(700, (n) => `export const w${n} = 1`)}`
    expect(parseScript({ text, extension: '.ts' }).program.body).toHaveLength(1400)
  })
})

describe('Markdown', () => {
  it.each([
    ['.md', nest(1e5, '>\t', 'a'), 'nested more than 500'],
    ['.md', `- a\n\n\t${nest(1e5, '> ', 'a')}`, 'nested more than 500'],
    ['.mdx', `{${nest(1e5, '(', '1', ')')}}`, 'nested too deeply'],
    ['.mdx', `export const a = ${nest(1e5, '[', '1', ']')}`, 'nested too deeply'],
  ])('refuses deep nesting in a %s file (%#)', (extension, text, reason) => {
    expect(() => parseMarkdown({ text, extension })).toThrow(reason)
  })

  it('parses a long file that is no MDX as Markdown', () => {
    expect(parseMarkdown({ text: '# A {#b}\n\n'.repeat(2000), extension: '.mdx' }).children).toHaveLength(2000)
  })
})

describe('tree-sitter', () => {
  it("refuses indentation that aborts Python's scanner", () => {
    const text = `${lines(600, (n) => `${' '.repeat(n)}if a:`)} b = "c"`
    expect(() => parseTree('python', text)).toThrow('nested too deeply')
  })

  it('parses a large file', () => {
    expect(parseTree('go', `var a = "${'b'.repeat(400_000)}"\n`).kind()).toBe('source_file')
  })
})
