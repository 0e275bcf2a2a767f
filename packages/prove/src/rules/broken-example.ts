import { defineRule, excerpt } from '@jidoka/core'
import { proofKind } from '../proof.js'

const cart = (parameters: string): string =>
  `export function shipping(${parameters}): number {\n  return amount / 10\n}\n`
const readme = (args: string): string => `~~~ts\nimport { shipping } from './src/cart.js'\n\nshipping(${args})\n~~~\n`

export const brokenExample = defineRule({
  id: 'proof/example',
  level: 'error',
  needsRuns: true,
  summary: 'A TypeScript block in a document type-checked before the change, and no longer does.',
  why: 'Whoever copies the example gets code that does not compile.',
  details: `Each \`ts\` or \`tsx\` block that imports the project's code is compiled as a module of its own. The project's \`tsc\` does
that, with the \`tsconfig.json\` nearest to that code, and it must be version 5 or later. Imports lead to the source, so
nothing need be built.

A block that did not compile against the base, such as a fragment, is not reported. Neither is a new block, or one in a
historical document.`,
  example: {
    base: { 'README.md': readme('50'), 'src/cart.ts': cart('amount: number') },
    failing: { 'src/cart.ts': cart('amount: number, country: string') },
    passing: { 'README.md': readme("50, 'NZ'"), 'src/cart.ts': cart('amount: number, country: string') },
  },

  checkChange: (_, context) =>
    (context.evidence?.(proofKind)?.brokenExamples ?? []).map(({ file, line, statement, error }) => ({
      file,
      at: { line },
      key: statement,
      message: `This example type-checked before the change, and now fails with ${excerpt(error, 300)}`,
      fix: 'Bring the example up to date with the code. If such code should still compile, restore the types that it relies on.',
    })),
})
