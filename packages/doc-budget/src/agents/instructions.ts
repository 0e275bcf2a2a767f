import { defineFacts, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { isMarkdown, parseMarkdown, walkMarkdown } from '@jidoka/syntax/markdown'

/** An instruction file as an agent that follows `@path` imports reads it. */
export interface Instructions {
  imports: string[]
  /** The bytes in block comments, which Claude Code strips. */
  commentBytes: number
}

export type Reader = (snapshot: Snapshot, path: string) => Instructions

const IMPORT = /(?<![^\s(*_])@((?:\\ |[^\s`*])+)/g
const COMMENT = /<!--[^]*?(?:-->|$)/g

function importsIn(text: string): string[] {
  return Array.from(text.matchAll(IMPORT), ([, path = '']) =>
    path
      .replaceAll('\\ ', ' ')
      .replace(/#.*/, '')
      .replace(/[.,;:!?)]{1,3}$/, ''),
  )
}

const instructionsOf = defineFacts({
  name: 'budget/instructions',
  version: 1,
  extract(file): Instructions {
    const tree = parseMarkdown(file)
    const imports: string[][] = []
    walkMarkdown(tree, (node) => node.type !== 'text' || imports.push(importsIn(node.value)))
    const comments = tree.children.flatMap((node) => (node.type === 'html' && node.value.match(COMMENT)) || [])
    return { imports: imports.flat(), commentBytes: Buffer.byteLength(comments.join('')) }
  },
})

const PLAIN: Instructions = { imports: [], commentBytes: 0 }

export const readExactly: Reader = (snapshot, path) =>
  (isMarkdown(path) && snapshot.facts(instructionsOf, path)) || PLAIN

const roughReadings = oncePer((snapshot: Snapshot) =>
  memoize((path): Instructions => ({ imports: importsIn(snapshot.peek(path) ?? ''), commentBytes: 0 })),
)

/** Needs no parser, and errs only towards a larger load: it counts comments, and follows an `@path` in code too. */
export const readRoughly: Reader = (snapshot, path) => (isMarkdown(path) ? roughReadings(snapshot)(path) : PLAIN)
