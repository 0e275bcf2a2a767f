import fc from 'fast-check'
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { declarationsIn } from '../src/code/declarations.js'
import { lex } from '../src/code/lex.js'
import plugin from '../src/index.js'
import { changed, fence, fixed, standing, verdictOf } from './helpers.js'

/** A file, its language, what stands before the declaration, the declaration, and the same in another layout. */
const LANGUAGES = [
  [
    'a.ts',
    'ts',
    "const x = /[{'`]/\nconst y = `${{ a: '}' }.a}`\n",
    "export type Job =\n  | { delay: 'none' }\n  | { at: Date }",
    'type Job = { delay: "none"; } | { at: Date };',
  ],
  [
    'a.py',
    'python',
    'import os\n\n',
    '@dataclass\nclass Job:\n    delay: int\n\n    def run(self, now):\n        return now',
    '@dataclass\nclass Job:\n  """A job."""\n  delay: int\n  def run(\n    self,\n    now,\n  ):\n    return now',
  ],
  [
    'a.go',
    'go',
    'package a\n\n',
    'type Job struct {\n\tdelay int `json:"d"`\n\tName  string\n}',
    'type Job struct { delay int `json:"d"`; Name string }',
  ],
  [
    'a.rs',
    'rust',
    "const C: char = '{';\n",
    "#[derive(Debug)]\npub struct Job<'a> {\n    delay: &'a str,\n}",
    "#[derive(Debug)] pub struct Job<'a> { delay: &'a str }",
  ],
  [
    'A.java',
    'java',
    'package a;\n\n',
    'public record Job(int delay) {\n  static int MAX = 3;\n}',
    'public record Job(int delay)\n{\n    static int MAX = 3; // at most\n}',
  ],
]
const JOB = 'export interface Job {\n  delay: number\n}'
const NEXT = JOB.replace('delay', 'wait')

