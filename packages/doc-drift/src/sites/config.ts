import { childOf, joinPath, once, type Snapshot } from '@jidoka/core'
import { isTable, listOf, Reader, settle, SPREAD, Unknown } from '@jidoka/syntax/settings'

/** A site's config, which is read and never run. */
export class Config {
  readonly reader: Reader
  /** A setting that was asked for cannot be known. */
  isPartlyUnknown = false

  constructor(
    readonly snapshot: Snapshot,
    readonly path: string,
    readonly home: string,
  ) {
    this.reader = new Reader(snapshot)
  }

  get source(): string {
    return this.snapshot.peek(this.path) ?? ''
  }

  readonly value = once((): unknown => {
    let value = settle(this.reader.data(this.path))
    // A wrapper such as `withMermaid({ … })` hands on what it is given.
    while (value instanceof Unknown && value.args?.[0] !== undefined) value = settle(value.args[0])
    return isTable(value) && !this.reader.failed ? value : new Unknown('config')
  })

  /** The setting below some keys of a table, or undefined if it is unset or unknown. */
  get(table: unknown, ...keys: string[]): unknown {
    const value = settingOf(table, ...keys)
    this.isPartlyUnknown ||= value instanceof Unknown
    return value instanceof Unknown ? undefined : (value ?? undefined)
  }

  text(table: unknown, ...keys: string[]): string | undefined {
    const value = this.get(table, ...keys)
    return typeof value === 'string' ? value : undefined
  }

  texts(table: unknown, ...keys: string[]): string[] | undefined {
    const value = this.get(table, ...keys)
    return value === undefined ? undefined : listOf(value).flatMap((item) => this.text(item) ?? [])
  }

  list(table: unknown, ...keys: string[]): unknown[] {
    return listOf(this.get(table, ...keys)).filter(Boolean)
  }

  /** The folder that a setting names. One that is not there is made by the build, or named by the environment. */
  folder(setting: unknown, fallback: string): string {
    const named = typeof setting === 'string' ? joinPath(this.home, setting) : undefined
    if (named !== undefined && this.snapshot.kindOf(named) !== undefined) return named
    this.isPartlyUnknown ||= setting !== undefined
    return this.at(fallback)
  }

  at(path: string): string {
    return joinPath(this.home, path) ?? this.home
  }

  has(path: string): boolean {
    return this.snapshot.kindOf(childOf(this.home, path)) !== undefined
  }
}

/** The base that a setting gives, which is the root if it is unset. */
export function baseIn(settings: unknown, key: string): string | undefined {
  const base = settingOf(settings, key) ?? '/'
  // Of a choice such as `isPreview ? '/' : '/shop/'`, take the one that is a path.
  if (base instanceof Unknown) return /(?<= )\/[\w./-]+/.exec(base.name)?.[0]
  return typeof base === 'string' ? base : undefined
}

/** Like `dig`, but a key that an unknown spread may have set is unknown too. */
export function settingOf(table: unknown, ...keys: string[]): unknown {
  return keys.reduce((parent, key) => {
    if (!isTable(parent)) return parent instanceof Unknown ? parent : undefined
    return Object.hasOwn(parent, key) ? parent[key] : listOf(parent[SPREAD])[0]
  }, table)
}
