import { defineFacts, defineRule, isGenerated, locator, type Span } from '@jidoka/core'
import { isProduct } from '../source/kinds.js'
import { readerOf } from '../source/reader.js'

const MAY_BE_EMPTY = /\bcatch\b[^{};]{0,200}\{\s*\}|\bexcept\b[^:\n]{0,60}:\s*(?:pass\b|\.\.\.)/
const COMMENT = /(?:^|\s)(?:\/\/|\/\*|#\s)|\*\//
/** Tidying up may fail without harm, and must not hide the error that led there. */
const TIDIES_UP =
  /(?:close|dispose|destroy|detach|cancel|abort|kill|unlink|\brm|remove|release|disconnect|terminate|shutdown|stop|rollback|clean_?up|flush|\.end|\.return)\w*\??\.?\(|\bdel /i
/** An attempt that ends by returning or assigning its result has a fallback: the code that follows, or the old value. */
const HAS_FALLBACK = /(?:^|[{:\n])[ \t]*(?:return |\w+ = (?!await )).{0,300}(?:\n[\s}]*)?$/
const LINES_ABOVE = 3

const unexplainedHandlersOf = defineFacts({
  name: 'code/unexplained-handlers',
  version: 1,
  onlyWith: ['catch', 'except'],
  extract(file): Span[] {
    const { text } = file
    if (!MAY_BE_EMPTY.test(text)) return []
    const locate = locator(text)
    const commented = text.split('\n').map((line) => COMMENT.test(line))
    return readerOf(file)
      .emptyHandlers()
      .flatMap(({ handler, statement }) => {
        const [at, around] = [locate(handler.start, handler.end), locate(statement.start, statement.end)]
        const [above, within] = [
          commented.slice(Math.max(0, around.line - 1 - LINES_ABOVE), around.line + 1),
          commented.slice(at.line - 1, at.endLine),
        ]
        if (above.includes(true) || within.includes(true)) return []
        const attempt = text.slice(Math.max(statement.start, handler.start - 300), handler.start)
        return HAS_FALLBACK.test(attempt) || (at.line - around.line <= 3 && TIDIES_UP.test(attempt)) ? [] : at
      })
  },
})

export const swallowedError = defineRule({
  id: 'code/swallowed-error',
  level: 'warn',
  summary: 'A handler drops an error and gives no reason.',
  why: 'The program goes on as if the work had been done, and the failure shows up later, far from its cause.',
  details: `It finds an empty \`catch\` in JavaScript, TypeScript and Java, an awaited \`.catch(() => {})\`, and Python's
\`except: pass\` and \`except Exception: pass\`. A comment in the handler or above the statement counts as a reason. Tests,
examples, calls that only tidy up (such as \`close\`), and attempts with a fallback, which end by returning or
assigning their result, are left alone.`,
  example: {
    base: {},
    failing: {
      'save.js': 'export async function save(store, row) {\n  try {\n    await store.put(row)\n  } catch {}\n}\n',
    },
    passing: { 'save.js': 'export async function save(store, row) {\n  await store.put(row)\n}\n' },
  },

  selects: isProduct,
  facts: [unexplainedHandlersOf],
  exempts: (path, { snapshot }) => isGenerated(snapshot, path),
  checkFile: (file, { snapshot }) =>
    (snapshot.facts(unexplainedHandlersOf, file) ?? []).map((at) => ({
      file,
      at,
      key: '',
      message: 'This handler drops the error without a word.',
      fix: 'Let the error through, or handle it. If it truly does not matter, say why in a comment inside the handler.',
    })),
})
