import fc from 'fast-check'
import { expect, it } from 'vitest'
import { callsIn } from '../src/shell/index.js'

const word = fc.string({ unit: fc.constantFrom(...'a-文 "\'\\$`;|&#()*\n'), maxLength: 6 })
const QUOTINGS = [(text) => `'${text.replaceAll("'", "'\\''")}'`, (text) => `"${text.replace(/["\\$`]/g, '\\$&')}"`]
const WRAPPINGS = [
  (script) => `true && ${script}`,
  (script) => `( ${script} ) | cat`,
  (script) => `if true; then ${script}; fi`,
  (script) => `echo $( ${script} )`,
  (script) => `sh -c ${QUOTINGS[0](script)}`,
  (script) => `eval ${QUOTINGS[1](script)}`,
]

it("finds a call's arguments through any quoting and wrapping", () => {
  const quoted = fc.array(fc.tuple(word, fc.constantFrom(...QUOTINGS)), { maxLength: 4 })
  fc.assert(
    fc.property(quoted, fc.array(fc.constantFrom(...WRAPPINGS), { maxLength: 4 }), (args, wrappings) => {
      const call = ['env A=1 git', ...args.map(([text, quote]) => quote(text))].join(' ')
      const script = wrappings.reduce((inner, wrap) => wrap(inner), call)
      const calls = callsIn(script, (program) => program === 'git').filter(({ program }) => program === 'git')
      expect(calls.map((found) => found.args)).toEqual([args.map(([text]) => text)])
    }),
    { seed: 1, numRuns: 500 },
  )
})
