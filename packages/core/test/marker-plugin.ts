import { defineFacts, definePlugin, defineRule, option, Unreadable } from '../src/index.js'

// Small rules of each kind, so that the engine is tested apart from any real plugin.

const example = { base: {}, failing: {}, passing: {} }
const about = { level: 'error', summary: 'For tests.', why: 'It matters.', example }
const isNote = (path) => path.endsWith('.txt')

const linesOf = defineFacts({
  name: 'mark/lines',
  version: 1,
  extract({ text }) {
    if (text.includes('GARBLED')) throw new Unreadable('garbled')
    return text.split('\n').filter(Boolean)
  },
})

/** Each line that starts with BAD, or with MAYBE for a doubtful one. */
const bad = defineRule({
  ...about,
  id: 'mark/bad',
  selects: isNote,
  facts: [linesOf],
  checkFile: (file, { snapshot }) =>
    (snapshot.facts(linesOf, file) ?? []).flatMap((text, index) => {
      if (text === 'CRASH') throw new TypeError('oops')
      const key = /^(BAD|MAYBE)/.exec(text)?.[0]
      return key
        ? { file, at: { line: index + 1 }, key, message: text, fix: 'Remove it.', doubtful: key === 'MAYBE' }
        : []
    }),
})

const long = defineRule({
  ...about,
  id: 'mark/long',
  selects: isNote,
  options: { max: option.integer({ description: 'Lines.', default: 5, looser: 'higher' }) },
  exempts: (file, { snapshot }) => snapshot.text(file).startsWith('EXEMPT'),
  checkFile(file, context) {
    const measure = context.snapshot.facts(linesOf, file)?.length ?? 0
    return measure > context.options(file).max ? [{ file, key: '', measure, message: 'Too long.', fix: 'Cut.' }] : []
  },
})

/** A line that starts with KEEP is gone. */
const lost = defineRule({
  ...about,
  id: 'mark/lost',
  checkChange: ({ base, head, files }) =>
    files.flatMap(({ before, after, path }) => {
      const now = after ? head.facts(linesOf, after) : []
      const old = before && now ? (base.facts(linesOf, before) ?? []) : []
      const gone = old.filter((line) => line.startsWith('KEEP') && !now.includes(line))
      return gone.map((key) => ({ file: path, key, message: `${key} is gone.`, fix: 'Restore it.' }))
    }),
})

export const marker = definePlugin({ name: 'marker', prefix: 'mark', rules: [bad, long, lost] })
export const lines = (count) => Array.from({ length: count }, (_, index) => `line number ${index}\n`).join('')
