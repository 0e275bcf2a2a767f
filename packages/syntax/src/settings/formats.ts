import { createRequire } from 'node:module'
import {
  defineFacts,
  excerpt,
  extensionOf,
  type Facts,
  isUnreadable,
  nameOf,
  parseJsonc,
  Unreadable,
} from '@jidoka/core'
import type * as Toml from 'smol-toml'
import type * as Yaml from 'yaml'
import { sizeOf } from './size.js'

const require = createRequire(import.meta.url)

/** The parser takes about a second for this many characters, and 500 times as many bytes. */
const LONGEST_YAML = 500_000
/** No file is larger, so only YAML's aliases can reach it. */
const LARGEST_VALUE = 11_000_000

function parseYaml(text: string): unknown {
  if (text.length > LONGEST_YAML) throw new Unreadable('settings of more than 500,000 characters')
  const document = (require('yaml') as typeof Yaml).parseDocument(text, { merge: true, uniqueKeys: false })
  const [error] = document.errors
  if (error) throw new Unreadable(`not valid YAML: ${excerpt(error.message.split(':\n')[0] ?? '')}`)
  return asJson('YAML', () => document.toJS({ maxAliasCount: 10_000 }))
}

function asJson(format: string, parse: () => unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(bounded(parse() ?? {})))
  } catch (error) {
    if (isUnreadable(error)) throw error
    throw new Unreadable(`not valid ${format}: ${excerpt(String(error).split('\n')[0] ?? '')}`)
  }
}

function bounded(value: unknown): unknown {
  if (sizeOf(value, LARGEST_VALUE) === Infinity)
    throw new Unreadable('settings that are too large or nested too deeply')
  return value
}

/** Python's dialect, in which an indented line continues the value above it. The libraries on npm lack that. */
function parseIni(text: string): unknown {
  const [sections, top] = [new Map<string, Map<string, string>>(), new Map<string, string>()]
  let section = top
  let key = ''
  for (const line of text.split('\n')) {
    const content = line.replace(/(?:^|\s)[#;].*/, '').trim()
    const divider = content.search(/[=:]/)
    if (content === '') continue
    if (key !== '' && /^\s/.test(line)) section.set(key, `${section.get(key)}\n${content}`.trim())
    else if (content.startsWith('[')) {
      key = ''
      sections.set(content.slice(1, -1).trim(), (section = new Map<string, string>()))
    } else if (divider > 0) section.set((key = content.slice(0, divider).trim()), content.slice(divider + 1).trim())
  }
  return Object.fromEntries<unknown>([
    ...top,
    ...[...sections].map(([name, values]) => [name, Object.fromEntries(values)] as const),
  ])
}

function format(name: string, parse: (text: string) => unknown): Facts<unknown> {
  return defineFacts({ name: `settings/${name}`, version: 1, extract: ({ text }) => bounded(parse(text)) })
}

const json = format('json', parseJsonc)
const yaml = format('yaml', parseYaml)
const ini = format('ini', parseIni)
const toml = format('toml', (text) =>
  asJson('TOML', () => (require('smol-toml') as typeof Toml).parse(text, { integersAsBigInt: false })),
)
const jsonOrYaml = format('rc', (text) => (/^\s*[{[/]/.test(text) ? parseJsonc(text) : parseYaml(text)))

const BY_EXTENSION = new Map([
  ['.json', json],
  ['.jsonc', json],
  ['.yml', yaml],
  ['.yaml', yaml],
  ['.toml', toml],
  ['.ini', ini],
  ['.cfg', ini],
  ['.properties', ini],
])

/** The extractor that reads a data file. */
export function formatOf(path: string): Facts<unknown> {
  return (
    BY_EXTENSION.get(extensionOf(path)) ??
    (/^\.(?:coveragerc|flake8|pylintrc|bandit|codespellrc|pydocstylerc)$/.test(nameOf(path)) ? ini : jsonOrYaml)
  )
}
