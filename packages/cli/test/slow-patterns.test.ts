import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'

const STARS = `${'*a'.repeat(25)}*b`
const NAME = 'a'.repeat(120)
const PROJECT = {
  'package.json': { name: 'shop' },
  [`${NAME}/package.json`]: { name: 'part' },
  [`${NAME}/${NAME}.ts`]: 'export const a = 1\n',
  [`${NAME}/${NAME}.test.ts`]: 'export {}\n',
}
const EDIT = {
  'README.md': `# Shop\n\nSee [it](${NAME}/${NAME}.md).\n`,
  [`${NAME}/${NAME}.ts`]: `import './${NAME}x.js'\nimport '${NAME}'\nimport 'part'\n`,
}

it.each([
  ['overrides', { 'jidoka.json': { overrides: [{ files: [STARS], rules: { 'drift/link': 'off' } }] } }],
  ['.gitignore', { '.gitignore': `${STARS}\n` }],
  ['workspaces', { 'package.json': { name: 'shop', workspaces: [STARS] } }],
  ['tsconfig.json', { 'tsconfig.json': { include: ['**'], exclude: [STARS] } }],
  ['an ambient module', { 'types.d.ts': `declare module 'a${STARS}'\n` }],
  ['.eslintignore', { '.eslintrc.json': {}, '.eslintignore': `${STARS}\n` }],
  ['a Jest config', { 'jest.config.json': { testPathIgnorePatterns: ['(a+)+b', '(a+)+\\1b'] } }],
])('a pattern that backtracks in %s changes no verdict', (_name, settings) => {
  const repo = new TestRepo({ ...PROJECT, '.eslintrc.json': {}, 'jest.config.json': {} })
  const errorsAfter = (files) => {
    const { findings } = JSON.parse(repo.write(files).jidoka(['check', '--base', 'HEAD', '--format', 'json']).stdout)
    return findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule)
  }
  expect(errorsAfter(settings)).toEqual([])
  repo.commit()
  expect(errorsAfter(EDIT)).toEqual(['drift/link'])
})

it.each([
  ['ignore', { 'jidoka.json': { ignore: [STARS] } }],
  [
    'layers',
    {
      'jidoka.json': {
        layers: [
          { name: 'one', files: [`${STARS}/x/**`] },
          { name: 'two', files: ['**', `!${STARS}`], entry: [STARS, '**'], deny: [STARS] },
        ],
      },
    },
  ],
])('a pattern that would stall in %s is refused by name', (_name, settings) => {
  const repo = new TestRepo({ ...PROJECT, ...settings }).write(EDIT)
  expect(repo.jidoka(['check', '--base', 'HEAD'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/The pattern "\*a\*a.*" takes more than a second to match/),
  })
})
