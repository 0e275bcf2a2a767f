import { createContext, runInContext } from 'node:vm'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { decide } from '../src/settings/index.js'

const SEEDED = { seed: 1, numRuns: 500 }
const form = (write, ...parts) => fc.tuple(...parts).map((values) => write(...values))

it('decides a condition as JavaScript does', () => {
  const context = createContext({ event: 'push' })
  const { condition } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('true', 'false', "event == 'push'", "event != 'push'", "event == '(||'"),
      form((a) => `!(${a})`, tie('condition')),
      form((a) => `(${a})`, tie('condition')),
      form((a, sign, b) => `${a} ${sign} ${b}`, tie('condition'), fc.constantFrom('&&', '||'), tie('condition')),
    ),
  }))
  fc.assert(
    fc.property(condition, (text) => {
      expect(decide(`\${{ ${text} }}`, () => 'push')).toBe(runInContext(text, context))
    }),
    SEEDED,
  )
})
