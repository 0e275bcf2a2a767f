// The patterns of .gitignore and .gitattributes. The libraries for them keep their regular expressions to themselves,
// and a line such as `*a*a*a*a*a*a*a*a*b` stalls those.
import { once } from '../memo.js'
import { escapeRegExp } from './escape.js'
import { folderOf, nameOf } from './paths.js'
import { safeRegExp } from './safe-regexp.js'

const LONGEST_PATTERN = 4096
const TOKEN = /(?<![^/])\*{2,}(?:\/|$)|\*+|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|[^\\\]]){0,200}\]|\\?[^]/g
const CLASS_ITEM = /\[:([a-z]+):\]|\\?([^])(?:-\\?([^]))?/g
const NEVER = '[]'
const NAMED_CLASSES = new Map(
  Object.entries({
    alnum: 'a-zA-Z0-9',
    alpha: 'a-zA-Z',
    blank: ' \\t',
    cntrl: '\\0-\\x1f\\x7f',
    digit: '0-9',
    graph: '!-~',
    lower: 'a-z',
    print: ' -~',
    punct: '!-/:-@[-`{-~',
    space: ' \\t\\n\\r',
    upper: 'A-Z',
    xdigit: '0-9a-fA-F',
  }),
)

/** Tests a path, relative to the folder of the file that holds the pattern. One without a slash is for any depth. */
export function gitPatternMatcher(pattern: string): (path: string) => boolean {
  if (pattern.length > LONGEST_PATTERN) return () => false
  const body = pattern.replace(/^\//, '')
  const isPlain = !/[*?[\\]/.test(body)
  const compiled = once(() => safeRegExp(`^${body.replace(TOKEN, translate)}$`, body))
  const matches = (text: string): boolean => (isPlain ? text === body : compiled().test(text))
  return pattern.includes('/') ? matches : (path) => matches(nameOf(path))
}

/** What the lines of one .gitignore say of a path itself; undefined if none matches. A folder ends in a slash. */
export function ignoreVerdicts(lines: readonly string[]): (path: string) => boolean | undefined {
  const lastFirst = lines.flatMap(parseIgnoreLine).reverse()
  return (path) => {
    const isFolder = path.endsWith('/')
    const bare = isFolder ? path.slice(0, -1) : path
    return lastFirst.find(({ onlyFolders, matches }) => (isFolder || !onlyFolders) && matches(bare))?.ignores
  }
}

/** Tests whether lines in the syntax of .gitignore cover a file, or a folder above it. */
export function ignoreMatcher(lines: readonly string[]): (path: string) => boolean {
  const verdictOf = ignoreVerdicts(lines)
  const isInIgnored = (folder: string): boolean =>
    folder !== '' && (verdictOf(`${folder}/`) === true || isInIgnored(folderOf(folder)))
  return (path) => verdictOf(path) === true || isInIgnored(folderOf(path))
}

interface IgnoreLine {
  ignores: boolean
  onlyFolders: boolean
  matches(path: string): boolean
}

function parseIgnoreLine(line: string): IgnoreLine[] {
  let end = line.length
  while (line[end - 1] === ' ' && line[end - 2] !== '\\') end -= 1
  const pattern = line.slice(line.startsWith('!') ? 1 : 0, end)
  if (pattern === '' || line.startsWith('#')) return []
  const matches = gitPatternMatcher(pattern.replace(/\/$/, ''))
  return [{ ignores: !line.startsWith('!'), onlyFolders: pattern.endsWith('/'), matches }]
}

function translate(token: string, offset: number, pattern: string): string {
  if (token === '?') return '[^/]'
  if (/^\*\*+$/.test(token) && `/${pattern}`.slice(offset) === `/${token}`) return '[^]+'
  if (token.startsWith('*')) return token.endsWith('/') ? '(?:[^]*/)?' : '[^/]*'
  // git matches nothing with a pattern that ends inside a class or an escape.
  if (token === '[' || token === '\\') return NEVER
  return token.startsWith('[') ? translateClass(token.slice(1, -1)) : escapeRegExp(token.slice(-1))
}

function translateClass(content: string): string {
  const code = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  const written = content.replace(/^[!^]/, '')
  const items = written.replace(CLASS_ITEM, (_, name: string | undefined, from: string, to: string = from) =>
    name === undefined ? `${code(from)}-${code(to < from ? from : to)}` : (NAMED_CLASSES.get(name) ?? ''),
  )
  return written === '' ? NEVER : `(?!/)[${written === content ? '' : '^'}${items}]`
}
