import picomatch from 'picomatch'
import { Refusal } from '../errors.js'
import { escapeGlob } from './escape.js'
import { isWithin } from './paths.js'
import { excerpt } from './quote.js'
import { type SafeRegExp, safeRegExp } from './safe-regexp.js'

const LONGEST_GLOB = 10_000
/** picomatch takes minutes to read groups that are nested by the hundred. */
const DEEPEST_GLOB = 10
/** How picomatch writes `**`. It repeats a group only to rule out `.` and `..`, which no repository path holds. */
const GLOBSTAR = String.raw`(?:(?!(?:^|\/)\.{1,2}(?:\/|$)).)*?`

/**
 * Tests repository paths against globs that are relative to `root`. A glob that names a folder covers all below it,
 * a leading `!` takes files out again, and the last glob to match decides. Dot files match like any other.
 */
export function globMatcher(globs: readonly string[], root = ''): (path: string) => boolean {
  const lastFirst = globs.map(compile).reverse()
  return (path) => {
    if (!isWithin(root, path)) return false
    const relative = root === '' ? path : path.slice(root.length + 1)
    return lastFirst.find(({ pattern }) => pattern.test(relative))?.includes ?? false
  }
}

function compile(glob: string): { includes: boolean; pattern: SafeRegExp } {
  const includes = !glob.startsWith('!') || glob.startsWith('!(')
  const body = (includes ? glob : glob.slice(1)).replace(/^\.?\//, '').replace(/\/$/, '') || '**'
  const plain = withRouteNames(body)
  const forms = body.endsWith('*') ? [plain] : [plain, `${plain}/**`]
  return { includes, pattern: patternOf(forms, body) }
}

/** A glob for a name that has nothing below it, such as a branch. */
export function wholeGlob(glob: string): SafeRegExp {
  return patternOf([glob], glob)
}

function patternOf(forms: readonly string[], written: string): SafeRegExp {
  if (written.length > LONGEST_GLOB)
    throw new Refusal(`The glob "${excerpt(written, 40)}" is too long. Split it into several.`)
  if (nestingOf(written) > DEEPEST_GLOB)
    throw new Refusal(`The glob "${excerpt(written, 40)}" nests too deeply. Split it into several.`)
  const sources = forms.map((form) => picomatch.makeRe(form, { dot: true, windows: false }).source)
  return safeRegExp(sources.join('|').replaceAll(GLOBSTAR, '.*?'), written)
}

function nestingOf(glob: string): number {
  let [depth, deepest] = [0, 0]
  for (const [token] of glob.matchAll(/\\.|[()]/g)) {
    if (token.length === 1) depth = Math.max(0, depth + (token === '(' ? 1 : -1))
    deepest = Math.max(deepest, depth)
  }
  return deepest
}

/** Web frameworks name folders `(shop)` and `[...slug]`, which picomatch would take only for a group and a class. */
function withRouteNames(glob: string): string {
  return glob
    .replace(/(?<![^/])\(([\w.-]+)\)/g, '@([(]$1[)]|$1)')
    .replace(/(?<![^/])\[\[?\.\.\.[\w-]+\]\]?/g, escapeGlob)
}
