import { count, defineFacts, defineRule, inWords, option, type Snapshot, withCommas, type Wording } from '@jidoka/core'
import { isMarkdown, parseMarkdown, spanOf } from '@jidoka/syntax/markdown'
import { hasNoBudget } from '../exemptions.js'
import { paddingIn } from '../growth/added.js'
import { CORRECTION, NONE } from '../growth/allowance.js'
import { describeOverrun, type Growth, overrunByDefault, overrunOf } from '../growth/overrun.js'
import { words } from './words.js'

interface Block {
  type: string
  line: number
  bytes: number
}

const BLOCK_NAMES: Readonly<Record<string, string>> = {
  code: 'code block',
  html: 'HTML or comment',
  yaml: 'front matter',
  toml: 'front matter',
  table: 'table',
  list: 'list',
  blockquote: 'quote',
  definition: 'link definition',
  paragraph: 'paragraph',
}

const bulkOf = defineFacts({
  name: 'budget/bulk',
  version: 1,
  extract: (file): { size: number; largestBlocks: Block[] } => ({
    size: Buffer.byteLength(file.text),
    largestBlocks: parseMarkdown(file)
      .children.map((node) => ({
        type: node.type,
        line: spanOf(node).line,
        bytes: Buffer.byteLength(file.text.slice(node.position?.start.offset ?? 0, node.position?.end.offset ?? 0)),
      }))
      .sort((a, b) => b.bytes - a.bytes)
      .slice(0, 3),
  }),
})

const WHAT_TO_CUT = 'link to code, output and images instead of pasting them.'

export const bytes = defineRule<{ perWord: number }>({
  id: 'budget/bytes',
  level: 'error',
  summary: 'A document is larger than its word budget allows for, however the bulk is hidden.',
  why: 'An agent reads every byte, also those in code blocks, comments and embedded data.',
  details: `The limit is \`perWord\` bytes for each word that \`budget/words\` allows the document: 20,000 bytes by default.
The text is measured as UTF-8 with LF line ends.

Under the default limits, a change may add \`perWord\` bytes for each word that \`budget/words\` lets it add, and the
padding of tables is not counted. Where the config sets a word budget, no change may take a document past its bytes, and
one that is past them already may only be corrected. Where it sets \`perWord\`, such a document may not grow at all.

The exemptions are those of \`budget/words\`.`,
  options: {
    perWord: option.integer({
      description: 'The bytes that a document may have for each word of its budget.',
      default: 20,
      minimum: 1,
      looser: 'higher',
    }),
  },
  example: {
    base: { 'jidoka.json': '{ "rules": { "budget/words": ["error", { "max": 5 }] } }\n' },
    failing: {
      'docs/setup.md': `# Setup\n\nRun \`make\`.\n\n\`\`\`\n${'cc -O2 -c src/part.c -o part.o\n'.repeat(4)}\`\`\`\n`,
    },
    passing: { 'docs/setup.md': '# Setup\n\nRun `make`.\n' },
  },

  concern: 'budget/size',
  selects: isMarkdown,
  facts: [bulkOf],
  exempts: hasNoBudget,
  checkFile(file, context) {
    const { snapshot } = context
    const [{ perWord }, { max }] = [context.options(file), context.optionsOf(words, file)]
    const [size, limit] = [sizeOf(snapshot, file), perWord * max]
    if (size <= limit) return []
    return [
      {
        file,
        key: '',
        measure: size,
        message: `This document has ${count(size, 'byte')}, and its budget of ${count(max, 'word')} allows ${withCommas(limit)}.`,
        fix: `Cut ${count(size - limit, 'byte')}: ${WHAT_TO_CUT}${largestBlocksOf(snapshot, file)}`,
      },
    ]
  },
  judgeGrowth({ file, message }, change, context): Wording | undefined {
    const { base, head } = change
    const [{ perWord }, before] = [context.options(file), change.pathBefore(file)]
    const [size, old] = [sizeOf(head, file), before === undefined ? 0 : sizeOf(base, before)]
    const exact: Growth = { unit: 'byte', size, limit: perWord * context.optionsOf(words, file).max, added: size - old }
    const unpadded = {
      ...exact,
      added: exact.added - paddingIn(head.peek(file)) + paddingIn(before && base.peek(before)),
    }
    const hasWordBudget = context.isSet(words, file, 'max')
    const overrun =
      context.isSet(bytes, file, 'perWord') || (hasWordBudget && old <= exact.limit)
        ? overrunOf(exact, NONE)
        : hasWordBudget
          ? overrunOf(unpadded, CORRECTION, perWord)
          : overrunByDefault(file, change, unpadded, perWord)
    if (!overrun) return undefined
    return {
      message: describeOverrun(overrun, message),
      fix: `Cut ${count(overrun.cut, 'byte')}: ${WHAT_TO_CUT}${old === 0 ? largestBlocksOf(head, file) : ''}`,
    }
  },
})

/** A file too large to read must not pass for that reason. */
function sizeOf(snapshot: Snapshot, file: string): number {
  return (isMarkdown(file) ? snapshot.facts(bulkOf, file)?.size : undefined) ?? snapshot.sizes([file])[0] ?? 0
}

function largestBlocksOf(snapshot: Snapshot, file: string): string {
  const blocks = (snapshot.facts(bulkOf, file)?.largestBlocks ?? []).map(
    ({ type, line, bytes }) => `the ${BLOCK_NAMES[type] ?? 'block'} at line ${line} (${count(bytes, 'byte')})`,
  )
  return blocks.length > 0 ? ` Start with ${inWords(blocks)}.` : ''
}
