import picomatch from 'picomatch'
import { Refusal } from '../errors.js'
import { isWithin } from './paths.js'
import { excerpt } from './quote.js'

const LONGEST_GLOB = 10_000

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

function compile(glob: string): { includes: boolean; pattern: RegExp } {
  if (glob.length > LONGEST_GLOB)
    throw new Refusal(`The glob "${excerpt(glob, 40)}" is too long. Split it into several.`)
  const includes = !glob.startsWith('!') || glob.startsWith('!(')
  const body = (includes ? glob : glob.slice(1)).replace(/^\.?\//, '').replace(/\/$/, '') || '**'
  const forms = body.endsWith('*') ? [body] : [body, `${body}/**`]
  const sources = forms.map((form) => picomatch.makeRe(form, { dot: true, windows: false }).source)
  return { includes, pattern: new RegExp(sources.join('|')) }
}
