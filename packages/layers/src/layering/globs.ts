import { once, type SafeRegExp, safeRegExp } from '@jidoka/core'
import picomatch from 'picomatch'

/** One glob of a layer, less the `!` globs that follow it. */
export interface LayerGlob {
  readonly text: string
  /** The names of its captures, in order. */
  readonly captures: readonly string[]
  /** A regular expression for a whole path, without `^`. `fill` gives the pattern of each capture. */
  source(fill?: (capture: string) => string): string
  /** The same, compiled, with a group for each capture. */
  pattern(): SafeRegExp
}

export const ANY_NAME = '[^/]+'

const CAPTURE = /<(\w+)>/g
// Private-use characters carry through picomatch what it must not translate. Its own pattern for `**` nests one
// repetition in another, which dependency-cruiser refuses.
const [ANY_FOLDERS, ANY_PATH, FIRST_CAPTURE] = ['\ue000', '\ue001', 0xe010]

/** Globs as jidoka reads them everywhere, and with captures. */
export function layerGlobs(globs: readonly string[]): LayerGlob[] {
  return globs.flatMap((glob, index) => {
    if (isNegated(glob)) return []
    const text = tidy(glob)
    const captures = [...new Set(Array.from(text.matchAll(CAPTURE), ([, name = '']) => name))]
    const holes = globs.slice(index).filter(isNegated)
    const guard = holes.map((hole) => `(?!${translate(tidy(hole.slice(1)))()})`).join('')
    const body = translate(text)
    const source: LayerGlob['source'] = (fill) => guard + body(fill)
    const written = [...holes, text].join('/').replace(CAPTURE, '*')
    return { text, captures, source, pattern: once(() => safeRegExp(`^${source(() => `(${ANY_NAME})`)}`, written)) }
  })
}

/** Tests whether a path matches some globs, as `layerGlobs` reads them. */
export function layerMatcher(globs: readonly string[]): (path: string) => boolean {
  const parsed = layerGlobs(globs)
  return (path) => parsed.some((glob) => glob.pattern().test(path))
}

/** Orders globs as a router orders routes: at the first segment that differs, a name wins over a wildcard. */
export function bySpecificity(a: LayerGlob, b: LayerGlob): number {
  const [first, second] = [ranksOf(a.text), ranksOf(b.text)]
  return first === second ? 0 : first > second ? -1 : 1
}

/** False only if no path can match both. */
export function mayOverlap(a: LayerGlob, b: LayerGlob): boolean {
  const theirs = b.text.split('/')
  for (const [index, ours] of a.text.split('/').entries()) {
    const other = theirs[index] ?? '**'
    if (/\*\*|\{/.test(ours + other)) return true
    if (isLiteral(ours) && isLiteral(other) && ours !== other) return false
  }
  return true
}

/** The folder that all of a glob's matches lie in. */
export function fixedStart({ text }: LayerGlob): string {
  const segments = text.split('/')
  const end = segments.findIndex((segment) => !isLiteral(segment))
  return (end === -1 ? segments : segments.slice(0, end)).join('/')
}

function ranksOf(text: string): string {
  const rankOf = (segment: string): number => {
    if (segment === '**') return 0
    if (/^(?:\*|<\w+>)$/.test(segment)) return 1
    return /[*?<]/.test(segment) ? 2 : 3
  }
  return text
    .split('/')
    .map(rankOf)
    .join('')
    .replace(/0[01]?$/, '')
}

function isLiteral(segment: string): boolean {
  return !/[*?<{}[|]/.test(segment)
}

function isNegated(glob: string): boolean {
  return glob.startsWith('!') && !glob.startsWith('!(')
}

function tidy(glob: string): string {
  return glob.replace(/^\.?\//, '').replace(/\/$/, '') || '**'
}

function translate(glob: string): LayerGlob['source'] {
  const names: string[] = []
  const masked = glob
    .replace(/(?<=^|\/)<\w+>$/, '$&/**')
    .replace(CAPTURE, (_, name: string) => String.fromCharCode(FIRST_CAPTURE + names.push(name) - 1))
    .replace(/(?<=^|[/{,])\*\*\//g, ANY_FOLDERS)
    .replace(/(?<=^|[/{,])\*\*(?=$|[,}])/g, ANY_PATH)
    // A folder such as Next.js's `(shop)` is a name, not a group.
    .replace(/(?<=^|\/)\(([\w.-]+)\)/g, '[(]$1[)]')
  const body = picomatch
    .makeRe(masked, { dot: true, windows: false, fastpaths: false })
    .source.slice(1, -1)
    .replace(/\\.|\[(?:\\.|[^\\\]]){0,200}\]|\((?!\?)/g, (token) => (token === '(' ? '(?:' : token))
    .replaceAll(ANY_FOLDERS, '(?:.*/|)')
    .replaceAll(ANY_PATH, '.+')
  const ending = glob.endsWith('*') ? '$' : '(?:/|$)'
  return (fill = () => ANY_NAME) =>
    body.replace(/[\ue010-\ue0ff]/g, (mark) => {
      const index = mark.charCodeAt(0) - FIRST_CAPTURE
      const name = names[index] ?? ''
      return names.indexOf(name) === index ? fill(name) : ANY_NAME
    }) + ending
}
