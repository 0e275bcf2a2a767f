import { spawnSync } from 'node:child_process'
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
      const calls = callsIn(script, { isKnown: (program) => program === 'git' }).filter(
        ({ program }) => program === 'git',
      )
      expect(calls.map((found) => found.args)).toEqual([args.map(([text]) => text)])
    }),
    { seed: 1, numRuns: 500 },
  )
})

it('knows whether a failing check fails its script, as the shell does', () => {
  const layer = fc.constantFrom(
    ...['( X )', '{ X; }', 'echo a && { X; }', 'echo "|| true"; X', 'for a in 1; do X; done', '{ X; } || exit 1'],
    ...['{ X; } || true', '{ X; } | cat', '( X ); echo done', '( X ); echo $?', '( X ); s=$?; echo a; exit $s'],
    ...['if ( X ); then echo ok; else exit 1; fi', 'if ( X ); then echo ok; fi', '( X ) || echo "status $?"'],
  )
  fc.assert(
    fc.property(fc.array(layer, { maxLength: 3 }), (layers) => {
      const script = layers.reduce((inner, outer) => outer.replace('X', () => `( ${inner} )`), 'check')
      const fails = spawnSync('sh', ['-c', `check() { return 1; }; ${script}`]).status !== 0
      const checks = callsIn(script).filter(({ program }) => program === 'check')
      expect(checks.map(({ muted }) => muted === undefined)).toEqual([fails])
    }),
    { seed: 1, numRuns: 300 },
  )
})
