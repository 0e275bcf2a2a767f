import { isRefusal, Refusal } from '../errors.js'
import { corePlugin } from '../engine/unreadable.js'
import type { Plugin } from '../rule/plugin.js'
import type { Snapshot } from '../snapshot/snapshot.js'
import { isRecord } from '../text/jsonc.js'
import { childOf, folderOf, upwardFrom } from '../text/paths.js'
import { waiverPlugin } from '../waivers/settings.js'
import { Config } from './config.js'
import { enforceLocks, requireKnownLocks } from './locks.js'
import { homeOf, loadPlugin } from './packages.js'
import { type Upgrade, upgradesOf } from './pins.js'
import { CONFIG_NAME, type ConfigFile, configSchema } from './schema.js'
import { chainOf, readSources, type Source } from './sources.js'
import { validate } from './validate.js'

export const ALWAYS_LOADED: readonly Plugin[] = [corePlugin, waiverPlugin]

/** Where a run starts, and what it brings. */
export interface Setup {
  /** The built-in plugins. */
  plugins: readonly Plugin[]
  /** The starting folder, as a path in the repository. */
  folder: string
  /** The folder on disk from which packages are looked up. */
  top: string
  /** Set where only some plugins are present, as in a host: what belongs to others is passed over. */
  partial?: boolean
  /** As in `RepositoryOptions`. */
  refusesPackages?: boolean
}

const isFromDisk = ({ name, diskPath, path, content }: Source): boolean =>
  Boolean(content.plugins?.length) || (path === undefined && name === diskPath)

export function findConfigFile(snapshot: Snapshot, folder: string): string | undefined {
  return upwardFrom(folder)
    .map((home) => childOf(home, CONFIG_NAME))
    .find((path) => snapshot.entries.has(path))
}

export function defaultConfig({ plugins }: Setup, root = ''): Config {
  return new Config(root, [...ALWAYS_LOADED, ...plugins])
}

/** The config that a snapshot holds. Of third-party plugins, only those that `mayLoad` allows are executed. */
export function loadConfig(snapshot: Snapshot, setup: Setup, mayLoad: (name: string) => boolean = () => true): Config {
  const file = findConfigFile(snapshot, setup.folder)
  if (file === undefined) return defaultConfig(setup)

  const sources = sourcesIn(snapshot, setup)
  // No `Refusal`, which would pass for a broken config.
  if (setup.refusesPackages && sources.some(isFromDisk)) throw new Error(`${file} needs packages.`)
  const named = sources.flatMap(({ content, diskPath }) => (content.plugins ?? []).map((name) => ({ name, diskPath })))
  const loaded = named.filter(({ name }) => !setup.partial && mayLoad(name))
  const plugins = [
    ...new Set([...ALWAYS_LOADED, ...setup.plugins, ...loaded.map(({ name, diskPath }) => loadPlugin(name, diskPath))]),
  ]
  const clash = plugins.find(({ prefix }, index) => plugins.findIndex((other) => other.prefix === prefix) < index)
  if (clash) throw new Refusal(`${file}: the plugin ${clash.name} uses the prefix "${clash.prefix}", which is taken.`)

  const schema = configSchema(plugins)
  const hasAllPlugins = !setup.partial && loaded.length === named.length
  for (const { name, content } of sources) validate(hasAllPlugins ? content : ownedBy(plugins, content), schema, name)
  const config = new Config(folderOf(file), plugins, sources)
  for (const { settings } of plugins) {
    const fault = settings?.faultOf?.(config.settings(settings))
    if (fault !== undefined) throw new Refusal(`${file}: ${fault}`)
  }
  if (hasAllPlugins) requireKnownLocks(config)
  enforceLocks(config, snapshot)
  return config
}

/** Whether a snapshot's config takes anything from the disk. One that cannot be read may lack an installed preset. */
export function usesPackages(snapshot: Snapshot, setup: Setup): boolean {
  return unlessRefused(() => sourcesIn(snapshot, setup))?.some(isFromDisk) ?? true
}

/** The configs on the two sides of a change. */
export interface ConfigPair {
  before: Config
  /** The same object as `before` if the change leaves the config alone. */
  after: Config
  /** The base has a config file that cannot be loaded, so `before` holds the defaults. */
  repaired: boolean
  /** The presets whose version or pin the change moves. Only one version of a package is on the disk. */
  upgrades: readonly Upgrade[]
  /** The base's config with its presets as they are installed or now pinned. `before` leaves out those that are not the base's. */
  asInstalled: Config
}

