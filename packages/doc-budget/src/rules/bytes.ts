import { count, defineFacts, defineRule, inWords, option, withCommas } from '@jidoka/core'
import { isMarkdown, parseMarkdown, spanOf } from '@jidoka/syntax/markdown'
import { hasNoBudgetByName, hasNoBudget } from '../exemptions.js'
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

export const bytes = defineRule({
  id: 'budget/bytes',
  level: 'error',
  summary: 'A document is larger than its word budget allows for, however the bulk is hidden.',
  why: 'An agent reads every byte, also those in code blocks, comments and embedded data.',
  details: `The limit is \`perWord\` bytes for each word that \`budget/words\` allows the document: 20,000 bytes by default.
The text is measured as UTF-8 with LF line ends.

A document that is already too large may shrink or move, but not grow. The exemptions are those of \`budget/words\`.`,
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

  selects: isMarkdown,
  facts: [bulkOf],
  exemptsByName: hasNoBudgetByName,
  exempts: hasNoBudget,
  checkFile(file, context) {
    const { snapshot } = context
    const [{ perWord }, { max }] = [context.options(file), context.optionsOf(words, file)]
    const bulk = snapshot.facts(bulkOf, file)
    // A file too large to read must not pass for that reason.
    const size = bulk?.size ?? snapshot.sizes([file])[0] ?? 0
    const limit = perWord * max
    if (size <= limit) return []

    const blocks = (bulk?.largestBlocks ?? []).map(
      ({ type, line, bytes }) => `the ${BLOCK_NAMES[type] ?? 'block'} at line ${line} (${count(bytes, 'byte')})`,
    )
    const largest = blocks.length > 0 ? ` Start with ${inWords(blocks)}.` : ''
    return [
      {
        file,
        key: '',
        measure: size,
        message: `This document has ${count(size, 'byte')}, and its budget of ${count(max, 'word')} allows ${withCommas(limit)}.`,
        fix: `Cut ${count(size - limit, 'byte')}: link to code, output and images instead of pasting them.${largest}`,
      },
    ]
  },
})
