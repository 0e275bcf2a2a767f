// What is kept of a function to find its copies: hashes of short runs of its tokens, with local names left out.
import { defineFacts, type Span } from '@jidoka/core'
import { type Declaration, declarationsIn } from '@jidoka/syntax/languages'

export interface Print extends Pick<Declaration, 'name' | 'kind' | 'isExported'> {
  at: Span
  lines: number
  /** Sorted, each once. */
  shingles: number[]
  /** Hashes of the members, callees and types that it names. */
  vocabulary: number[]
  /** Its longest words that a copy would keep, by which to search for one. */
  anchors: string[]
}

const SHINGLE = 5
/** Below this, two functions are alike by chance, and calling one saves nothing. */
const FEWEST_SHINGLES = 55
const FEWEST_LINES = 6
const ANCHORS = 5
/** A function with more literals than this is a table. */
const LITERAL_SHARE = 0.25

const TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){0,200}'|`[^`]*`?|[\p{L}\p{N}_$]+|::|\S/gu
const PYTHON_TOKEN = /#.*|"""[^]*?(?:"""|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[\p{L}\p{N}_]+|\S/gu
const KEYWORDS = new Set(
  `if else elif for while loop do switch match case return yield await throw raise try catch except finally break continue
  new in of is not and or with go defer range select true false null nil None True False undefined typeof instanceof`.split(
    /\s+/,
  ),
)

export const printsOf = defineFacts<readonly Print[]>({
  name: 'code/prints',
  version: 4,
  extract(file) {
    const declarations = declarationsIn(file)
    const globals = new Set(declarations.flatMap(({ kind, name }) => (kind === 'value' ? name : [])))
    return declarations.flatMap(({ name, kind, isExported, inTest, at, range }) => {
      const text = file.text.slice(...range)
      const lines = text.split('\n').length
      if ((kind !== 'function' && kind !== 'method') || inTest || /^(?:init|main)$/.test(name) || lines < FEWEST_LINES)
        return []
      const tokens = tokensOf(text, name, globals, file.extension === '.py' ? PYTHON_TOKEN : TOKEN)
      const literals = tokens.filter(isLiteral)
      if (tokens.length < FEWEST_SHINGLES || literals.length > LITERAL_SHARE * tokens.length) return []
      const shingles = shinglesOf(tokens)
      if (shingles.length < FEWEST_SHINGLES) return []
      const distinct = [...new Set(tokens)]
      const words = new Set(distinct.map((token) => /[\p{L}_][\p{L}\p{N}_ ]{0,40}/u.exec(token)?.[0].trim() ?? ''))
      const anchors = [...words].sort((a, b) => b.length - a.length).slice(0, ANCHORS)
      const vocabulary = distinct.filter((token) => /^\p{L}/u.test(token) && !KEYWORDS.has(token)).map(hashOf)
      return { name, kind, isExported, at, lines, shingles, vocabulary, anchors }
    })
  },
})

/** From the parameters on. Members, callees, types, literals and the file's variables stay, since they say what the code does. */
function tokensOf(text: string, name: string, globals: ReadonlySet<string>, pattern: RegExp): string[] {
  const all = (text.match(pattern) ?? []).filter((token, at, found) =>
    token.length === 1 ? token !== ';' && token !== ',' : !isRemark(token, found[at - 1]),
  )
  const tokens = all.slice(all.indexOf(name) + 1)
  // What is only ever called or looked into comes from outside: a function, a module or a global.
  const locals = new Set(tokens.filter((token, at) => token.length > 2 && !isAfterOutsider(tokens[at + 1])))
  return tokens.map((token, at) => {
    const first = token.charAt(0)
    if (token.length > 1 && isQuote(first)) return token.replace(/^'(.*)'$/, '"$1"').replace(/\$\{\w+/g, '${')
    if (!startsVariable(token) || KEYWORDS.has(token)) return token
    const isMember = (tokens[at - 1] === '.' || tokens[at - 1] === '::') && tokens[at - 2] !== '.'
    return isMember || globals.has(token) || (token.length > 2 && !locals.has(token) && token !== name) ? token : '_'
  })
}

// These are asked of every token, so they avoid patterns.
const isQuote = (first: string): boolean => first === '"' || first === "'" || first === '`'
const isAfterOutsider = (next?: string): boolean => next === '.' || next === '(' || next === '!' || next === '::'

function isLiteral(token: string): boolean {
  const first = token.charAt(0)
  return isQuote(first) || (first >= '0' && first <= '9')
}

function startsVariable(token: string): boolean {
  const code = token.charCodeAt(0)
  return code < 128 ? (code >= 97 && code <= 122) || token[0] === '_' || token[0] === '$' : /^\p{Ll}/u.test(token)
}

/** A comment or a docstring. */
function isRemark(token: string, previous: string | undefined): boolean {
  return token[0] === '/' || token[0] === '#' || (previous === ':' && token.startsWith('"""'))
}

function shinglesOf(tokens: readonly string[]): number[] {
  const hashes = new Int32Array(tokens.length)
  for (let at = 0; at < tokens.length; at += 1) hashes[at] = hashOf(tokens[at] ?? '')
  const shingles = new Int32Array(tokens.length - SHINGLE)
  for (let start = 0; start < shingles.length; start += 1) {
    let hash = 0
    for (let at = start; at < start + SHINGLE; at += 1)
      hash = Math.imul(hash ^ (hash >>> 15) ^ (hashes[at] ?? 0), 0x01000193)
    // Small integers are cheaper to keep.
    shingles[start] = hash >>> 2
  }
  const distinct: number[] = []
  for (const hash of shingles.sort()) if (hash !== distinct[distinct.length - 1]) distinct.push(hash)
  return distinct
}

/** FNV-1a. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5 | 0
  for (let at = 0; at < text.length; at += 1) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  return hash
}
