import { defineRule, excerpt, isGenerated } from '@jidoka/core'
import { slopCommentsOf } from '../source/comments.js'
import { isOwnSource } from '../source/kinds.js'

export const narration = defineRule({
  id: 'code/narration',
  level: 'warn',
  summary: 'A comment is about the edit or the conversation, not about the code.',
  why: 'The next reader saw neither, so it tells them nothing and is stale from its first day.',
  details: `It finds change markers (\`FIXED:\`, \`NEW:\`), accounts of an edit ("I changed", "changed from 3 to 5"), replies
("as you asked") and thinking aloud ("wait, let me"), in English and Chinese. A comment that gives a reason is left alone.
It reads JavaScript, TypeScript, Python, Go, Rust and Java.`,
  example: {
    base: {},
    failing: { 'retry.js': '// UPDATED: raised this as you asked.\nexport const RETRIES = 5\n' },
    passing: { 'retry.js': '// The gateway takes up to four tries to wake.\nexport const RETRIES = 5\n' },
  },

  selects: isOwnSource,
  facts: [slopCommentsOf],
  exempts: (path, { snapshot }) => isGenerated(snapshot, path),
  checkFile: (file, { snapshot }) =>
    (snapshot.facts(slopCommentsOf, file) ?? [])
      .filter(({ kind }) => kind === 'narration')
      .map(({ text, at }) => ({
        file,
        at,
        key: text,
        message: `The comment "${excerpt(text)}" tells of the edit or the conversation.`,
        fix: 'Delete it, or say why the code is as it is. What changed belongs in the commit message.',
      })),
})
