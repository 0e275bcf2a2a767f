import { join } from 'node:path'
import { isUnreadable, Refusal } from '../errors.js'
import type { JsonSchema } from '../rule/option.js'
import type { Plugin } from '../rule/plugin.js'
import type { Snapshot } from '../snapshot/snapshot.js'
import { isRecord, parseJsonc } from '../text/jsonc.js'
import { nearest } from '../text/nearest.js'
import { childOf, folderOf, joinPath, nameOf } from '../text/paths.js'
import { excerpt, withCommas } from '../text/quote.js'
import { findInstalledConfig, homeOf, packageOf, readInstalled } from './packages.js'
import { pinOf, splitPin } from './pinned.js'
import { parseManifest } from './pins.js'
import type { ConfigFile } from './schema.js'
import { validate } from './validate.js'

export type PresetName = 'recommended' | 'strict'

/** One file, or built-in preset, in a chain of `extends`. */
export interface Source {
  /** For messages. */
  name: string
  /** Its path in the snapshot, if it has one. */
  path?: string
  /** Where the packages that it names are looked up. */
  diskPath: string
  content: ConfigFile
  preset?: PresetName
  /** The installed packages through which it comes, outermost first. */
  packages?: readonly string[]
  /** The hash by which it is extended, if it is pinned. */
  pin?: string
  /** How many of the sources just before it are those that it extends. */
  inherits?: number
}

const IN_PACKAGES = /node_modules\/(?!(?:.*\/)?\.\.(?:\/|$))/
/** Files that each extend the next twice would double the chain at every step. */
const MAX_SOURCES = 1000
const PIN_AGAIN = '`jidoka init --preset PACKAGE_OR_FILE` copies a preset into the repository and pins it.'
const NAMES: JsonSchema = { type: 'array', items: { type: 'string' } }
const OUTLINE: JsonSchema = {
  type: 'object',
  properties: { extends: { ...NAMES, type: ['array', 'string'] }, plugins: NAMES, locked: NAMES },
}

/** A config file and all that it extends, weakest first. `top` is the repository's folder on disk. */
export function readSources(
  snapshot: Snapshot,
  path: string,
  top: string,
  plugins: readonly Plugin[],
  partial = false,
): Source[] {
  const presets = new Map<string, object>(
    plugins.flatMap(({ prefix, presets = {} }) =>
      Object.entries(presets).map(([name, preset]) => [`${prefix}/${name}`, preset] as const),
    ),
  )

  function fromSnapshot(file: string): Source {
    const text = snapshot.peek(file)
    if (text === undefined) throw new Refusal(`${file} is missing or is not text.`)
    return { name: file, path: file, diskPath: join(top, file), content: parseConfig(text, file) }
  }

  function parentOf(child: Source, entry: string): Source {
    const { name, pin } = splitPin(entry)
    if (pin === undefined) {
      const parent = find(child, name)
      if (child.pin === undefined || (parent.name === name && parent.path === undefined)) return parent
      throw new Refusal(`${child.name} is pinned, so it must pin "${excerpt(name)}" too. ${PIN_AGAIN}`)
    }
    const file = child.path === undefined ? undefined : joinPath(folderOf(child.path), name)
    if (file === undefined || snapshot.kindOf(file) !== 'file')
      throw new Refusal(`${child.name} pins "${excerpt(name)}", which is no file of the repository. ${PIN_AGAIN}`)
    const parent = fromSnapshot(file)
    if (pinOf(parent.content) === pin) return { ...parent, pin }
    throw new Refusal(
      `${file} is not the preset that ${child.name} pins: its content has changed. Undo the edit. ${PIN_AGAIN}`,
    )
  }

  function find(child: Source, name: string): Source {
    const { diskPath, packages } = child
    if (name === 'recommended' || name === 'strict') return { name, diskPath, packages, content: {}, preset: name }
    if (presets.has(name)) return { name, diskPath, packages, content: presets.get(name) as ConfigFile }

    const local = child.path === undefined ? undefined : joinPath(folderOf(child.path), name)
    if (local !== undefined && snapshot.kindOf(local) === 'file') return fromSnapshot(local)
    // A file of the repository must come from the snapshot, or an unstaged edit to it would count.
    const isInstalled = child.path === undefined || !/^[./]/.test(name) || IN_PACKAGES.test(name)
    const file = isInstalled ? findInstalledConfig(name, diskPath) : undefined
    const own = file === undefined ? undefined : inWorkspace(file, snapshot)
    if (own !== undefined) return fromSnapshot(own)
    if (file !== undefined) {
      const through = [packages ?? [], packageOf(name) ?? []].flat()
      return { name: file, diskPath: file, packages: through, content: parseConfig(readInstalled(file), name) }
    }
    // It may be the preset of a plugin that is not present.
    if (partial && /^[a-z-]+\/[a-z-]+$/.test(name)) return { name, diskPath, content: {} }

    const guess = nearest(name, ['recommended', 'strict', ...presets.keys()])
    const cure = guess
      ? `Did you mean "${guess}"?`
      : 'Name a preset, a JSON file in the repository or an installed package. CI takes packages from the base, so add a new one in a change of its own. For a preset that is installed globally, run `jidoka init --preset NAME`.'
    throw new Refusal(`${child.name} extends "${excerpt(name)}", which was not found. ${cure}`)
  }

  let visits = 0
  function chain(source: Source, children: readonly string[]): Source[] {
    if (++visits > MAX_SOURCES)
      throw new Refusal(`${path} extends more than ${withCommas(MAX_SOURCES)} configs in all.`)
    const trail = [...children, source.name]
    if (children.includes(source.name)) throw new Refusal(`A config extends itself: ${trail.join(' -> ')}.`)
    const inherited = [source.content.extends ?? []].flat().flatMap((name) => chain(parentOf(source, name), trail))
    return [...inherited, { ...source, inherits: inherited.length }]
  }

  return chain(fromSnapshot(path), [])
}

/** A source and all that it extends, out of a longer chain. */
export function chainOf(source: Source, sources: readonly Source[]): Source[] {
  const index = sources.indexOf(source)
  return sources.slice(index - (source.inherits ?? 0), index + 1)
}

/** The snapshot's own copy of an installed file, where the package is linked or copied from the repository. */
function inWorkspace(file: string, snapshot: Snapshot): string | undefined {
  const home = /[\\/]node_modules[\\/](?!\.pnpm[\\/][^\\/]*file\+)/.test(file) ? undefined : homeOf(file)
  if (home === undefined) return undefined
  return snapshot.files
    .filter((path) => nameOf(path) === 'package.json' && snapshot.entries.has(childOf(folderOf(path), home.subpath)))
    .filter((path) => parseManifest(snapshot.peek(path) ?? '').name === home.name)
    .map((path) => childOf(folderOf(path), home.subpath))[0]
}

export function parseConfig(text: string, name: string): ConfigFile {
  try {
    const content = parseJsonc(text)
    if (!isRecord(content) || ['extends', 'plugins', 'locked'].some((key) => key in content))
      validate(content, OUTLINE, name)
    return content as ConfigFile
  } catch (error) {
    throw isUnreadable(error) ? new Refusal(`${name} is ${error.message}.`) : error
  }
}