/** For a change that one given config judges, whatever its two sides hold. */
export function fixedPair(config: Config): ConfigPair {
  return { before: config, after: config, repaired: false, upgrades: [], asInstalled: config }
}

export function loadConfigPair(base: Snapshot, head: Snapshot, setup: Setup): ConfigPair {
  const before = unlessRefused(() => loadConfig(base, setup))
  const baseSources = before?.sources ?? unlessRefused(() => sourcesIn(base, setup)) ?? []
  const trusted = new Set(baseSources.flatMap(({ content }) => content.plugins ?? []))
  // If the change leaves a broken config as it is, this refuses.
  const after = loadConfig(head, setup, (name) => trusted.has(name))

  if (before?.file === undefined) {
    const defaults = after.file === undefined ? after : defaultConfig(setup, after.root)
    return { before: defaults, after, repaired: before === undefined, upgrades: [], asInstalled: defaults }
  }
  const describe = ({ sources }: Config): string =>
    JSON.stringify(sources.map(({ name, content }: Source) => [name, content]))
  const names = [...new Set(before.sources.flatMap(({ packages = [] }) => packages))]
  const upgrades = upgradesOf(names, before.root, base, head)
  const { moved, repinned } = movePins(before, after)
  return {
    before: withoutSwapped(before, upgrades),
    after: describe(before) === describe(after) ? before : after,
    repaired: false,
    upgrades: [...upgrades, ...moved],
    asInstalled: repinned,
  }
}

/** The pins that a change moves or drops, and the base's config with the new presets in the place of the old. */
function movePins(before: Config, after: Config): { moved: Upgrade[]; repinned: Config } {
  const pinned = before.sources.filter(({ pin }) => pin !== undefined)
  const nested = new Set(pinned.flatMap((source) => chainOf(source, before.sources).slice(0, -1)))
  const moved: Upgrade[] = []
  let { sources } = before
  for (const old of pinned.filter((source) => !nested.has(source))) {
    const next = after.sources.find(({ name, pin }) => name === old.name && pin !== undefined)
    if (next?.pin === old.pin) continue
    moved.push({ name: old.name, from: [old.pin ?? []].flat(), to: [next?.pin ?? []].flat() })
    const { length } = chainOf(old, sources)
    if (next) sources = sources.toSpliced(sources.indexOf(old) + 1 - length, length, ...chainOf(next, after.sources))
  }
  return { moved, repinned: sources === before.sources ? before : new Config(before.root, before.plugins, sources) }
}

/** A preset that the change itself installed must not judge it, so the defaults stand in for the base's version. */
function withoutSwapped(config: Config, upgrades: readonly Upgrade[]): Config {
  if (upgrades.length === 0) return config
  const installed = config.sources.flatMap(({ packages, diskPath }) => (packages && homeOf(diskPath)) ?? [])
  const isBases = ({ name, from, to }: Upgrade): boolean =>
    installed.some((one) => one.name === name && from.some((pin) => pin === one.version && !to.includes(pin)))
  const swapped = upgrades.filter((upgrade) => !isBases(upgrade)).map(({ name }) => name)
  if (swapped.length === 0) return config
  const sources = config.sources.filter(({ packages }) => !packages?.some((name) => swapped.includes(name)))
  return new Config(config.root, config.plugins, sources)
}

function sourcesIn(snapshot: Snapshot, { folder, top, plugins, partial }: Setup): Source[] {
  const file = findConfigFile(snapshot, folder)
  return file === undefined ? [] : readSources(snapshot, file, top, plugins, partial)
}

function unlessRefused<Value>(load: () => Value): Value | undefined {
  try {
    return load()
  } catch (error) {
    if (isRefusal(error)) return undefined
    throw error
  }
}

/** A config file less the keys and rules of plugins that are not loaded. */
function ownedBy(plugins: readonly Plugin[], content: ConfigFile): unknown {
  const prefixes = new Set(plugins.map(({ prefix }) => prefix))
  const keep = (value: unknown, test: (key: string) => boolean): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).filter(([key]) => test(key))) : value
  const ownRules = (block: unknown): unknown =>
    isRecord(block) && block.rules
      ? { ...block, rules: keep(block.rules, (id) => prefixes.has(id.split('/')[0] ?? '')) }
      : block
  const overrides = Array.isArray(content.overrides) ? { overrides: content.overrides.map(ownRules) } : {}
  return keep(
    ownRules({ ...content, ...overrides }),
    (key) => prefixes.has(key) || ['ignore', 'rules', 'overrides', 'reportOnly'].includes(key),
  )
}
