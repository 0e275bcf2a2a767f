import { defineFacts, defineRule, excerpt, globMatcher, nearest, option, type Problem } from '@jidoka/core'
import { isMarkdown, parseMarkdown, plainText, spanOf, walkMarkdown } from '@jidoka/syntax/markdown'
import type { Nodes } from 'mdast'
import { visibleProse } from '../prose/sections.js'

interface Heading {
  title: string
  line: number
  depth: number
  /** Something stands under it or under one of its subheadings. */
  isFilled: boolean
}

const PLACEHOLDER = /^(?:todo|tbd|tbc|tba|wip|to be (?:done|written|determined)|待补充|待定)?$/

const outlineOf = defineFacts({
  name: 'budget/outline',
  version: 1,
  extract(file): Heading[] {
    const headings: Heading[] = []
    let open: Heading[] = []
    for (const block of parseMarkdown(file).children) {
      if (block.type === 'heading') {
        const heading = { title: plainText(block), line: spanOf(block).line, depth: block.depth, isFilled: false }
        open = [...open.filter(({ depth }) => depth < block.depth), heading]
        headings.push(heading)
      } else if (hasContent(block)) for (const heading of open) heading.isFilled = true
    }
    return headings
  },
})

function hasContent(block: Nodes): boolean {
  let showsSomething = false
  walkMarkdown(block, (node) => {
    showsSomething ||= node.type.startsWith('image') || node.type === 'link'
    showsSomething ||= node.type === 'code' && node.value.trim() !== ''
  })
  return showsSomething || !PLACEHOLDER.test(simplify(visibleProse(block)))
}

function simplify(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim()
}

/** "3. Next steps:" and "Next step" are the same heading. */
function gistOf(title: string): string {
  return simplify(title.replace(/\{#[^{}]*\}$/, ''))
    .replace(/^(?:\d+ )+/, '')
    .replace(/s$/, '')
}

export const sections = defineRule({
  id: 'budget/sections',
  level: 'off',
  summary: 'A document lacks a required heading, or leaves it empty.',
  why: 'The next reader, person or agent, looks for that answer there and has to work it out again.',
  details: `The rule does nothing until \`headings\` is set. For several kinds of document, set it in \`overrides\`.

A heading may have any depth. Letter case, numbering, punctuation and a plural "s" do not matter, and \`Goal|目标\` accepts
either. A section is empty when it and its subsections hold only comments or a placeholder such as "TODO".`,
  options: {
    files: option.globs({ description: 'The documents that need the headings.', default: ['**'], looser: 'fewer' }),
    headings: option.strings({ description: 'The headings that each must have.', default: [], looser: 'fewer' }),
  },
  example: {
    base: {
      'jidoka.json': `{
  "rules": { "budget/sections": ["error", { "files": ["handover/**"], "headings": ["Goal", "Next step"] }] }
}
`,
    },
    failing: { 'handover/cache.md': '## Goal\n\nCache prices.\n\n## Next step\n\nTODO\n' },
    passing: { 'handover/cache.md': '## Goal\n\nCache prices.\n\n## Next step\n\nExpire entries after an hour.\n' },
  },

  selects: isMarkdown,
  checkFile(file, context) {
    const { files, headings } = context.options(file)
    if (headings.length === 0 || !globMatcher(files, context.root)(context.configPath(file))) return []
    const outline = context.snapshot.facts(outlineOf, file)
    return outline ? headings.flatMap((required) => problemsOf(file, required, outline)) : []
  },
})

function problemsOf(file: string, required: string, outline: readonly Heading[]): Problem[] {
  const [name = '', ...others] = required.split('|').map((title) => title.trim())
  const gists = [name, ...others].map(gistOf)
  const found = outline.filter(({ title }) => gists.includes(gistOf(title)))
  if (found.some(({ isFilled }) => isFilled)) return []

  const shown = `"${excerpt(name)}"`
  if (found[0]) {
    const fix = `Write what belongs under ${shown}. If there is nothing, say so and why.`
    return [{ file, key: required, at: { line: found[0].line }, message: `The section ${shown} is empty.`, fix }]
  }
  const similar = nearest(
    name,
    outline.map(({ title }) => title),
  )
  const rename = similar === undefined ? '' : `, or rename "${excerpt(similar)}" if that is the one`
  const fix = `Add a heading ${shown} and write what belongs under it${rename}.`
  return [{ file, key: required, message: `This document has no section ${shown}.`, fix }]
}
