import { TestRepo } from '@jidoka/testkit'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { Repository } from '../src/engine/index.js'
import { foreignFileMatcher, globMatcher, ignoreMatcher, safeRegExp } from '../src/index.js'

const textOf = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength })
const LONG = 'a'.repeat(200)

it.each([
  ['stars', `${'*a'.repeat(30)}*b`],
  ['a repeated group', '(a+)+b'],
  ['extglobs', '*(a|a?)*(*a)b'],
  ['braces', `${'{a,a}'.repeat(100)}*b`],
  ['options', `${'?(a)'.repeat(100)}*b`],
  ['folders', `${'**/a/'.repeat(30)}b`, `${'a/'.repeat(90)}c`],
])('refuses a glob of many %s by name, where it would stall', (_name, glob, path = LONG) => {
  expect(() => globMatcher([glob])(path)).toThrow(`The pattern "${glob.slice(0, 6)}`)
})

it('answers for an intricate pattern where that is quick', () => {
  expect([LONG.slice(0, 9), `${LONG}b`].map(globMatcher([`${'*a'.repeat(30)}*b`]))).toEqual([false, true])
  expect([...safeRegExp('^(?!lib)(?:([a-z]+)/)+y').exec('src/ui/y.ts')]).toEqual(['src/ui/y', 'ui'])
})

// Older versions of git stall on these themselves, so the files are not on the disk.
it('does not stall on many stars in .gitignore and .gitattributes', () => {
  const stars = `${'*a'.repeat(30)}*b`
  const { top, env } = new TestRepo()
  const tree = new Repository(top, { env })
    .workingTree()
    .with({ '.gitignore': `${stars}\n`, '.gitattributes': `${stars} linguist-generated\n` })
  const paths = [LONG, `${LONG}b`]
  expect(paths.map((path) => tree.isGitIgnored(path))).toEqual([false, true])
  expect(paths.map(foreignFileMatcher(tree))).toEqual([false, true])
})

it("follows a folder's own .gitignore, and a folder that it takes back", () => {
  const repo = new TestRepo().write({ '.gitignore': 'out/\n*.log\n', 'a[1]/.gitignore': '!out/\n/top\nany\n#x\n' })
  const paths = ['out/f', 'a[1]/out/f', 'a[1]/out/f.log', 'a[1]/top', 'a[1]/b/top', 'a[1]/b/any', 'any', 'a[1]/#x']
  const tree = new Repository(repo.top, { env: repo.env }).workingTree()
  const { stdout } = repo.run('git', ['check-ignore', '-z', '--stdin'], { input: paths.join('\0') })
  expect(paths.filter((path) => tree.isGitIgnored(path))).toEqual(stdout.split('\0').filter(Boolean))
})

it('answers for an ordinary glob on a very long path', () => {
  expect(globMatcher(['**/*.{test,spec}.ts'])(`${'folder/'.repeat(500)}a.spec.ts`)).toBe(true)
})

it('refuses a regular expression that would stall, by name', () => {
  expect(() => safeRegExp('(a+)+\\1b').test(LONG)).toThrow('"(a+)+\\1b" takes more than a second to match.')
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
