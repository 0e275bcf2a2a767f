import { defineFacts, locator, oncePer, type SourceFile } from '@jidoka/core'
import { isScript, parseScript, walkScript } from '@jidoka/syntax/javascript'
import type * as Oxc from 'oxc-parser'
import { type Directive, IN_GO, IN_JAVA, IN_PYTHON, IN_SCRIPTS } from './directives.js'

export interface Suppression {
  /** Such as `eslint-disable`. */
  directive: string
  /** The rules that it names; none means all. */
  rules: string[]
  reach: 'file' | 'line' | 'cast'
  hasReason: boolean
  line: number
}

interface Comment {
  start: number
  end: number
  value: string
}

/** A file with none of these words holds no suppression, and is spared the parser. */
export const TELLTALE =
  /@ts-|lint|biome-ignore|[8le] ignore|coverage|as any|<any>|as unknown|<unknown>|as never|noqa|nosec|type: ?ignore|ty: ?ignore|mypy:|pyright:|pragma|revive:|allow\(|expect\((?:clippy|dead|unused|warn)|tarpaulin|Suppress|nosonar|nopmd|noinspection|checkstyle/i

const QUOTED = String.raw`"(?:[^"\\\n]|\\[^])*"?`
const CHARACTER = String.raw`'(?:[^'\\\n]|\\.[^'\n]{0,8})'`
const SLASHES = String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))`
/** Strings and comments, which is all of the grammar that it takes to tell a directive from text about one. */
const TOKENS: Readonly<Record<string, string>> = {
  '.py': String.raw`(?<comment>#.*)|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${QUOTED}|'(?:[^'\\\n]|\\[^])*'?`,
  '.go': `${SLASHES}|\`[^\`]*\`?|${QUOTED}|${CHARACTER}`,
  '.java': String.raw`${SLASHES}|(?<attribute>@(?:java\.lang\.)?Suppress(?:FB)?Warnings\s*\([^)]{0,500}\))|"""[^]*?(?:"""|$)|${QUOTED}|${CHARACTER}`,
  '.rs': String.raw`${SLASHES}|(?<attribute>#!?\[[^\]]{0,500}\])|\br(?<fence>#*)"[^]*?(?:"\k<fence>|$)|"(?:[^"\\]|\\[^])*"?|${CHARACTER}`,
}
const MARKUP = String.raw`(?<comment><!--[^]*?(?:-->|$)|//.*|/\*[^]*?(?:\*/|$))|${QUOTED}|'(?:[^'\\\n]|\\.)*'?`
const DIRECTIVES: Readonly<Record<string, readonly Directive[]>> = {
  '.py': IN_PYTHON,
  '.go': IN_GO,
  '.java': IN_JAVA,
  '.rs': [],
}

