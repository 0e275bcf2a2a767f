// Which version of a package a snapshot asks for, by its manifests and lock files.
import type { Snapshot } from '../snapshot/snapshot.js'
import { escapeRegExp } from '../text/escape.js'
import { isRecord, parseJsonc } from '../text/jsonc.js'
import { childOf, nameOf, upwardFrom } from '../text/paths.js'

/** A package whose version a change moves. Each side lists the ranges and versions that its files name. */
export interface Upgrade {
  name: string
  from: string[]
  to: string[]
}

const JSON_FILES = ['package.json', 'package-lock.json', 'npm-shrinkwrap.json']
const TEXT_FILES = ['pnpm-lock.yaml', 'yarn.lock', 'bun.lock']

/** Those of `names` whose version differs between the snapshots, as seen from `folder`. */
export function upgradesOf(names: readonly string[], folder: string, base: Snapshot, head: Snapshot): Upgrade[] {
  const files = upwardFrom(folder).flatMap((home) => [...JSON_FILES, ...TEXT_FILES].map((name) => childOf(home, name)))
  if (files.every((path) => base.entries.get(path)?.id === head.entries.get(path)?.id)) return []
  return names.flatMap((name) => {
    const pinsIn = (snapshot: Snapshot): string[] =>
      [...new Set(files.flatMap((path) => pinsOf(name, path, snapshot.peek(path) ?? '')))].sort()
    const [from, to] = [pinsIn(base), pinsIn(head)]
    // A first lock file only writes down what was installed anyway.
    const isKept = from.every((pin) => to.includes(pin)) && (from.length === to.length || !hasLock(base, files))
    return isKept ? [] : { name, from, to }
  })
}

function hasLock({ entries }: Snapshot, files: readonly string[]): boolean {
  return files.some((path) => nameOf(path) !== 'package.json' && entries.has(path))
}

function pinsOf(name: string, path: string, text: string): string[] {
  if (!text.includes(name)) return []
  if (JSON_FILES.includes(nameOf(path))) return pinsInJson(name, parseManifest(text))
  const id = escapeRegExp(name)
  const entry =
    nameOf(path) === 'yarn.lock'
      ? `^"?${id}@.*\\n +version:? "?([^"\\n]+)`
      : `(?:^ +['/]*|\\[")${id}@([^\\s'"(]*[^\\s'"(:])`
  return [...text.matchAll(new RegExp(entry, 'gm'))].map(([, version = '']) => version)
}

/** A manifest that cannot be parsed names nothing. */
export function parseManifest(text: string): Record<string, unknown> {
  try {
    const content = parseJsonc(text)
    return isRecord(content) ? content : {}
  } catch {
    return {}
  }
}

/** In every kind of dependency, in overrides, and in a lock file's entries. */
function pinsInJson(name: string, table: Record<string, unknown>): string[] {
  return Object.entries(table).flatMap(([key, value]) => {
    if (key === 'scripts' || key === 'bin') return []
    if (key !== name && !key.endsWith(`node_modules/${name}`)) return isRecord(value) ? pinsInJson(name, value) : []
    return (isRecord(value) ? [value.version, value.integrity] : [value]).filter((pin) => typeof pin === 'string')
  })
}
