// Parsing takes nearly all of the time, so the parser is given only the statements that bear on imports.

export interface Outline {
  /** The statements that may import or set `__all__`, under the headers of every clause of the statements around them. */
  readonly text: string
  /** The offset in the file of a character of the outline. */
  readonly offsetOf: (index: number) => number
}

interface Statement {
  readonly indent: number
  readonly parent: Statement | undefined
  isKept: boolean
}

const TOKEN = /["'#()[\]{}\n\\]|import|__all__/g
const MENTION = /import(?:_module|__)?\b|__all__/g
const INDENT = /[ \t\f]*/y
const CLAUSE = /(?:elif|else|except|finally)\b/y

export function outlineOf(text: string): Outline {
  let last = 0
  for (let at = endOf(MENTION, text, 0); at > 0; at = endOf(MENTION, text, at)) last = at
  const lines: { start: number; end: number; statement: Statement }[] = []
  let statement: Statement | undefined
  for (let start = 0; start < text.length;) {
    const code = endOf(INDENT, text, start)
    const { end, mayImport } = logicalLineAt(text, code)
    if (text[code] !== '\n' && text[code] !== '#') {
      const [indent, isClause] = [code - start, endOf(CLAUSE, text, code) > 0]
      // The `except` that makes an import optional may follow the last import.
      if (start >= last && indent === 0 && !isClause) break
      while (statement && statement.indent >= indent + Number(isClause)) statement = statement.parent
      if (!isClause || !statement) statement = { indent, parent: statement, isKept: false }
      for (let one = mayImport ? statement : undefined; one && !one.isKept; one = one.parent) one.isKept = true
      lines.push({ start, end, statement })
    }
    start = end
  }

  const kept = lines.filter((line) => line.statement.isKept)
  let length = 0
  const ends = kept.map(({ start, end }) => (length += end - start))
  return {
    text: kept.map(({ start, end }) => text.slice(start, end)).join(''),
    offsetOf(index) {
      let [low, high] = [0, ends.length - 1]
      while (low < high) {
        const middle = (low + high) >> 1
        if ((ends[middle] ?? 0) <= index) low = middle + 1
        else high = middle
      }
      return (kept[low]?.end ?? 0) - (ends[low] ?? 0) + index
    },
  }
}

/** Where a match of a sticky or global pattern ends; 0 if there is none. */
function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start
  return pattern.test(text) ? pattern.lastIndex : 0
}

/** After a bracket that never closes, the rest of the file is one line, and the parser makes of it what it can. */
function logicalLineAt(text: string, start: number): { end: number; mayImport: boolean } {
  let [depth, mayImport] = [0, false]
  for (let at = endOf(TOKEN, text, start); at > 0; at = endOf(TOKEN, text, at)) {
    const token = text[at - 1] ?? ''
    if (token === '\n') {
      if (depth <= 0) return { end: at, mayImport }
    } else if (token === '"' || token === "'") at = endOfString(text, at - 1, token)
    else if (token === '#') at = endOfLine(text, at)
    else if (token === '\\') at += 1
    else if ('([{'.includes(token)) depth += 1
    else if (')]}'.includes(token)) depth -= 1
    else mayImport = true
  }
  return { end: text.length, mayImport }
}

function endOfLine(text: string, start: number): number {
  const end = text.indexOf('\n', start)
  return end === -1 ? text.length : end
}

const STRING_STOP = { '"': /["\\\n]/g, "'": /['\\\n]/g }

function endOfString(text: string, start: number, quote: '"' | "'"): number {
  const triple = quote.repeat(3)
  const isLong = text.startsWith(triple, start)
  const stop = STRING_STOP[quote]
  for (let at = endOf(stop, text, start + (isLong ? 3 : 1)); at > 0; at = endOf(stop, text, at)) {
    if (text[at - 1] === '\\') at += 1
    else if (!isLong) return text[at - 1] === quote ? at : at - 1
    else if (text.startsWith(triple, at - 1)) return at + 2
  }
  return text.length
}
