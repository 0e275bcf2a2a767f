// All that the plugins know of a programming language.
import type { Facts, Snapshot, Span } from '@jidoka/core'
import type { Resolution } from '../resolve/importer.js'

/** A runner collects a `test`, and only tests use `support`. `mixed` is source that may hold tests too, as Rust's does. */
export type Role = 'test' | 'support' | 'source' | 'mixed'

export interface Import {
  /** The module as its language spells it: `./a.js`, `..ui.view`, `net/http`, `crate::db::Row`, `shop.db.Row`. */
  readonly specifier: string
  /** `type` is gone at run time, and `lazy` runs after the file has loaded. `part` makes a file part of this one's module. */
  readonly kind: 'eager' | 'lazy' | 'type' | 'part'
  /** What it takes, by declared name; `*` for the whole module. */
  readonly names: readonly string[]
  /** It passes what it takes on to its own importers. */
  readonly reexport?: true
  /** The code copes without it, as in a `try` block. */
  readonly optional?: true
  /** It stands in tests that live in a source file. */
  readonly inTest?: true
  readonly at: Span
}

export interface Declaration {
  readonly name: string
  readonly kind: 'function' | 'method' | 'type' | 'value'
  /** Other files may use it. */
  readonly isExported: boolean
  /** The language or a framework may use it without naming it: it is `main`, has a decorator, or implements an interface. */
  readonly isImplicitlyUsed?: true
  readonly inTest?: true
  /** The place of its name. */
  readonly at: Span
  /** The offsets of all of it in the file's text. */
  readonly range: readonly [start: number, end: number]
}

/** A third-party package that a manifest names. */
export interface Dependency {
  readonly name: string
  /** Any version will do, as with `*`, `latest` or no range at all. */
  readonly isUnbounded: boolean
  /** Nothing need import it: it is a tool, a plugin, types, a peer, or needed only by another dependency. */
  readonly isIndirect: boolean
  /** Words of which a file that uses it holds at least one. */
  readonly needles: readonly string[]
}

export interface Packages {
  isManifest(path: string): boolean
  /** Members of the repository's own workspace are left out. */
  dependenciesOf(snapshot: Snapshot, manifest: string): readonly Dependency[]
  /** The lock file that should list a dependency and does not. Undefined if it does, or if there is none. */
  lockWithout(snapshot: Snapshot, manifest: string, dependency: Dependency): string | undefined
  /** The manifest that should name a package which `file` imports, and does not. Undefined where that cannot be told. */
  manifestWithout?(snapshot: Snapshot, file: string, name: string): string | undefined
}

export interface Language {
  readonly name: 'javascript' | 'python' | 'go' | 'rust' | 'java'
  owns(path: string): boolean
  roleOf(path: string): Role

  /** A file's imports in every form, in order. */
  readonly imports: Facts<readonly Import[]>
  /** Where an import leads, judged on the snapshot alone. Undefined for what turns out to be no import. */
  resolve(snapshot: Snapshot, from: string, one: Import): Resolution | undefined
  /** The files that declare what an import takes, behind any re-exports or among a package's files. It may parse them. */
  originsOf?(snapshot: Snapshot, from: string, one: Import): string[]
  /** What separates the parts of a module's name. */
  readonly separator: '/' | '.' | '::'
  /** What goes wrong in a cycle: files crash as they load, packages do not compile, or nothing but the design suffers. */
  readonly cycles: 'files' | 'packages' | 'legal'

  /** A file's functions, types and values at its top level, and the methods of its types. */
  readonly declarations: Facts<readonly Declaration[]>
  /** Whether code outside the repository may use an exported declaration, or a framework loads it by its place. */
  isPublic(snapshot: Snapshot, file: string, name: string): boolean
  /** The line with which `from` imports a declaration of `file`. Empty if it needs none; undefined if it cannot. */
  importLine(snapshot: Snapshot, from: string, file: string, name: string): string | undefined

  /** The folder of the package, module or crate that a file is built in. */
  homeOf(snapshot: Snapshot, file: string): string | undefined
  readonly packages: Packages
}