describe('drift/snippet', () => {
  describe.each(LANGUAGES)('in %s', (file, lang, preamble, code, reformatted) => {
    it.each([`source=${file}#Job`, 'type-equiv', ''])(
      'with the mark "%s" ignores layout, shows a change and refreshes',
      (mark) => {
        const doc = (text) => fence(`${lang} ${mark}`, text)
        const repo = new TestRepo({ [file]: `${preamble}${code}\n`, 'a.md': doc(code) })
        expect(repo.write({ [file]: `${preamble}${reformatted}\n` }).check(plugin).findings).toEqual([])
        repo.write({ [file]: `${preamble}${code.replace('delay', 'wait')}\n` })
        expect(repo.check(plugin).findings).toMatchObject([
          { severity: 'error', fix: expect.stringMatching(/\n- .*delay.*\n\+ .*wait/) },
        ])
        expect(fixed(repo, 'a.md')).toBe(doc(code.replace('delay', 'wait')))
      },
    )
  })

  it('refreshes a whole file and a region inside a list or a quote', () => {
    const doc = (port) =>
      `- Step:\n\n  \`\`\`yaml source=app.yml\n  port: ${port}\n  \`\`\`\n\n> \`\`\`js source=a.js#start\n> listen(${port})\n> \`\`\`\n`
    const files = (port) => ({
      'app.yml': `port: ${port}\n`,
      'a.js': `run(() => {\n  // #region start\n  listen(${port})\n  // #endregion\n})\n`,
    })
    expect(fixed(new TestRepo({ ...files(1), 'a.md': doc(1) }).write(files(2)), 'a.md')).toBe(doc(2))
  })

  it('fills an empty fence, and follows a renamed source', () => {
    const empty = new TestRepo({ 'a.ts': JOB }).write({ 'a.md': '```ts source=a.ts#Job\n```\n' })
    expect(fixed(empty, 'a.md')).toBe(fence('ts source=a.ts#Job', JOB))
    const moved = new TestRepo({ 'a.ts': JOB, 'a.md': fence('ts source=a.ts#Job', JOB) }).write({
      'a.ts': null,
      'lib/b.ts': JOB,
    })
    expect(fixed(moved, 'a.md')).toBe(fence('ts source=lib/b.ts#Job', JOB))
  })

  it('takes an ellipsis for code that is left out', () => {
    const base = {
      'a.ts': 'export class A {\n  one = 1\n  two = 2\n}\n',
      'a.md': fence('ts source=a.ts#A', 'class A {\n  one = 1\n  // ...\n}'),
    }
    expect(verdictOf(base, { 'a.ts': base['a.ts'].replace('two', 'three') })).toEqual([])
    const [finding] = changed(base, { 'a.ts': base['a.ts'].replace('one', 'three') })
    expect([finding.severity, finding.problem.edits]).toEqual(['error', undefined])
  })

  it('reports a marked fence whose source is missing, and accepts any namesake for type-equiv', () => {
    const doc = [
      fence('ts source=no.ts', JOB),
      fence('ts source=a.ts#No', JOB),
      fence('ts type-equiv', 'type No = 1'),
      fence('ts type-equiv', NEXT),
    ]
    expect(standing({ 'a.ts': JOB, 'b.ts': NEXT, 'a.md': doc.join('') })).toEqual(
      [1, 6, 11].map((line) => `error drift/snippet a.md:${line}`),
    )
  })

  it('finds a copied signature or passage', () => {
    const code =
      'export function send(job: Job, retries: number): void {\n  const result = transport.post(job.url, { body: job.body, retries })\n  log(result.status, result.time)\n}\n'
    const [signature, ...body] = code.split('\n')
    const base = {
      'a.ts': code,
      'a.md': fence('ts', signature.replace(' {', '')),
      'b.md': fence('ts', body.slice(0, 2).join('\n')),
    }
    expect(verdictOf(base, { 'a.ts': code.replace('void', 'Result') })).toEqual(['error drift/snippet a.md:1'])
    expect(changed(base, { 'a.ts': code.replace('post', 'put') })).toMatchObject([
      { file: 'b.md', fix: expect.stringContaining('+ const result = transport.put') },
    ])
  })

  it.each([
    ['the code moves', { 'a.ts': 'export {}\n', 'b.ts': `import 'x'\n${JOB}` }],
    ['the doc follows', { 'a.ts': NEXT, 'a.md': fence('ts', NEXT) }],
    [
      'a new doc shows the old code',
      {
        'a.ts': NEXT,
        'a.md': null,
        'b.md': `# Before\n\nThis is what a job used to look like, long ago.\n\n${fence('ts', JOB)}`,
      },
    ],
    ['a common line changes', { 'a.ts': `${JOB}\nconst app = new App(1)\n` }],
  ])('is silent on an unmarked fence when %s', (_, head) => {
    expect(
      verdictOf(
        { 'a.ts': `${JOB}\nconst app = new App()\n`, 'a.md': fence('ts', JOB) + fence('ts', 'const app = new App()') },
        head,
      ),
    ).toEqual([])
  })

  it('warns of a copy of a test only where the doc has a line that the test loses', () => {
    const test = (sum, other) => `function adds() {\n  expect(add(1, 2)).toBe(${sum})\n}\n\nfunction ${other}() {}\n`
    const base = { 'a.test.ts': test(3, 'subtracts'), 'a.md': fence('ts', test(3, '').split('\n\n')[0]) }
    expect(changed(base, { 'a.test.ts': test(4, 'subtracts') }).map(({ severity }) => severity)).toEqual(['warning'])
    expect(changed(base, { 'a.test.ts': test(3, 'divides') })).toEqual([])
  })

  it('follows each declaration of a type-equiv fence, also a nested one', () => {
    const [a, b] = [(type) => `interface A { a: ${type} }`, (type) => `interface B { b: ${type} }`]
    const nested = (type) => `namespace Inner {\n  ${b(type)}\n}\n`
    const base = { 'a.ts': `${a(1)}\n`, 'b.ts': nested(1), 'a.md': fence('ts type-equiv', `${a(1)}\n${b(1)}`) }
    const keysOf = (head) => changed(base, head).map(({ problem }) => problem.key)
    expect(keysOf({ 'a.ts': `${a(2)}\n` })).toEqual(['A'])
    expect(keysOf({ 'b.ts': nested(2) })).toEqual(['B'])
    expect(keysOf({ 'a.ts': `const other = 1\n${a(1)}\n` })).toEqual([])
  })

  it('reads any fragment without failing, in order and within its bounds', () => {
    const pieces = fc.constantFrom(
      ...'{ } ( ) [ ] < > ` ${ " \' / /* // # @ \\ : = class impl func type pub x 名'.split(' '),
      '\n',
      ' ',
    )
    fc.assert(
      fc.property(
        fc.array(pieces, { maxLength: 60 }),
        fc.constantFrom('script', 'python', 'go', 'rust', 'java'),
        (parts, language) => {
          const text = parts.join(' ')
          const tokens = lex(text, language)
          tokens.forEach(({ start, end }, at) =>
            expect((tokens[at - 1]?.end ?? 0) <= start && start < end && end <= text.length).toBe(true),
          )
          for (const { name } of declarationsIn(tokens, language)) expect(text).toContain(name)
        },
      ),
      { seed: 1, numRuns: 300 },
    )
  })
})
