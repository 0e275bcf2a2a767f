import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { Unreadable } from '@jidoka/core'

const require = createRequire(import.meta.url)

// The native parser recurses, and a stack overflow there kills the process. It takes several thousand levels.
const SAFE_DEPTH = 2000
const PROBE = `require(process.argv[1]).parseSync('file', require('fs').readFileSync(0, 'utf8'), { lang: process.argv[2] })`

/** Tries text that looks deeply nested in a child process first, and throws `Unreadable` if that dies. */
export function refuseExtremeNesting(text: string, language: string): void {
  if (text.length < SAFE_DEPTH || !mayNestDeeply(text)) return
  const { status } = spawnSync(process.execPath, ['-e', PROBE, require.resolve('oxc-parser'), language], {
    input: text,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  if (status !== 0) throw new Unreadable('nested too deeply')
}

const OPENS = 1
const CLOSES = 2
const SEPARATES = 3
const CHAINS = 4
const ENDS_LINE = 5
const ROLES = new Uint8Array(0x10000)
for (const [role, characters] of [
  [OPENS, '([{'],
  [CLOSES, ')]}'],
  [SEPARATES, ',;'],
  [ENDS_LINE, '\n'],
  [CHAINS, '+-*/%&|^!~?:.<=`'],
] as const) {
  for (const character of characters) ROLES[character.charCodeAt(0)] = role
}

/** An estimate without a lexer: open brackets, plus the operators and calls chained inside each of them. */
function mayNestDeeply(text: string): boolean {
  const outer: number[] = []
  let depth = 0
  let floor = 0
  for (let at = 0; at < text.length; at += 1) {
    const role = ROLES[text.charCodeAt(at)]
    if (role === 0) continue
    if (role === CHAINS) depth += 1
    else if (role === SEPARATES) depth = floor
    else if (role === OPENS) {
      outer.push(floor, depth)
      floor = depth += 1
    } else if (role === CLOSES && outer.length > 0) {
      depth = (outer.pop() ?? 0) + 1
      floor = outer.pop() ?? 0
    } else if (role === ENDS_LINE && depth > floor + 100 && endsStatement(text, at)) depth = floor
    if (depth > SAFE_DEPTH) return true
  }
  return text.length > 50_000 && (text.match(CHAINING_WORD)?.length ?? 0) > 2 * SAFE_DEPTH
}

const CHAINING_WORD = /\b(?:else|new|typeof|void|await|yield|as|do|keyof)\b/g
const BETWEEN_STATEMENTS = /(?<=[\w)\]}'"`/])\n[ \t]*(?:[\w\n]|\/[/*])/y

function endsStatement(text: string, at: number): boolean {
  BETWEEN_STATEMENTS.lastIndex = at
  return BETWEEN_STATEMENTS.test(text)
}
