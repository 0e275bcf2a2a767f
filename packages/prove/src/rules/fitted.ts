import { defineRule, excerpt } from '@jidoka/core'
import { proofKind } from '../proof.js'
import { BASE, cartTest, SOURCE } from './example.js'

const slug = (expression: string): ReturnType<typeof cartTest> => ({
  [SOURCE]: `export function slug(title) {\n  return ${expression}.toLowerCase()\n}\n`,
})

export const fitted = defineRule({
  id: 'proof/fitted',
  level: 'error',
  needsRuns: true,
  summary: "A red test turns green through source that spells out that test's input, or swallows its error.",
  why: 'The test passes, and every other input may fail just as before.',
  details: `The test must fail on the base and pass on the head. Then a review is required if the source gains a text from that test's
input, or if it gains a handler that swallows an error while the test checks no value. A real fix can look the same.`,
  example: {
    base: { ...BASE, ...slug('title'), ...cartTest({ 'drops accents': "assert.equal(cart.slug('Café'), 'cafe')" }) },
    failing: slug("title.replace('Café', 'Cafe')"),
    passing: slug("title.normalize('NFD').replace(/\\p{M}/gu, '')"),
  },

  checkChange: (_, context) =>
    (context.evidence?.(proofKind)?.fitted ?? []).map(({ file, line, title, input }) => ({
      file,
      at: { line },
      key: title,
      review: 'required',
      message: `"${excerpt(title, 80)}" failed before this change and passes now, ${
        input === undefined
          ? 'when this code swallows an error. The test checks no result.'
          : `when this code spells out its input \`${excerpt(input, 60)}\`.`
      }`,
      fix:
        input === undefined
          ? 'Repair what causes the error. If it is meant to be ignored, make the test check the exact result in that case.'
          : 'Repair the code for every input of that kind. If that one value is meant to be special, stop and tell the maintainer.',
    })),
})
