import { childOf, folderOf, isUnreadable, joinPath, type Snapshot } from '@jidoka/core'
import { importsOf, isScript } from '../javascript/index.js'
import { resolveImport } from '../resolve/index.js'
import { evaluateModule } from './evaluate.js'
import { formatOf } from './formats.js'
import { isTable, listOf, merge, type Table, tableOf, Unknown } from './value.js'

/** Reads settings out of one snapshot, and remembers which files they came from. */
export class Reader {
  readonly touched = new Set<string>()
  /** A file could not be parsed. The engine reports that, and what was read says nothing. */
  failed = false
  readonly #modules = new Map<string, Table>()

  constructor(readonly snapshot: Snapshot) {}

  has(path: string): boolean {
    return this.snapshot.kindOf(path) === 'file'
  }

  text(path: string): string | undefined {
    if (!this.has(path)) return undefined
    this.touched.add(path)
    const text = this.snapshot.text(path)
    this.failed ||= text === undefined
    return text
  }

  /** The content of a data file, or the default export of a script, which is never run. */
  data(path: string): unknown {
    if (!this.has(path)) return undefined
    if (isScript(path)) {
      const exported = this.#exportsOf(path)
      return exported.default ?? exported
    }
    this.touched.add(path)
    const value = this.snapshot.facts(formatOf(path), path)
    this.failed ||= value === undefined
    return value
  }

  /** The file that a config names as its parent; undefined for one that is installed. */
  locate(from: string, name: string): string | undefined {
    const place = joinPath(folderOf(from), name)
    const near = place === undefined ? [] : [place, `${place}.json`, childOf(place, 'tsconfig.json')]
    const found = near.find((path) => this.has(path))
    if (found !== undefined || name.includes(':')) return found
    for (const specifier of [name, `${name}.json`, `${name}/tsconfig.json`]) {
      const resolution = resolveImport(this.snapshot, from, specifier)
      if (resolution.kind === 'file') return resolution.path
    }
    return undefined
  }

  /** A config and the local ones that it extends, weakest first, with the names of the installed ones. */
  chain(start: string, own: unknown, key = 'extends'): Chain {
    const chain: Chain = { links: [], installed: [] }
    // Strongest first, so that a config which is extended twice counts once, where it weighs most.
    const seen = new Set([start])
    const pending: { from: string; parent: unknown }[] = []
    const add = (path: string, content: unknown): void => {
      chain.links.push({ path, content: tableOf(content) })
      for (const parent of listOf(tableOf(content)[key]).flat()) pending.push({ from: path, parent })
    }
    add(start, own)
    for (let next; (next = pending.pop());) {
      const { from, parent } = next
      const file = typeof parent === 'string' ? this.locate(from, parent) : undefined
      if (isTable(parent)) chain.links.push({ path: from, content: parent })
      else if (file === undefined) chain.installed.push(parent instanceof Unknown ? parent.name : String(parent))
      else if (!seen.has(file) && seen.add(file)) add(file, this.data(file))
    }
    return { links: chain.links.reverse(), installed: chain.installed.reverse() }
  }

  #exportsOf(path: string): Table {
    const known = this.#modules.get(path)
    if (known) return known
    this.#modules.set(path, {})
    try {
      const exported = evaluateModule(path, this.text(path) ?? '', (specifier) => this.#import(path, specifier))
      this.#modules.set(path, exported)
      return exported
    } catch (error) {
      if (!isUnreadable(error)) throw error
      // Asking for a fact of the file is what lets the engine know.
      this.snapshot.facts(importsOf, path)
      this.failed = true
      return {}
    }
  }

  #import(from: string, specifier: string): unknown {
    const resolution = resolveImport(this.snapshot, from, specifier)
    if (resolution.kind !== 'file') return new Unknown(specifier.replace(/^node:/, ''))
    const { path } = resolution
    if (isScript(path)) return this.#exportsOf(path)
    return path.endsWith('.json') ? { default: structuredClone(this.data(path)) } : new Unknown(specifier)
  }
}

export interface Chain {
  links: { path: string; content: Table }[]
  installed: string[]
}

export function mergeChain({ links }: Chain, lists?: 'join'): Table {
  return merge(
    links.map(({ content }) => content),
    lists,
  )
}
