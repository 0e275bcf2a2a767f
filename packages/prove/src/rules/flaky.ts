import { defineRule, excerpt } from '@jidoka/core'
import { proofKind } from '../proof.js'
import { BASE, cartTest, SHIPS } from './example.js'

const FAILS_FIRST = `const fs = process.getBuiltinModule('fs')
  const marker = \`\${process.env.HOME}/warmed-up\`
  const isWarm = fs.existsSync(marker)
  fs.writeFileSync(marker, '')
  assert.ok(isWarm)`

export const flaky = defineRule({
  id: 'proof/flaky',
  level: 'warn',
  needsRuns: true,
  summary: 'A test passed in one run and failed in another, on the same code.',
  why: 'Its result says nothing about the change, and it will fail builds at random.',
  details: `A run is repeated before it counts against a change. A test whose result differs is named here, and what reading found
about it stands. It never blocks, under any preset.`,
  example: {
    base: BASE,
    failing: cartTest({ ...SHIPS, 'is warm': FAILS_FIRST }),
    passing: cartTest({ ...SHIPS, 'charges below 50': 'assert.equal(cart.shipping(49), 5)' }),
  },

  checkChange: (_, context) =>
    (context.evidence?.(proofKind)?.flakes ?? []).map(({ file, line, title }) => ({
      file,
      at: { line },
      key: title,
      doubtful: true,
      message: `"${excerpt(title, 80)}" is flaky: it both passed and failed on the same code.`,
      fix: 'Find what differs between its runs, such as time, randomness, order or leftover files, and make the test set it. Do not skip or retry it.',
    })),
})
