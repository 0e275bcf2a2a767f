import { brief } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { filesOf, onlyRule } from './helpers.js'

const { inChange, inTree } = onlyRule('narration')
const reported = (texts) => {
  const files = filesOf(inTree(Object.fromEntries(texts.map((text, index) => [`${index}.md`, `${text}\n`]))))
  return texts.filter((_, index) => files.includes(`${index}.md`))
}

it('finds reasoning, apology, chat and diary', () => {
  const texts = [
    'The port is 80. Wait, actually it is 8080.',
    'Hmm, this could be a race.',
    '- Let me double-check the flags.',
    'I apologize for the confusion.',
    'You’re absolutely right! The flag is `-v`.',
    "Sure! Here's the page.",
    'Would you like me to add examples?',
    "I've now updated the **parser**.",
    'I tried a regex, but it was slow.',
    '让我再检查一下配置。',
    '抱歉，我理解错了。',
    '好的，以下是文档。',
    '我一开始尝试用队列。',
  ]
  expect(reported(texts)).toEqual(texts)
})

it('leaves instructions, quotations and the voice of the reader alone', () => {
  expect(
    reported([
      'Wait for the build. Now run it. Actually deleting a file needs `--force`.',
      "Let's create a route. Let me know if it breaks.",
      'Never write "Let me check" or \'I apologize\' or `Hmm, no`.',
      '> Let me think.',
      '```\nLet me think.\n```',
      '- [ ] I have updated the docs',
      '**User:** I tried it, but it failed.',
      '## FAQ\n\n### Errors\n\nI tried it, but it failed.',
      '让我们看一个例子。支持 JSON、YAML 等等，我们推荐前者。',
      '不要写“让我想想”。',
    ]),
  ).toEqual([])
})

it('exempts changelogs, plans and logs', () => {
  const paths = ['CHANGELOG.md', 'docs/exec-plans/a.md', 'PLAN.md', 'worklog.md', 'blog/a.md', 'docs/logging.md']
  expect(filesOf(inTree(Object.fromEntries(paths.map((path) => [path, 'Let me think.\n']))))).toEqual([
    'docs/logging.md',
  ])
})

it('reports only the new paragraph, on the line of the phrase', () => {
  const old = 'Let me think.\n'
  expect(
    brief(inChange({ 'a.mdx': old }, { 'a.mdx': `${old}\n<Note>\n\nIt works.\nMy mistake.\n\n</Note>\n` })),
  ).toEqual(['warning budget/narration a.mdx:6'])
})