export const suppressionsOf = defineFacts<Suppression[]>({
  name: 'ratchet/suppressions',
  version: 2,
  extract({ text, extension }) {
    if (!TELLTALE.test(text)) return []
    const language = extension === '.pyi' ? '.py' : extension
    const { comments, attributes, casts } = isScript(`file${extension}`)
      ? scanScript({ text, extension })
      : scanTokens(text, TOKENS[language] ?? MARKUP)
    const locate = locator(text)
    const lineOf = (offset: number): number => locate(offset).line
    const directives = DIRECTIVES[language] ?? IN_SCRIPTS
    const prose = comments.filter(
      ({ value }) =>
        givesReason(value) &&
        !directives.some(({ pattern, until }) => pattern.test(bodyOf(value)) || until?.test(value)),
    )
    const explainedLines = new Set(
      prose.filter(({ value }) => !/^\/[/*][/*!]/.test(value)).flatMap(({ end }) => [lineOf(end), lineOf(end) + 1]),
    )
    const codeStart = startOfCode(text, comments)
    const lastStartOf = oncePer((pattern: RegExp) => comments.findLast(({ value }) => pattern.test(value))?.start ?? -1)
    const found = [
      ...comments.flatMap((comment) => inComment(comment, directives, lastStartOf, codeStart)),
      ...attributes.flatMap(inAttribute),
      ...casts.map((cast) => ({ ...cast, rules: [], reach: 'cast' as const, hasReason: false })),
    ]
    return found.map(({ start, ...rest }) => {
      const line = lineOf(start)
      return { ...rest, line, hasReason: rest.hasReason || explainedLines.has(line) }
    })
  },
})

const SCRIPT_TOKENS = String.raw`${MARKUP}|\x60(?:[^\x60\\]|\\[^])*\x60`

/** The directives alone, without casts. That needs no parser, so it is fast enough for every version of every file. */
export const directivesOf = defineFacts<string[]>({
  name: 'ratchet/directives',
  extract({ text, extension }) {
    if (!TELLTALE.test(text)) return []
    const language = extension === '.pyi' ? '.py' : extension
    const { comments, attributes } = scanTokens(text, TOKENS[language] ?? SCRIPT_TOKENS)
    const inComments = comments
      .filter(({ value }) => TELLTALE.test(value))
      .flatMap((comment) => inComment(comment, DIRECTIVES[language] ?? IN_SCRIPTS, () => -1, 0))
    return [...inComments, ...attributes.flatMap(inAttribute)].map(({ directive }) =>
      directive.replace(/ \d{1,9}$/, ''),
    )
  },
})

type Found = Omit<Suppression, 'line'> & { start: number }
interface Scan {
  comments: Comment[]
  attributes: Comment[]
  casts: Pick<Found, 'directive' | 'start'>[]
}

const isCast = (node: Oxc.Node): node is Oxc.TSAsExpression | Oxc.TSTypeAssertion =>
  node.type === 'TSAsExpression' || node.type === 'TSTypeAssertion'

function scanScript(file: SourceFile): Scan {
  const { program, comments } = parseScript(file)
  const casts: Scan['casts'] = []
  if (/(?:as |<)(?:any|unknown|never)\b/.test(file.text)) {
    walkScript(program, (node) => {
      if (!isCast(node)) return
      const { typeAnnotation: type, expression } = node
      if (type.type === 'TSAnyKeyword') casts.push({ directive: 'as any', start: type.start })
      const inner = expression.type === 'ParenthesizedExpression' ? expression.expression : expression
      const through = isCast(inner) ? /^TS(Unknown|Never)Keyword$/.exec(inner.typeAnnotation.type)?.[1] : undefined
      if (through) casts.push({ directive: `as ${through.toLowerCase()} as`, start: type.start })
    })
  }
  const spans = comments.map(({ start, end }) => ({ start, end, value: file.text.slice(start, end) }))
  return { comments: spans, attributes: [], casts }
}

function scanTokens(text: string, tokens: string): Scan {
  const scan: Scan = { comments: [], attributes: [], casts: [] }
  for (const { 0: value, index: start, groups } of text.matchAll(new RegExp(tokens, 'g'))) {
    if (groups?.comment) scan.comments.push({ start, end: start + value.length, value })
    if (groups?.attribute) scan.attributes.push({ start, end: start + value.length, value })
  }
  return scan
}

function startOfCode(text: string, comments: readonly Comment[]): number {
  let offset = 0
  for (const { start, end } of comments) {
    if (text.slice(offset, start).trim() !== '') break
    offset = end
  }
  return offset
}

function bodyOf(comment: string): string {
  return comment
    .replace(/^(?:\/[/*]+|#+|<!--)[\s*]*/, '')
    .replace(/(?:\*\/|-->)$/, '')
    .trim()
}

/** Words that only restate that something is silenced. */
const FILLER =
  /@preserve|\b(?:needed|necessary|required|need|ignored?|ignoring|suppress(?:ed)?|disabled?|skip|temp(?:orary|orarily)?|todo|fixme|hack|fix|later|work-?around|intentional(?:ly)?|intended|expected|ok(?:ay)?|fine|safe|works?|reasons?|explanation|types?|typescript|ts|errors?|warnings?|lint(?:er)?|issues?|this|that|it|is|an?|the|for|now|here|to|of|line|just|we)\b/giu

function givesReason(text: string): boolean {
  return /\p{L}{2}/u.test(text.replace(FILLER, ''))
}

function inComment(
  comment: Comment,
  directives: readonly Directive[],
  lastStartOf: (pattern: RegExp) => number,
  codeStart: number,
): Found[] {
  const { start, value } = comment
  // Python's tools share one comment: `# type: ignore  # noqa`.
  const parts = (value.startsWith('#') ? value.split(/(?=#)/) : [value]).map(bodyOf)
  const isExplained = parts.some((part) => givesReason(part) && !directives.some(({ pattern }) => pattern.test(part)))
  return parts.flatMap((body) => {
    const directive = directives.find(({ pattern }) => pattern.test(body))
    if (!directive) return []
    const { pattern, names, reach, until } = directive
    const word = pattern.exec(body)?.[0] ?? ''
    // ESLint reads these from block comments only.
    if (/^eslint(?:-disable)?$/.test(word) && value.startsWith('//')) return []
    const rest = body.slice(word.length)
    const named = names?.exec(rest.slice(0, 2000))?.[0] ?? ''
    const isClosed = until && lastStartOf(until) > start
    const coversFile = !isClosed && (reach === 'file' || (reach === 'header' && start < codeStart))
    return {
      directive: word.replace(/\s+/g, ' '),
      rules: (named.match(/[\w@][\w@/.-]*/g) ?? []).filter((name) => !/^(?:all|false|none)$/.test(name)),
      reach: coversFile ? 'file' : 'line',
      hasReason: isExplained || givesReason(rest.slice(named.length)),
      start,
    }
  })
}

function inAttribute({ start, value }: Comment): Found[] {
  if (value.startsWith('@')) {
    const rules = [...(value.split('justification')[0] ?? '').matchAll(/"([^"]*)"/g)].map(([, name = '']) => name)
    return [{ directive: '@SuppressWarnings', rules, reach: 'line', hasReason: value.includes('justification'), start }]
  }
  const [, word, names = ''] =
    /\b(allow|expect|coverage(?=\(off)|not(?=\(tarpaulin_include))\(([^)]*)/.exec(value) ?? []
  if (word === undefined || !/^#!?\[\s*(?:allow|expect|coverage|cfg)/.test(value)) return []
  const [listed = '', reason] = names.split(/\breason\b/)
  const isInner = value.startsWith('#!')
  const rules = (listed.match(/[\w:]+/g) ?? []).filter((name) => !/^(?:warnings|clippy::all)$/.test(name))
  const directive = `${isInner ? '#!' : '#'}[${word === 'not' ? 'cfg' : word}]`
  return [{ directive, rules, reach: isInner ? 'file' : 'line', hasReason: reason !== undefined, start }]
}
