import {
  type Change,
  type ChangedFile,
  count,
  defineRule,
  excerpt,
  groupBy,
  isGenerated,
  once,
  type Problem,
} from '@jidoka/core'
import { guttedFunctions } from '../gutted.js'
import { type LostLines, lostLinesOf } from '../lost-lines.js'
import { type SlopComment, slopCommentsOf } from '../source/comments.js'
import { isOwnSource, isProduct } from '../source/kinds.js'

const TOTAL = (body: string): string => `export function total(items) {\n${body}\n}\n`
const SUM = '  const sum = items.reduce((subtotal, item) => subtotal + item.price, 0)'

export const placeholder = defineRule({
  id: 'code/placeholder',
  level: 'error',
  summary: 'Working code was replaced by a comment, a constant or a stand-in.',
  why: 'The program looks finished and may even pass its tests, but no longer does the work.',
  details: `These are errors, since the base shows what was lost:

- a comment such as "rest of the code unchanged", where the change removes code;
- a function whose working body becomes one constant or a not-implemented error, unless the body moved elsewhere.

A body that becomes empty is a warning, and so is a comment that admits to a stand-in ("in a real implementation this
would…"). Tests and examples may use stand-ins. It reads JavaScript, TypeScript, Python, Go, Rust and Java.`,
  example: {
    base: { 'total.js': TOTAL(`${SUM}\n  return sum`) },
    failing: { 'total.js': TOTAL('  // ... existing code ...\n  return Math.round(sum)') },
    passing: { 'total.js': TOTAL(`${SUM}\n  return Math.round(sum)`) },
  },

  selects: isOwnSource,
  facts: [slopCommentsOf],
  exempts: (path, { snapshot }) => isGenerated(snapshot, path),
  checkFile: (file, { snapshot }) =>
    (snapshot.facts(slopCommentsOf, file) ?? []).flatMap((remark) => admission(file, remark)),
  checkChange(change, context) {
    const files = change.files.filter(({ after }) => after !== undefined && isOwnSource(after) && context.judges(after))
    change.head.preload(files.map(({ path }) => path))
    change.base.preload(files.flatMap(({ before }) => before ?? []))
    return files.flatMap((file) => {
      const { before, path } = file
      if (isGenerated(context.snapshot, path) && (before === undefined || isGenerated(change.base, before))) return []
      const gutted = before !== undefined && isProduct(path) ? guttedFunctions(change, before, path) : []
      const lostLines = once((): LostLines =>
        before === undefined ? () => [] : lostLinesOf(change.base.peek(before) ?? '', change.head.peek(path) ?? ''),
      )
      return [
        ...gutted,
        ...newRemarks(change, file).flatMap((remark) => elision(path, remark, lostLines) ?? admission(path, remark)),
      ]
    })
  },
})

function newRemarks({ base, head }: Change, { before, path }: ChangedFile): SlopComment[] {
  const remarks = head.facts(slopCommentsOf, path) ?? []
  const old = groupBy(
    (remarks.length > 0 && before !== undefined && base.facts(slopCommentsOf, before)) || [],
    ({ text }) => text,
  )
  return remarks.filter(({ text }) => !old.get(text)?.pop())
}

function elision(path: string, { kind, text, at }: SlopComment, lostLines: () => LostLines): Problem | undefined {
  const lost = kind === 'elision' ? lostLines()(at.line) : []
  if (lost[0] === undefined) return undefined
  return {
    file: path,
    at,
    key: text,
    message: `The comment "${excerpt(text)}" stands where ${count(lost.length, 'line')} of code used to be.`,
    fix: `Put that code back from the base, starting with \`${excerpt(lost[0])}\`, and remove the comment. A file must hold all of its code.`,
  }
}

function admission(file: string, { kind, text, at }: SlopComment): Problem[] {
  if (kind === 'narration' || !isProduct(file)) return []
  const [message, fix] =
    kind === 'elision'
      ? [
          `The comment "${excerpt(text)}" stands in for code.`,
          'Write out the code that it speaks of, or remove the comment if nothing is missing.',
        ]
      : [
          `The comment "${excerpt(text)}" admits that this code is a stand-in.`,
          'Write the real thing. If you cannot, make the code fail loudly and tell the person what is missing.',
        ]
  return [{ file, at, key: text, message, fix, doubtful: true }]
}
