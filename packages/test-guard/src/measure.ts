// What `jidoka report` counts. Evaluating every version of every test would take minutes, so this goes by words.
import { type Context, extensionOf } from '@jidoka/core'
import { isCountedTest, linesWith } from './languages/counted.js'
import { layoutOf } from './program/layout.js'

const STRING = String.raw`"(?:\\.|[^"\\\n]){0,2000}"|'(?:\\.|[^'\\\n]){0,2000}'`
const IMPORT = String.raw`\b(?:import|use) [^\n]*`
const SLASH_COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`
const CALL = String.raw`\b(?:expect(?:TypeOf|\.soft|\.poll)?|assert\w*(?:\.\w+)?|verify|Expect)\s*[(<]|\.should\b`

/** What is passed over, and then what counts. */
const pattern = (skipped: string, check: string): RegExp => new RegExp(`${skipped}|${STRING}|${IMPORT}|(${check})`, 'g')
const IN_SCRIPTS = pattern(String.raw`${SLASH_COMMENT}|\x60(?:\\[^]|[^\x60\\]){0,20000}\x60`, CALL)
const PATTERNS: Readonly<Record<string, RegExp>> = {
  '.py': pattern(String.raw`#.*|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`, String.raw`\bassert\w*|\b(?:raises|warns)\(`),
  '.go': pattern(
    String.raw`${SLASH_COMMENT}|\x60[^\x60]*\x60`,
    String.raw`${CALL}|\b(?:require\.\w+|t\.(?:Error|Fatal)f?)\(`,
  ),
  '.rs': pattern(SLASH_COMMENT, String.raw`\bassert\w*!`),
}

/** Counts the assertions that are written in a test file. One in a loop or a helper counts once. */
export function checkCounter(context: Context): (path: string) => number {
  const { roleOf } = layoutOf(context)
  return (path) => {
    if (isCountedTest(path)) return linesWith('assertions', path, context.snapshot.peek(path) ?? '').length
    const role = roleOf(path)
    if (role !== 'test' && role !== 'mixed') return 0
    const text = context.snapshot.peek(path) ?? ''
    // Rust keeps tests below the code in the same file.
    const start = role === 'mixed' ? text.search(/#\[(?:cfg\(test\)|(?:\w+::)?test\b)/) : 0
    if (start < 0) return 0
    let checks = 0
    for (const [, check] of text.slice(start).matchAll(PATTERNS[extensionOf(path)] ?? IN_SCRIPTS))
      if (check) checks += 1
    return checks
  }
}
