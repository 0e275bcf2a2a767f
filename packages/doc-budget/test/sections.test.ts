import { expect, it } from 'vitest'
import { onlyRule } from './helpers.js'

const { inTree } = onlyRule('sections')
const options = { files: ['notes/**'], headings: ['Goal|目标', 'Next step'] }
const messagesOf = (text) =>
  inTree({
    'jidoka.json': { rules: { 'budget/sections': ['error', options] } },
    'notes/a.md': text,
    'b.md': '# B\n',
  }).map(({ line, message }) => `${line}: ${message}`)

it('accepts any depth, case, numbering and alternative, and content in a subsection', () => {
  expect(messagesOf('# 目标\n\n快。\n\n## 2. NEXT STEPS:\n\n### Run\n\n```\nmake\n```\n')).toEqual([])
})

it('reports a missing heading and an empty section', () => {
  expect(messagesOf('# A\n\n## Next step\n\n<!-- fill in -->\n\n- TBD\n\n## Other\n\nText.\n')).toEqual([
    '1: This document has no section "Goal".',
    '3: The section "Next step" is empty.',
  ])
})

it('does nothing until configured, even under strict', () => {
  expect(inTree({ 'jidoka.json': { extends: ['strict'] }, 'a.md': '# A\n' })).toEqual([])
})
