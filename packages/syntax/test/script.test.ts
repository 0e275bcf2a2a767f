import { expect, it } from 'vitest'
import { parseScript } from '../src/javascript/index.js'

it.each([
  ['.js', 'export const a = <b>文</b>'],
  ['.js', 'if (done) return\nmodule.exports = 010'],
  ['.ts', 'const a = <number>b'],
  ['.ts', 'export const version: string'],
  ['.mjs', 'await 1'],
])('parses a %s file: %j', (extension, text) => {
  expect(parseScript({ text, extension }).program.end).toBe(text.length)
})

it('names the line of a syntax error', () => {
  expect(() => parseScript({ text: 'a\nconst = 1', extension: '.ts' })).toThrow('syntax error on line 2')
})

it('parses a barrel of thousands of imports and exports', () => {
  const lines = (line) => Array.from({ length: 3000 }, (_, n) => line(n)).join('\n')
  const text = `${lines((n) => `import { v${n} } from './${n}'`)}\n${lines((n) => `export const w${n} = [v${n}]`)}`
  expect(parseScript({ text, extension: '.ts' }).program.body).toHaveLength(6000)
})
