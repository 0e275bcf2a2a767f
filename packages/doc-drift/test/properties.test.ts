import fc from 'fast-check'
import { expect, it } from 'vitest'
import { invocationsOf } from '../src/commands/invocations.js'
import { coveredNamesOf, markersOf, writeMarker } from '../src/covers/markers.js'
import { snippetIndexOf, snippetsOf } from '../src/snippets/fences.js'

const SEEDED = { seed: 1, numRuns: 300 }
const doc = (text) => ({ text, extension: '.md' })
const textOf = (pieces, options) => fc.string({ unit: fc.constantFrom(...pieces), ...options })
const name = textOf([...'ab-. ,文'], { maxLength: 8 }).map((middle) => `f${middle}.ts`)

it('finds source= in any fence info, with a parse and without', () => {
  const other = fc.array(fc.constantFrom('title="a b"', '{1,3}', 'showLineNumbers', 'data-source=x'), { maxLength: 2 })
  const fence = fc.constantFrom('```', '~~~~')
  fc.assert(
    fc.property(name, fc.constantFrom('"', "'", ''), other, other, fence, (file, quote, before, after, marks) => {
      fc.pre(quote !== '' || !/[ ,]/.test(file))
      const info = ['ts', ...before, `source=${quote}src/${file}${quote}`, ...after].join(' ')
      const page = doc(`${marks}${info}\nconst a = 1\n${marks}\n`)
      expect(snippetsOf.extract(page).map(({ pointer }) => pointer)).toEqual([`src/${file}`])
      expect(snippetIndexOf.extract(page).files).toEqual([file])
    }),
    SEEDED,
  )
})

it('reads back the markers that it writes, each in its place', () => {
  const marker = fc.record({ pointer: name, stamp: fc.constantFrom(undefined, 'v1:0123abcd') })
  fc.assert(
    fc.property(fc.array(marker, { maxLength: 4 }), fc.constantFrom(' ', ', ', '\n  '), (markers, gap) => {
      const written = markers.map(({ pointer, stamp }) => writeMarker(pointer, stamp))
      const page = doc(`# 题 😀\n\n<!-- covers: ${written.join(gap)} -->\n`)
      const read = markersOf.extract(page)
      expect(read.map(({ pointer, stamp }) => ({ pointer, stamp }))).toEqual(markers)
      expect(read.map(({ start, end }) => page.text.slice(start, end))).toEqual(written)
      expect(coveredNamesOf.extract(page)).toEqual(markers.map(({ pointer }) => pointer))
    }),
    SEEDED,
  )
})

it('reads any jumble of fences, markers and shell, and points inside the document', () => {
  const pieces = [
    '\n```sh\n',
    '```',
    '\n',
    '> ',
    '- ',
    '`',
    ' ',
    'npm run ',
    'make ',
    'cd ',
    'a',
    '😀',
    '$ ',
    '${',
    '$(',
  ]
  const jumble = textOf([...pieces, ...'"\'\\|&;#)}', ' source=', '<!-- covers: ', '-->'], {
    maxLength: 30,
    size: 'max',
  })
  fc.assert(
    fc.property(jumble, (text) => {
      const { files } = snippetIndexOf.extract(doc(text))
      expect(files.filter((file) => file.includes('/'))).toEqual([])
      for (const { start, end } of [invocationsOf, markersOf].flatMap((facts) => facts.extract(doc(text))))
        expect([0, start, end, text.length].toSorted((a, b) => a - b)).toEqual([0, start, end, text.length])
    }),
    { ...SEEDED, numRuns: 2000 },
  )
})
