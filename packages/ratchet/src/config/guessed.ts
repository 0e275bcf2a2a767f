// Readers for the files of any linter, scanner or runner, which go by the names of settings alone.
import { nameOf } from '@jidoka/core'
import { entriesOf, isTable, linesOf } from '@jidoka/syntax/settings'
import { laxerOptions } from './options.js'
import { everything, except, ignores } from './selector.js'
import { allowed, type Setting } from './setting.js'
import { type Tool, withExtensions } from './tool.js'

const WRITTEN =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py|go|rs|java|kt|rb|php|cs|swift|sh|s?css|mdx?|ya?ml|tf)$|Dockerfile$/

/** `more` are its files that do not bear its name in one of the usual ways. */
export function guessedConfig(name: string, ...more: string[]): Tool {
  const shared = { 'pyproject.toml': ['tool', name], 'setup.cfg': [name], 'tox.ini': [name], 'package.json': [name] }
  const own = [name, `.${name}`, `.${name}rc`].flatMap((stem) => withExtensions(stem, 'json jsonc yml yaml toml'))
  const scripts = [`${name}.config`, `.${name}rc`].flatMap((stem) => withExtensions(stem, 'js mjs cjs ts'))
  return {
    name,
    activity: 'linted',
    subjects: WRITTEN,
    configs: [...more, `.${name}rc`, ...own, ...scripts, ...Object.keys(shared)],
    runsBare: true,
    guessedFor: () => name,
    sections: shared,
    read(file) {
      // A workflow is often named after the program that it runs.
      if (/(?:^|\/)(?:workflows|actions)\//.test(file.path)) return undefined
      const compare: Setting['compare'] = (before, after) => laxerOptions(name, before, after)
      return { blocks: [{ settings: { 'its config': { value: typed(file.content), compare } } }] }
    },
  }
}

/** An INI file has only texts, for numbers and lists too. In a list of filters, `exclude` is a key of each item. */
function typed(value: unknown): unknown {
  const excluded = Array.isArray(value)
    ? value.flatMap((item) => (isTable(item) && isTable(item.exclude) ? [item.exclude] : []))
    : []
  if (excluded.length > 0) return { exclude: excluded }
  if (isTable(value)) return Object.fromEntries(entriesOf(value).map(([key, inner]) => [key, typed(inner)]))
  if (typeof value !== 'string') return value
  return /^\d+$/.test(value) ? Number(value) : /[,\n]/.test(value) ? value.split(/[\s,]+/).filter(Boolean) : value
}

/** Such as `.trivyignore`. A line names files, or a finding by its id. */
export function ignoreFiles(isKnown: (program: string) => unknown): Tool {
  const programOf = (file: string): string => file.replace(/^\.|-?ignore(?:\.\w+)?$/g, '')
  return {
    name: 'An ignore file',
    activity: 'linted',
    subjects: WRITTEN,
    configs: [],
    variants: /^\.(?!eslint|remark)[\w-]+ignore(?:\.txt|\.ya?ml)?$/,
    guessedFor: (file = '') => programOf(file),
    read({ path, folder, reader }) {
      const program = programOf(nameOf(path))
      if (reader.has(path) && !isKnown(program) && !/lint|scan|check|sec|leak|spell|lychee/.test(program))
        return undefined
      const lines = linesOf(reader.text(path)).map((line) => line.replace(/(?:^|\s)#.*|^\s*- id:/g, '').trim())
      const ids = lines.filter((line) => /^[A-Za-z-]+\d[\w-]*(?: |$)|^GHSA-|^[^:]+:.+:\d+$|^https?:/.test(line))
      return {
        scope: except(everything(folder), ignores(folder, lines)),
        blocks: [{ settings: { [`the list of findings that ${program || 'it'} ignores`]: allowed(ids) } }],
      }
    },
  }
}
