// The TypeScript blocks that `jidoka prove` compiles.
import { type Context, defineFacts, locator, type Snapshot } from '@jidoka/core'
import { fencesIn, linesOf } from '../docs/code.js'
import { currentDocsOf } from '../docs/kinds.js'

export interface Example {
  /** The document's line on which the code starts. */
  line: number
  code: string
  extension: '.ts' | '.tsx'
}

const LANGUAGES = ['ts', 'tsx', 'typescript', 'mts']
const OPENINGS = LANGUAGES.flatMap((name) => [`\`\`\`${name}`, `\`\`\` ${name}`, `~~~${name}`])

const examplesOf = defineFacts({
  name: 'drift/examples',
  version: 1,
  extract(file): Example[] {
    const locate = locator(file.text)
    return fencesIn(file).flatMap((fence): Example | [] => {
      const language = /^\w+/.exec(fence.lang)?.[0] ?? ''
      if (!LANGUAGES.includes(language)) return []
      const lines = linesOf(fence, file.text).map(({ text }) => text)
      const extension = language === 'tsx' ? '.tsx' : '.ts'
      return { line: locate(fence.start, fence.start).line, code: lines.join('\n'), extension }
    })
  },
})

export const examplesIn = (snapshot: Snapshot, doc: string): Example[] => snapshot.facts(examplesOf, doc) ?? []

/** The documents that must be true today and may hold an example. */
export function docsWithExamples(context: Context): string[] {
  return context.snapshot.mentioning(OPENINGS, currentDocsOf(context)).filter((doc) => context.judges(doc))
}
