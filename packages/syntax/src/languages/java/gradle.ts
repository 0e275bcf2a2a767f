// A build script is a program, so this reads only the usual ways of naming a dependency.
import { childOf, folderOf, type Snapshot, upwardFrom } from '@jidoka/core'
import { formatOf } from '../../settings/formats.js'
import { dig, entriesOf, textOf } from '../../settings/value.js'
import type { Coordinates } from './maven.js'

const CONFIGURATION =
  /(?:^|[a-z](?=[A-Z]))(?:[iI]mplementation|[aA]pi|[cC]ompile(?:Only)?|[rR]untime(?:Only)?|[aA]nnotationProcessor)$/
const STRING_OR_COMMENT = /"[^"\n]*"|'[^'\n]*'|\/\/.*|\/\*(?:[^*]|\*(?!\/))*(?:\*\/|$)/g

export function gradleDependencies(snapshot: Snapshot, manifest: string): Coordinates[] {
  const code = (snapshot.peek(manifest) ?? '').replace(STRING_OR_COMMENT, (token) =>
    token.startsWith('/') ? '' : token,
  )
  return code.split(/[\n;]|(?<!\$)\{/).flatMap((line) => {
    const [start = '', configuration = ''] = /^\s*(\w+)[\s(]+(?:(?:platform|enforcedPlatform)\()?/.exec(line) ?? []
    if (!CONFIGURATION.test(configuration)) return []
    const rest = line.slice(start.length)
    const alias = /^libs\.([\w.]+)/.exec(rest)?.[1]
    if (alias !== undefined) return fromCatalog(snapshot, manifest, alias)
    const named = (key: string): string => new RegExp(`\\b${key}\\s*[:=]\\s*["']([^"']*)`).exec(rest)?.[1] ?? ''
    return split(/^["']([^"']*)/.exec(rest)?.[1] ?? ['group', 'name', 'version'].map(named).join(':'))
  })
}

function split(notation: string): Coordinates[] {
  const [, name, version = ''] = /^([\w.-]+:[\w.-]+)(?::([^:@]*)|$)/.exec(notation) ?? []
  return name === undefined ? [] : [{ name, version }]
}

function fromCatalog(snapshot: Snapshot, manifest: string, alias: string): Coordinates[] {
  const path = upwardFrom(folderOf(manifest))
    .map((folder) => childOf(folder, 'gradle/libs.versions.toml'))
    .find((one) => snapshot.entries.has(one))
  const catalog = path === undefined ? undefined : snapshot.facts(formatOf(path), path)
  const entry = entriesOf(dig(catalog, 'libraries')).find(([key]) => key.replace(/[-_]/g, '.') === alias)?.[1]
  const field = (...keys: string[]): string | undefined => textOf(dig(entry, ...keys))
  const version = field('version') ?? textOf(dig(catalog, 'versions', field('version', 'ref') ?? '')) ?? ''
  return split(field() ?? `${field('module') ?? [field('group'), field('name')].join(':')}:${version}`)
}
