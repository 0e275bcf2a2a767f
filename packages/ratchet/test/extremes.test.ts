import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import ratchet from '../src/index.js'
import { verdicts } from './cases.js'

const chain = (link) => Array.from({ length: 40 }, (_, n) => link(`a${n + 1}`, `a${n}`)).join('\n')
const script = (test) => ({ 'package.json': { scripts: { test } } })
const LOOPS = `${'for a in 1 2 3 4 5 6 7 8 9; do '.repeat(10)}echo${'; done'.repeat(10)}`

it.each([
  ['a table', chain((next, last) => `const ${next} = { x: ${last}, y: ${last} }`)],
  ['a text', chain((next, last) => `const ${next} = ${last} + ${last}`)],
  ['a list', chain((next, last) => `const ${next} = [].concat(${last}, ${last})`)],
  ['a list that holds itself', 'const a40 = []; a40.push(a40)'],
])('warns of a config in which %s grows without end', (_name, statements) => {
  const config = (rules) => ({ 'eslint.config.js': `const a0 = 'a'\n${rules}` })
  const found = verdicts(
    config('export default [{ rules: { semi: 2 } }]'),
    config(`${statements}\nexport default [{ rules: { semi: [2, a40] } }]`),
  )
  expect(found).toEqual([expect.stringMatching(/^warning: .*semi/)])
})

it('sees a rule that destructuring leaves out', () => {
  const config = (rules) => ({
    'eslint.config.js': `const all = { semi: 2, curly: 2 }\nconst { semi, ...rest } = all\nexport default [{ rules: ${rules} }]`,
  })
  expect(verdicts(config('all'), config('rest'))).toEqual([expect.stringMatching(/^error: .*semi/)])
})

it.each([
  ['loops', LOOPS],
  ['functions', `a0() { echo; }\n${chain((next, last) => `${next}() { ${last}; ${last}; }`)}\na40`],
  ['wrappers', 'npx '.repeat(100_000)],
])('blocks a script that can no longer be followed for its %s', (_name, test) => {
  expect(verdicts(script('vitest run'), script(test))).toEqual([expect.stringMatching(/^error: .*too much to follow/)])
})

it.each([
  ['extends', `extends: [${'.a,'.repeat(30)}]`],
  ['references', `script: [${'[.a, script],'.repeat(30)}]`],
])('blocks a GitLab job whose %s multiply', (_name, template) => {
  const pipeline = (text) => ({ '.gitlab-ci.yml': `.a: { ${text} }\nunit: { extends: .a, before_script: [pytest] }\n` })
  expect(verdicts(pipeline('script: [mypy]'), pipeline(template))).toEqual([
    expect.stringMatching(/too much to follow/),
  ])
})

const many = (count, make) => Array.from({ length: count }, (_, n) => make(n))

it.each([
  [
    'thirty scripts deep',
    (check) => ({
      'package.json': {
        scripts: {
          test: 'npm run s0',
          ...Object.fromEntries(many(30, (n) => [`s${n}`, `npm run s${n + 1}`])),
          s30: check,
        },
      },
    }),
  ],
  [
    'behind many variables of make',
    (check) => ({ Makefile: `${many(9, (n) => `V${n} = $(V${n + 1})\n`).join('')}V9 = ${check}\ntest:\n\t$(V0)\n` }),
  ],
  ['late in a long loop', (check) => script(`set -e; for tool in ${'true '.repeat(30)}${check}; do $tool; done`)],
])('sees a check go that is %s', (_name, filesWith) => {
  expect(verdicts(filesWith('pytest'), filesWith('true'))).toContainEqual(expect.stringMatching(/^error: /))
})

it('follows a long chain of configs', () => {
  const configs = Object.fromEntries(many(3000, (n) => [`c/${n}.json`, { extends: `./${n + 1}.json` }]))
  const base = { ...configs, 'c/3000.json': { compilerOptions: { strict: true } } }
  const config = (compilerOptions) => ({ 'tsconfig.json': { extends: './c/0.json', compilerOptions } })
  expect(verdicts({ ...base, ...config({}) }, config({ strict: false }))).toEqual([
    expect.stringMatching(/^error: .*strict/),
  ])
})

it('reads a long glob', () => {
  const config = (exclude) => ({ 'tsconfig.json': { compilerOptions: { strict: true }, exclude } })
  const glob = `src/{${many(300, (n) => `folder${n}`)},legacy}/**`
  expect(verdicts(config([]), config([glob]))).toEqual([expect.stringMatching(/^error: /)])
})

it('only lists a script that could not be followed before', () => {
  const { findings, skipped } = new TestRepo(script(LOOPS)).write(script(`${LOOPS}; echo`)).check(ratchet)
  expect(findings).toEqual([])
  expect(skipped).toEqual([{ file: 'package.json', reason: 'its commands nest or branch too much to follow' }])
})

it.each([
  ['.github/workflows/a.yml', `a0: &a0 ${'x'.repeat(1e5)}\nb: [${'*a0,'.repeat(5000)}]`],
  ['.github/workflows/a.yml', `a: [${'1,'.repeat(1e6)}]`],
  ['tsconfig.json', `${'{"a":'.repeat(1e5)}1${'}'.repeat(1e5)}`],
])('names an extreme %s (%#)', (file, text) => {
  const { findings } = new TestRepo({ [file]: '{}' }).write({ [file]: text }).check(ratchet)
  expect(findings.map((finding) => `${finding.rule} ${finding.file}`)).toEqual([`core/unreadable ${file}`])
})
