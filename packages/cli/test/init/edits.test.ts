import { parseJsonc } from '@jidoka/core'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { appendBlock, hashMarkers, removeBlock } from '../../src/init/edit/block.js'
import { removeFromJson, setInJson } from '../../src/init/edit/json.js'
import { addToYaml, removeFromYaml } from '../../src/init/edit/yaml.js'

const RUNS = { seed: 5, numRuns: 200 }

describe('an edit of JSON', () => {
  const PATH = ['hooks', 'Stop', -1]

  it('adds the value, and can be undone, in any layout', () => {
    const objects = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.jsonValue({ maxDepth: 2 }))
    fc.assert(
      fc.property(objects, fc.constantFrom('', '  ', '\t'), fc.jsonValue({ maxDepth: 2 }), (object, indent, value) => {
        const text = JSON.stringify(object, undefined, indent)
        const edited = setInJson(text, PATH, value)
        expect(JSON.stringify(JSON.parse(edited))).toBe(JSON.stringify({ ...object, hooks: { Stop: [value] } }))
        expect(removeFromJson(edited, ['hooks', 'Stop', 0])).toBe(text)
      }),
      RUNS,
    )
  })

  it.each([
    '{\n  "a": 1, // note\n}\n',
    '{\n  "a": 1 /* , */\n  // "b": 2\n}\n',
    '{\n  // nothing yet\n}\n',
    '{ "hooks": { "Stop": [ 1 ] } }',
  ])('keeps the comments of %j', (text) => {
    const edited = setInJson(text, PATH, 'ours')
    const { Stop } = parseJsonc(edited).hooks
    expect(Stop.at(-1)).toBe('ours')
    expect(removeFromJson(edited, ['hooks', 'Stop', Stop.length - 1])).toBe(text)
  })

  it('stays valid when a comment precedes what goes', () => {
    const text = '{\n  "a": 1, // note\n  "b": 2, "c": 3\n}'
    expect(parseJsonc(removeFromJson(text, ['b']))).toEqual({ a: 1, c: 3 })
  })
})

describe('an edit of YAML', () => {
  const PATH = ['a', 'b', 'c']

  it.each(['', '---\nx: 1', 'a:\n    z: |\n      text\n\n# Next\ny:   [ 1 ]\n', 'a:\n  b:\n    d:\n    - 1 # one\n'])(
    'keeps the layout of %j',
    (text) => {
      const edited = addToYaml(text, PATH, { run: 'x' })
      expect(parse(edited).a.b.c).toEqual({ run: 'x' })
      expect(removeFromYaml(edited, PATH)).toBe(text)
    },
  )

  it.each([
    '# Note\na: { z: 1 }\n',
    '# Note\na:\n',
    '# Note\nx: &x\n  b: { d: 1 }\na: *x\n',
    '# Note\nx: &x\n  b: { d: 1 }\na:\n  <<: *x\n',
  ])('keeps the comments and meaning of %j', (text) => {
    const [before, edited] = [parse(text, { merge: true }), addToYaml(text, PATH, 1)]
    expect(parse(edited, { merge: true })).toEqual({ ...before, a: { ...before.a, b: { ...before.a?.b, c: 1 } } })
    expect(edited).toContain('# Note')
  })
})

it('a block can be taken out of any text again', () => {
  const markers = hashMarkers('jidoka')
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('a', '\n', '# ') }), (text) => {
      expect(removeBlock(appendBlock(text, markers, 'body'), markers)).toBe(text)
    }),
    RUNS,
  )
})
