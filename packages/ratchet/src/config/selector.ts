import { createRequire } from 'node:module'
import { escapeGlob, globMatcher, isWithin, joinPath, once } from '@jidoka/core'
import type Ignore from 'ignore'
import { listOf, spell, stringsOf, unknownsIn } from '../data/value.js'

const require = createRequire(import.meta.url)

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
      return placed === undefined || glob === '' || glob.length > 2000 ? [] : sign + (placed || '**')
    })
    return globMatcher(patterns)
  })
}

/** Patterns in the syntax of .gitignore. */
export function ignores(folder: string, source: unknown): Selector {
  return selector('ignores', folder, source, () => {
    const patterns = stringsOf(source).map((line) => line.replace(/^\.\//, '/'))
    const rules = (require('ignore') as typeof Ignore)({ ignoreCase: false, allowRelativePaths: true })
    rules.add(patterns.join('\n'))
    return below(folder, (relative) => rules.ignores(relative))
  })
}

/** Regular expressions that are searched for in the path. `prefix` is what the tool puts before it. */
export function regexes(folder: string, source: unknown, prefix = ''): Selector {
  return selector('regexes', folder, source, () => {
    const patterns = listOf(source).flatMap((item) => {
      if (typeof item !== 'string') return item instanceof RegExp ? new RegExp(item.source) : []
      const isVerbose = item.trimStart().startsWith('(?x)')
      const text = isVerbose ? item.replace('(?x)', '').replace(/#.*|\s/g, '') : item
      try {
        return text === '' ? [] : new RegExp(text.replace(/^\^?<rootDir>/, '^'))
      } catch {
        // A dialect that JavaScript lacks: the text itself is the best guess at what it names.
        return { test: (path: string) => path.includes(text) }
      }
    })
    return below(folder, (relative) => patterns.some((pattern) => pattern.test(prefix + relative)))
  })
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
