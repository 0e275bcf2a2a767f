import { childOf, joinPath, memoize, type Snapshot } from '@jidoka/core'
import { manifestIn } from './manifest.js'

const TYPESCRIPT = ['.ts', '.tsx', '.mts', '.cts']
const JAVASCRIPT = ['.js', '.jsx', '.mjs', '.cjs']
const PLATFORMS = ['.native', '.ios', '.android', '.web'].flatMap((platform) =>
  ['.ts', '.tsx', '.js', '.jsx'].map((extension) => platform + extension),
)
const OTHERS = ['.json', '.vue', '.svelte', '.astro', '.d.ts', '.d.mts', '.d.cts', '.node', '.coffee', ...PLATFORMS]
const FROM_TYPESCRIPT = [...TYPESCRIPT, ...JAVASCRIPT, ...OTHERS]
const FROM_JAVASCRIPT = [...JAVASCRIPT, ...TYPESCRIPT, ...OTHERS]

/** The files that compile to each extension. */
const SOURCES: Readonly<Record<string, readonly string[]>> = {
  '.js': ['.ts', '.tsx'],
  '.jsx': ['.tsx'],
  '.mjs': ['.mts'],
  '.cjs': ['.cts'],
}

/** Finds the file that a path stands for, by the rules that Node, TypeScript and the bundlers have between them. */
export class Probe {
  readonly #extensions: readonly string[]

  constructor(
    readonly snapshot: Snapshot,
    /** Settles a tie between `a.ts` and `a.js`. */
    private readonly prefersTypeScript: boolean,
  ) {
    this.#extensions = prefersTypeScript ? FROM_TYPESCRIPT : FROM_JAVASCRIPT
  }

  any(path: string | undefined): string | undefined {
    return path === undefined ? undefined : this.#any(path)
  }

  readonly #any = memoize((path) => {
    const found = this.file(path) ?? this.folder(path)
    if (found !== undefined) return found
    const real = throughSymlinks(this.snapshot, path)
    return real === path ? undefined : (this.file(real) ?? this.folder(real))
  })

  file(path: string): string | undefined {
    const [, stem = path, extension = ''] = /^(.*)(\.[^./]+)$/.exec(path) ?? []
    const sources = (SOURCES[extension] ?? []).map((source) => stem + source)
    const standIns = Object.hasOwn(SOURCES, extension)
      ? [`${stem}.jsx`, `${stem}.d${extension.replace('js', 'ts')}`]
      : [`${stem}.d${extension}.ts`]
    return (
      this.#first(this.prefersTypeScript ? [...sources, path] : [path, ...sources], '') ??
      this.#first(this.#extensions, path) ??
      this.#first(standIns, '')
    )
  }

  folder(path: string): string | undefined {
    for (const main of manifestIn(this.snapshot, path)?.mains ?? []) {
      const target = joinPath(path, main)
      const found = target === undefined ? undefined : (this.file(target) ?? this.#index(target))
      if (found !== undefined) return found
    }
    return this.#index(path)
  }

  #index(folder: string): string | undefined {
    return this.#first(this.#extensions, childOf(folder, 'index'))
  }

  #first(endings: readonly string[], start: string): string | undefined {
    const { snapshot } = this
    for (const ending of endings) {
      const kind = snapshot.entries.get(start + ending)?.kind
      if (kind === 'file') return start + ending
      if (kind === 'symlink' && snapshot.kindOf(start + ending) === 'file') return snapshot.realPath(start + ending)
    }
    return undefined
  }
}

/** The path with the symlinks among its folders resolved. Asking the snapshot for every candidate would be slow. */
function throughSymlinks(snapshot: Snapshot, path: string): string {
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    const link = path.slice(0, end)
    const real = snapshot.entries.get(link)?.kind === 'symlink' ? snapshot.realPath(link) : undefined
    if (real !== undefined) return joinPath(real, path.slice(end)) ?? path
  }
  return path
}
