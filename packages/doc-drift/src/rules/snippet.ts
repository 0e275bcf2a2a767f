import { type Change, type Context, defineRule, excerpt, nameOf, type Problem } from '@jidoka/core'
import { showDiff } from '../code/diff.js'
import { currentDocsOf, isHistorical, mayBeCurrent } from '../docs/kinds.js'
import { spanIn } from '../docs/place.js'
import { driftFromNamesakes, driftFromPointer } from '../snippets/bound.js'
import { refresh } from '../snippets/compare.js'
import { driftOfCopy } from '../snippets/copies.js'
import type { Drift } from '../snippets/drift.js'
import { type Snippet, pointerIndexOf, snippetIndexOf, snippetsOf } from '../snippets/fences.js'
import { formerSourcesFor, formerSourcesOf, mayAlterDeclaration } from '../snippets/former.js'

const line = (field: string): string => `export interface Line {\n  sku: string\n  ${field}: number\n}\n`
const readme = (field: string): string => `\`\`\`ts source=src/order.ts#Line\n${line(field)}\`\`\`\n`

export const snippet = defineRule({
  id: 'drift/snippet',
  level: 'error',
  summary: 'A code fence no longer matches the source that it copies.',
  why: 'Readers and agents trust a snippet as they trust the code, and build on a shape that is not there.',
  details: `A fence is bound to its source by \`source=PATH\`, \`source=PATH#Symbol\`, \`source=PATH#region\` or \`source=PATH#L3-L9\` after
its language. A fence marked \`type-equiv\` must equal a declaration of the same name anywhere in the code. An unmarked
fence is reported when it was a copy of source code before the change and is not after it.

Tokens are compared, in JavaScript, TypeScript, Python, Go, Rust and Java. Layout, comments, separators, the kind of
quotes and \`export\` do not count. In a marked fence, \`// ...\` stands for code that is left out. \`--fix\` copies the
source into the fence, unless it is abridged or bound to line numbers. Historical documents are left alone.`,
  example: {
    base: { 'README.md': readme('count'), 'src/order.ts': line('count') },
    failing: { 'src/order.ts': line('quantity') },
    passing: { 'README.md': readme('quantity'), 'src/order.ts': line('quantity') },
  },

  selects: mayBeCurrent,
  facts: [snippetsOf],

  affected: docsAffectedBy,
  checkFile(doc, context) {
    const { snapshot } = context
    if (isHistorical(doc, context)) return []
    return (snapshot.facts(snippetsOf, doc) ?? []).flatMap((each) =>
      driftOf(context, doc, each).map((drift) => describe(context, doc, each, drift)),
    )
  },
})

function driftOf(context: Context, doc: string, fence: Snippet): Drift[] {
  const { change } = context
  if (fence.pointer !== undefined) return driftFromPointer(context, doc, fence, fence.pointer)
  if (fence.equivalents) return change && isUntouched(change, doc, fence) ? [] : driftFromNamesakes(context, doc, fence)
  return change ? driftOfCopy(change, doc, fence) : []
}

/** Neither the fence nor any declaration that it may show has changed, so there is no need to search for its source. */
function isUntouched(change: Change, doc: string, { opening, end, equivalents = [] }: Snippet): boolean {
  const [text, before] = [change.head.text(doc) ?? '', change.pathBefore(doc)]
  if (before === undefined || !change.base.text(before)?.includes(text.slice(opening, end + 2))) return false
  return !equivalents.some(([name]) => mayAlterDeclaration(change, name))
}

function docsAffectedBy(change: Change, context: Context): string[] {
  const names = new Set(change.files.flatMap(({ before }) => (before === undefined ? [] : nameOf(before))))
  if (names.size === 0) return []
  const indexOf = formerSourcesOf(change).length > 0 ? snippetIndexOf : pointerIndexOf
  return [...change.head.factsOfAll(indexOf, currentDocsOf(context))]
    .filter(
      ([doc, index]) =>
        index.files.some((name) => names.has(name)) ||
        index.types.some((name) => mayAlterDeclaration(change, name)) ||
        (index.openings.length > 0 && formerSourcesFor(change, doc, index.openings).length > 0),
    )
    .map(([doc]) => doc)
}

function describe({ snapshot }: Context, doc: string, fence: Snippet, { remedy, ...drift }: Drift): Problem {
  const problem = { ...drift, file: doc, at: spanIn(snapshot, doc, { start: fence.opening, end: fence.start - 1 }) }
  if (typeof remedy === 'string') return { ...problem, fix: remedy }
  const { copy, before, after, content } = remedy
  const edits = content === undefined ? [] : refresh(fence, snapshot.text(doc) ?? '', content)

  return {
    ...problem,
    fix: `Bring the snippet in line with ${excerpt(copy)}, and check the text around it. From the snippet to the code:${showDiff(before, after)}`,
    ...(edits.length > 0 && { edits }),
  }
}
