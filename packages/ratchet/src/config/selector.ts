import { escapeGlob, globMatcher, ignoreMatcher, isWithin, joinPath, once, safeRegExp } from '@jidoka/core'
import { listOf, spell, stringsOf, unknownsIn } from '@jidoka/syntax/settings'

/** A set of files. */
export interface Selector {
  /** Equal signatures mean equal sets, which spares testing the files. */
  signature: string
  /** The parts that could not be evaluated. */
  unknowns: readonly string[]
  has(path: string): boolean
}

function selector(kind: string, folder: string, source: unknown, build: () => (path: string) => boolean): Selector {
  const test = once(build)
  return {
    signature: `${kind}(${folder}, ${spell(source)})`,
    unknowns: unknownsIn(source)
      .map(spell)
      .filter((name) => !/default|gitignore/i.test(name)),
    has: (path) => test()(path),
  }
}

function below(folder: string, test: (relative: string) => boolean): (path: string) => boolean {
  return (path) => isWithin(folder, path) && test(folder === '' ? path : path.slice(folder.length + 1))
}

/** Globs relative to a folder. With `anywhere`, one without a slash matches a name at any depth. */
export function globs(folder: string, source: unknown, anywhere?: 'anywhere'): Selector {
  return selector(`globs${anywhere ?? ''}`, folder, source, () => {
    const home = escapeGlob(folder)
    const patterns = stringsOf(listOf(source).flat()).flatMap((written) => {
      const sign = /^!+(?!\()/.test(written) ? '!' : ''
      const glob = written.replace(/^!+(?!\()/, '').replace(/^(?:<rootDir>|\$\{configDir\})\/?/, './')
      const placed = joinPath(home, anywhere && !/\/./.test(glob) ? `**/${glob}` : glob)
      return placed === undefined || glob === '' ? [] : sign + (placed || '**')
    })
    return globMatcher(patterns)
  })
}

/** Patterns in the syntax of .gitignore. */
export function ignores(folder: string, source: unknown): Selector {
  return selector('ignores', folder, source, () => {
    const lines = stringsOf(source).flatMap((text) => text.split('\n'))
    return below(folder, ignoreMatcher(lines.map((line) => line.replace(/^\.\//, '/'))))
  })
}

/** Regular expressions that are searched for in the path. `prefix` is what the tool puts before it. */
export function regexes(folder: string, source: unknown, prefix = ''): Selector {
  return selector('regexes', folder, source, () => {
    const searches = listOf(source).map(sourceOf).filter(Boolean).map(searchFor)
    return below(folder, (relative) => searches.some((isIn) => isIn(prefix + relative)))
  })
}

function sourceOf(pattern: unknown): string {
  if (typeof pattern !== 'string') return pattern instanceof RegExp ? pattern.source : ''
  const isVerbose = pattern.trimStart().startsWith('(?x)')
  return (isVerbose ? pattern.replace('(?x)', '').replace(/#.*|\s/g, '') : pattern).replace(/^\^?<rootDir>/, '^')
}

function searchFor(source: string): (path: string) => boolean {
  const pattern = once(() => safeRegExp(source))
  let isUsable = true
  return (path) => {
    try {
      if (isUsable) return pattern().test(path)
    } catch {
      isUsable = false
    }
    // Too intricate, or in a dialect that JavaScript lacks: the text itself is the best guess at what it names.
    return path.includes(source)
  }
}

function combine(kind: string, parts: readonly Selector[], has: Selector['has']): Selector {
  const signature = `${kind}(${parts.map((part) => part.signature).join()})`
  return { signature, unknowns: parts.flatMap(({ unknowns }) => unknowns), has }
}

export function anyOf(parts: readonly Selector[]): Selector {
  return combine('any', parts, (path) => parts.some((part) => part.has(path)))
}

export function allOf(parts: readonly Selector[]): Selector {
  return combine('all', parts, (path) => parts.every((part) => part.has(path)))
}

export function except(included: Selector, ...excluded: readonly Selector[]): Selector {
  const has = (path: string): boolean => included.has(path) && !excluded.some((part) => part.has(path))
  return combine('except', [included, ...excluded], has)
}

export function everything(folder: string): Selector {
  return selector('everything', folder, '', () => (path) => isWithin(folder, path))
}

export const NOTHING: Selector = { signature: 'nothing', unknowns: [], has: () => false }
