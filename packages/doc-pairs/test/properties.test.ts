import fc from 'fast-check'
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { parseRecord, renderRecord } from '../src/pair/record.js'

const SEEDED = { seed: 1, numRuns: 300 }
const textOf = (pieces, options) => fc.string({ unit: fc.constantFrom(...pieces), ...options })
const hash = textOf([...'0123456789abcdef'], { minLength: 15, maxLength: 15 }).map((digits) => `a${digits}`)
const entries = fc.uniqueArray(
  fc.record({
    key: textOf([...'ab-/~文1']).map((slug) => `/${slug}`),
    hashes: fc.record({ en: hash, zh: hash, 'pt-BR': hash }, { requiredKeys: ['en'] }),
  }),
  { selector: ({ key }) => key, minLength: 1 },
)
const blocksOf = (list) =>
  list.map(({ key, hashes }) => [`${key}:`, ...Object.entries(hashes).map(([locale, one]) => `  ${locale}: ${one}`)])

it('reads back a record as YAML does, and rewrites it unchanged with its comments', () => {
  fc.assert(
    fc.property(entries, fc.nat(), (list, commented) => {
      const blocks = blocksOf(list)
      const text = renderRecord(blocks.with(commented % list.length, ['# Why.', ...blocks[commented % list.length]]))
      expect(parseRecord(text, 'en')).toMatchObject({ entries: list, fault: undefined })
      expect(Object.entries(parse(text)).map(([key, hashes]) => ({ key, hashes }))).toEqual(list)
      expect(renderRecord(blocks, text)).toBe(text)
    }),
    SEEDED,
  )
})

it('writes a sound record over any damaged one', () => {
  const damaged = textOf([
    '\n',
    '/a:',
    '  en: ',
    '0'.repeat(16),
    '# c',
    '<<<<<<< ',
    'a.md: ',
    '"',
    ' ',
    '__proto__',
    '---',
  ])
  fc.assert(
    fc.property(entries, damaged, (list, before) => {
      if (/^<{7} /m.test(before)) expect(parseRecord(before, 'en').fault).toBe('is in a merge conflict')
      expect(parseRecord(renderRecord(blocksOf(list), before), 'en')).toMatchObject({ entries: list, fault: undefined })
    }),
    SEEDED,
  )
})
