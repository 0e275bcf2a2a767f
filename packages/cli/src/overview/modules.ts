import { folderOf, groupBy, printable } from '@jidoka/core'
import type { FileGraph } from '@jidoka/layers/graph'
import type { Imports, Module } from './data.js'

/** Makes a module for each folder and layer, as paths are asked for. */
export class Modules {
  readonly list: Module[] = []
  readonly #indexes = new Map<string, number>()

  constructor(private readonly graph: FileGraph) {}

  indexOf(path: string): number {
    const [folder, layer] = [folderOf(path), this.graph.layerOf(path)]
    const key = `${folder}\0${layer ?? ''}`
    const index =
      this.#indexes.get(key) ?? this.list.push({ folder: printable(folder), layer, files: 0, findings: 0 }) - 1
    this.#indexes.set(key, index)
    return index
  }

  /** Adds one to a field of each path's module. */
  count(field: 'files' | 'findings' | 'findingsBefore', paths: readonly string[]): void {
    for (const path of paths) {
      const module = this.list[this.indexOf(path)]
      if (module) module[field] = (module[field] ?? 0) + 1
    }
  }

  imports(): Imports[] {
    const single = this.graph.imports
      .map(({ from, to, isBreach }) => ({ from: this.indexOf(from), to: this.indexOf(to), isBreach }))
      .filter(({ from, to }) => from !== to)
    return [...groupBy(single, ({ from, to }) => `${from} ${to}`).values()].flatMap((alike) => {
      const breaches = alike.filter(({ isBreach }) => isBreach).length
      return alike[0] ? { from: alike[0].from, to: alike[0].to, count: alike.length, breaches } : []
    })
  }
}
