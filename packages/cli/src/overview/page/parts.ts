// The map shows one level at a time: layers or folders, each of which stands for all the modules in it.
import type { Branch, Module, RepositoryOverview } from '../data.js'
import { sum } from './totals.js'

/** A box on the map. */
export interface Part {
  label: string
  /** Its folder, or its layer's name. */
  title: string
  /** For a layer, its place from the top. */
  rank?: number
  modules: ReadonlySet<number>
  files: number
  findings: number
  /** Undefined without a history. */
  change?: number
  branches: Branch[]
  /** Its modules in which two or more branches are at work. */
  shared: number[]
  canOpen: boolean
}

/** A folder with this share of the importing files is shown opened, since as one box it would hide the structure. */
const DOMINANT_SHARE = 0.6

export const folderName = ({ folder }: Module): string => folder || 'the root folder'

export class Atlas {
  readonly whole: Part
  readonly #branchesIn: Branch[][]
  readonly #linked: Set<number>

  constructor(readonly repository: RepositoryOverview) {
    const { modules, branches, imports, name } = repository
    this.#branchesIn = modules.map(() => [])
    for (const branch of branches) for (const index of branch.modules) this.#branchesIn[index]?.push(branch)
    this.#linked = new Set(imports.flatMap(({ from, to }) => [from, to]))
    this.whole = this.#part(name, name, [...modules.keys()])
  }

  branchesIn(module: number): readonly Branch[] {
    return this.#branchesIn[module] ?? []
  }

  /** Only that one module. */
  partOf(module: number): Part {
    const name = this.#modulesAt([module]).map(folderName).join()
    return this.#part(name, name, [module])
  }

  partsIn(part: Part): Part[] {
    const { layers, modules } = this.repository
    const members = [...part.modules]
    if (part !== this.whole || layers.length === 0) return this.#opened(members).filter(isPresent)
    const inLayer = (layer?: string): number[] => members.filter((index) => modules[index]?.layer === layer)
    return [
      ...layers.map((layer, rank) => ({ ...this.#part(layer, `Layer ${layer}`, inLayer(layer)), rank })),
      ...this.#divided(inLayer(undefined), 0).filter(isPresent),
    ]
  }

  #opened(members: readonly number[]): Part[] {
    const depth = this.#commonPath(members).length
    const weightOf = (indexes: Iterable<number>): number =>
      sum(this.#modulesAt([...indexes].filter((index) => this.#linked.has(index))).map(({ files }) => files))
    const open = (indexes: readonly number[]): Part[] =>
      this.#divided(indexes, depth).flatMap((part) =>
        part.canOpen && weightOf(part.modules) > weightOf(members) * DOMINANT_SHARE ? open([...part.modules]) : part,
      )
    return open(members)
  }

  /** By the first folder in which they differ. Labels leave out `depth` folders. */
  #divided(members: readonly number[], depth: number): Part[] {
    const common = this.#commonPath(members)
    const groups = new Map<string | undefined, number[]>()
    for (const index of members) {
      const name = this.#pathOf(index)[common.length]
      const group = groups.get(name) ?? []
      groups.set(name, group)
      group.push(index)
    }
    return [...groups].map(([name, group]) => {
      const path = this.#commonPath(group)
      if (name !== undefined) return this.#part(path.slice(depth).join('/'), path.join('/'), group)
      const shown = path.length > depth ? path.slice(depth) : path.slice(-1)
      return path.length === 0
        ? this.#part('root files', 'Files in the root folder', group)
        : this.#part(`${shown.join('/')}/*`, `Files in ${path.join('/')}`, group)
    })
  }

  #part(label: string, title: string, members: readonly number[]): Part {
    const modules = this.#modulesAt(members)
    const findings = sum(modules.map((module) => module.findings))
    const before = sum(modules.map(({ findingsBefore = 0 }) => findingsBefore))
    return {
      label,
      title,
      modules: new Set(members),
      files: sum(modules.map(({ files }) => files)),
      findings,
      change: this.repository.comparedWith === undefined ? undefined : findings - before,
      branches: [...new Set(members.flatMap((index) => this.branchesIn(index)))],
      shared: members.filter((index) => this.branchesIn(index).length > 1),
      canOpen: new Set(modules.map(({ folder }) => folder)).size > 1,
    }
  }

  #modulesAt(indexes: readonly number[]): Module[] {
    return indexes.flatMap((index) => this.repository.modules[index] ?? [])
  }

  #pathOf(index: number): string[] {
    return this.repository.modules[index]?.folder.split('/').filter(Boolean) ?? []
  }

  #commonPath(members: readonly number[]): string[] {
    const [first = [], ...others] = members.map((index) => this.#pathOf(index))
    const end = first.findIndex((name, at) => others.some((path) => path[at] !== name))
    return end < 0 ? first : first.slice(0, end)
  }
}

function isPresent({ files, findings, branches }: Part): boolean {
  return files + findings + branches.length > 0
}

/** The part that holds each module. Of two, the later one wins. */
export function ownersOf(parts: readonly Part[]): Map<number, Part> {
  return new Map(parts.flatMap((part) => [...part.modules].map((index) => [index, part] as const)))
}
