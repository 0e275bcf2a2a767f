import { TestRepo } from '@jidoka/testkit'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { Repository } from '../src/engine/index.js'
import { foreignFileMatcher, globMatcher, ignoreMatcher, safeRegExp } from '../src/index.js'
import { compileAutomaton } from '../src/text/automaton.js'

const textOf = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength })
const LONG = 'a'.repeat(200)

it('the automaton matches as the native engine does', () => {
  const { source } = fc.letrec((tie) => ({
    source: fc.array(fc.oneof({ maxDepth: 3 }, tie('atom'), tie('group')), { maxLength: 3 }).map((all) => all.join('')),
    atom: fc.constantFrom('a', 'b', '.', '[^/]', '\\/', '^', '$', '\\b', 'a*', '.+?', 'b?', '[ab]{1,2}'),
    group: fc
      .tuple(
        fc.constantFrom('(§)', '(?:§)*', '(§)+?', '(§){2}', '(?=§)', '(?!§)', '(?<=§)', '(?<!§)'),
        tie('source'),
        fc.option(tie('source')),
      )
      .map(([form, first, second]) => form.split('§').join(second === null ? first : `${first}|${second}`)),
  }))
  const property = fc.property(source, textOf('ab/', 6), (pattern, text) => {
    expect(compileAutomaton(pattern)(text) !== null).toBe(new RegExp(pattern).test(text))
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})

it.each(['^(?:.*/|)([^/]+)/ui/(?:(x)|(y))', '(\\w+?)/(.*)', '^(?!lib)(?:([a-z]+)/)+y'])(
  'the automaton gives the groups of %s',
  (source) => {
    const text = 'src/cart/ui/y.ts'
    expect(compileAutomaton(source)(text)).toEqual([...new RegExp(source).exec(text)])
  },
)

it.each([
  ['stars', `${'*a'.repeat(30)}*b`],
  ['a repeated group', '(a+)+b'],
  ['extglobs', '*(a|a?)*(*a)b'],
  ['braces', `${'{a,a}'.repeat(100)}*b`],
  ['options', `${'?(a)'.repeat(100)}*b`],
])('answers for a glob of many %s', (_name, glob) => {
  const matches = globMatcher([glob])
  expect([matches(LONG), matches(`${LONG}b`)]).toEqual([false, true])
})

it('answers for a glob of many folders', () => {
  const matches = globMatcher([`${'**/a/'.repeat(30)}b`])
  expect([matches('a/'.repeat(90) + 'c'), matches('a/'.repeat(90) + 'b')]).toEqual([false, true])
})

// Older versions of git stall on these themselves, so the files are not on the disk.
it('answers for many stars in .gitignore and .gitattributes', () => {
  const stars = `${'*a'.repeat(30)}*b`
  const { top, env } = new TestRepo()
  const tree = new Repository(top, { env })
    .workingTree()
    .with({ '.gitignore': `${stars}\n`, '.gitattributes': `${stars} linguist-generated\n` })
  const paths = [LONG, `${LONG}b`]
  expect(paths.map((path) => tree.isGitIgnored(path))).toEqual([false, true])
  expect(paths.map(foreignFileMatcher(tree))).toEqual([false, true])
})

it('answers for an ordinary glob on a very long path', () => {
  expect(globMatcher(['**/*.{test,spec}.ts'])(`${'folder/'.repeat(500)}a.spec.ts`)).toBe(true)
})

it.each([
  ['(a+)+\\1b', 'it has a backreference'],
  ['((a{100}){100}){100}', 'it repeats too much'],
  [`${'.*(?='.repeat(8)}b${')'.repeat(8)}`, 'it takes too many steps'],
])('refuses %s by name', (source, reason) => {
  expect(() => safeRegExp(source).test(LONG)).toThrow(`"${source}" is too intricate to match: ${reason}.`)
})

it('refuses a glob that nests by the hundred', () => {
  expect(() => globMatcher([`${'+('.repeat(2000)}a${')'.repeat(2000)}`])).toThrow('nests too deeply')
})

it.each([
  ['app/(shop)/**', 'app/(shop)/page.tsx'],
  ['app/(.)photo', 'app/(.)photo/page.tsx'],
  ['app/[...slug]/*.tsx', 'app/[...slug]/page.tsx'],
  ['app/[[...slug]]', 'app/[[...slug]]/page.tsx'],
  ['app/(shop|blog)/**', 'app/blog/page.tsx'],
])('%s covers %s', (glob, path) => {
  expect([path, 'app/s/page.tsx'].map(globMatcher([glob]))).toEqual([true, false])
})

it('reads a .gitignore with a byte-order mark and CRLF outside git', () => {
  const repo = new TestRepo().write({ '.git': null, '.gitignore': '\ufeffout/\r\n*.log\r\n', 'out/a': '', 'a.log': '' })
  expect(new Repository(repo.top, { env: repo.env }).workingTree().files).toEqual(['.gitignore'])
})

it('ignores what git does', () => {
  const repo = new TestRepo()
  const pieces = [
    ...'aab//*?!.( #',
    '**',
    '**/',
    '/**',
    '[ab]',
    '[!a]',
    '[b-a]',
    '[]a]',
    '[[:alpha:]]',
    '\\*',
    '[',
    '\\ ',
  ]
  const names = ['a', 'b', 'ab', '.a', '(', '*', 'a ', ']', '#a']
  const paths = names.flatMap((first) => [
    first,
    ...names.flatMap((last) => [`${first}/${last}`, `a/${first}/${last}`]),
  ])
  const property = fc.property(fc.array(textOf(pieces, 4), { minLength: 1, maxLength: 4 }), (lines) => {
    // git differs between its versions on stars that follow a plain start.
    fc.pre(!lines.some((line) => /[^/*!]\*\*|.!\*\*/.test(line)))
    repo.write({ '.gitignore': `${lines.join('\n')}\n` })
    const { stdout } = repo.run('git', ['check-ignore', '-z', '--stdin'], { input: paths.join('\0') })
    expect(paths.filter(ignoreMatcher(lines))).toEqual(stdout.split('\0').filter(Boolean))
  })
  fc.assert(property, { seed: 1, numRuns: 100 })
})
