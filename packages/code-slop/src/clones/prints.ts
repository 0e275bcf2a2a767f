// What is kept of a function to find its copies: hashes of short runs of its tokens, with local names left out.
import { defineFacts, type Span } from '@jidoka/core'
import { type Declaration, languageOf } from '@jidoka/syntax/languages'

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
const AFTER_OUTSIDER = new Set(['.', '(', '!', '::'])
const KEYWORDS = new Set(
  `if else elif for while loop do switch match case return yield await throw raise try catch except finally break continue
  new in of is not and or with go defer range select true false null nil None True False undefined typeof instanceof`.split(
    /\s+/,
  ),
)

export const printsOf = defineFacts<readonly Print[]>({
  name: 'code/prints',
  version: 3,
  extract(file) {
    const declarations = languageOf(`file${file.extension}`)?.declarations.extract(file) ?? []
    const globals = new Set(declarations.flatMap(({ kind, name }) => (kind === 'value' ? name : [])))
    return declarations.flatMap(({ name, kind, isExported, inTest, at, range }) => {
      const text = file.text.slice(...range)
      const lines = text.split('\n').length
      if ((kind !== 'function' && kind !== 'method') || inTest || /^(?:init|main)$/.test(name) || lines < FEWEST_LINES)
        return []
      const tokens = tokensOf(text, name, globals, file.extension === '.py' ? PYTHON_TOKEN : TOKEN)
      const literals = tokens.filter((token) => /^["'`\d]/.test(token))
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
  const found = text.match(pattern) ?? []
  const isDocstring = (token: string, at: number): boolean => token.startsWith('"""') && found[at - 1] === ':'
  const all = found.filter((token, at) => !/^(?:\/[/*]|#.|[;,]$)/.test(token) && !isDocstring(token, at))
  const tokens = all.slice(all.indexOf(name) + 1)
  // What is only ever called or looked into comes from outside: a function, a module or a global.
  const locals = new Set(tokens.filter((_, at) => !AFTER_OUTSIDER.has(tokens[at + 1] ?? '')))
  return tokens.map((token, at) => {
    if (token.length > 1 && `'"\``.includes(token.charAt(0)))
      return token.replace(/^'(.*)'$/, '"$1"').replace(/\$\{\w+/g, '${')
    if (!/^[\p{Ll}_$]/u.test(token) || KEYWORDS.has(token)) return token
    const isMember = (tokens[at - 1] === '.' || tokens[at - 1] === '::') && tokens[at - 2] !== '.'
    return isMember || globals.has(token) || (!locals.has(token) && token !== name && token.length > 2) ? token : '_'
  })
}

function shinglesOf(tokens: readonly string[]): number[] {
  const hashes = tokens.map(hashOf)
  const shingles = new Uint32Array(tokens.length - SHINGLE).map((_, start) => {
    let hash = 0
    for (let at = start; at < start + SHINGLE; at += 1)
      hash = Math.imul(hash ^ (hash >>> 15) ^ (hashes[at] ?? 0), 0x01000193)
    // Small integers are cheaper to keep.
    return hash >>> 2
  })
  return Array.from(shingles.sort().filter((hash, at, sorted) => hash !== sorted[at - 1]))
}

/** FNV-1a. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5
  for (let at = 0; at < text.length; at += 1) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  return hash >>> 0
}
