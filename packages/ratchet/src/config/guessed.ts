// Readers for the files of any linter, scanner or runner, which go by the names of settings alone.
import { folderOf, nameOf } from '@jidoka/core'
import { entriesOf, isTable, linesOf } from '@jidoka/syntax/settings'
import { laxerOptions } from './options.js'
import { sectionOf } from './section.js'
import { everything, except, ignores } from './selector.js'
import { allowed } from './setting.js'
import type { Tool } from './tool.js'

const WRITTEN =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py|go|rs|java|kt|rb|php|cs|swift|sh|s?css|mdx?|ya?ml|tf)$|Dockerfile$/

/** `files` are separated by spaces. After `#` come the keys that lead to the program's part of a shared file. */
export function guessedConfig(name: string, files: string): Tool {
  const places = files.split(' ').map((file) => file.split('#') as [string, string?])
  const shared = Object.fromEntries(places.map(([file, keys]) => [file, keys?.split('.') ?? []]))
  return {
    name,
    activity: 'linted',
    subjects: WRITTEN,
    configs: Object.keys(shared),
    runsBare: true,
    guessedFor: () => name,
    read(path, reader) {
      const section = sectionOf(path, reader, shared)
      const compare = (before: unknown, after: unknown): ReturnType<typeof laxerOptions> =>
        laxerOptions(name, before, after)
      return section === undefined
        ? undefined
        : { blocks: [{ settings: { 'its config': { value: typed(section), compare } } }] }
    },
  }
}

/** An INI file has only texts, for numbers and lists too. */
function typed(value: unknown): unknown {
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
    read(path, reader) {
      const [folder, program] = [folderOf(path), programOf(nameOf(path))]
      if (reader.has(path) && !isKnown(program) && !/lint|scan|check|sec|leak|spell|lychee/.test(program))
        return undefined
      const lines = linesOf(reader.text(path)).map((line) => line.replace(/(?:^|\s)#.*|^\s*- id:/g, '').trim())
      const ids = lines.filter((line) => /^[A-Za-z-]+\d[\w-]*(?: |$)|^GHSA-|:.+:\d+$|^https?:/.test(line))
      return {
        scope: except(everything(folder), ignores(folder, lines)),
        blocks: [{ settings: { [`the list of findings that ${program || 'it'} ignores`]: allowed(ids) } }],
      }
    },
  }
}
