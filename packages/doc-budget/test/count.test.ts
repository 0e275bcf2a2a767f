import fc from 'fast-check'
import { expect, it } from 'vitest'
import { countWords } from '../src/prose/count.js'

const UNSPACED = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー`
const WORD = new RegExp(String.raw`[${UNSPACED}]|[\p{L}\p{N}][^\s${UNSPACED}—，。、；：！？（）]*`, 'gu')

it('counts a character of Chinese or Japanese, and any other run that holds a letter or a digit', () => {
  expect(countWords('Run `a-b`, twice — 运行命令。 naïve 42')).toBe(9)
  const unit = fc.constantFrom(..."aZ9 \t\n-_'`{@[—，。\u00a0éЖ页龥𠀀ーの😀")
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 12 }), (text) => {
      expect(countWords(text)).toBe(text.match(WORD)?.length ?? 0)
    }),
    { seed: 1, numRuns: 3000 },
  )
})
