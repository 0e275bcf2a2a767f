import { escapeRegExp, isWithin, memoize, oncePer, relativePath, safeRegExp } from '@jidoka/core'
import { bySpecificity, type LayerGlob, layerGlobs, layerMatcher } from './globs.js'
import type { Layer } from './layer.js'

/** Where a file stands. */
export interface Place {
  readonly layer: Layer
  /** What each capture matched. Empty for a shared file. */
  readonly domain: Readonly<Record<string, string>>
  readonly isEntry: boolean
}

/** Why one place may not import another. */
export type Objection = 'upward' | 'unlisted' | 'domain'

/** The layers of a config, ready to answer questions about paths. */
export class Layering {
  /** Every layer's globs, the one that wins a file first. */
  readonly claims: readonly { layer: Layer; glob: LayerGlob }[]
  readonly placeOf: (path: string) => Place | undefined

  constructor(
    readonly layers: readonly Layer[],
    readonly root: string,
  ) {
    this.claims = layers
      .flatMap((layer) => layerGlobs(layer.files).map((glob) => ({ layer, glob })))
      .sort((a, b) => bySpecificity(a.glob, b.glob))
    this.placeOf = memoize((path) => {
      if (!isWithin(root, path)) return undefined
      const relative = relativePath(root, path)
      for (const { layer, glob } of this.claims) {
        const values = glob.pattern().exec(relative)?.slice(1)
        if (values === undefined) continue
        const domain = glob.captures
          .map((name, index) => [name, values[index]])
          .filter(([, value]) => value !== undefined)
        return { layer, domain: Object.fromEntries(domain), isEntry: entryMatcher(layer)(relative) }
      }
      return undefined
    })
  }

  /** The other layers that one may import, within a domain or shared. */
  allowedFor(layer: Layer): Layer[] {
    return this.layers.filter((other) => other !== layer && this.#allows(layer, other))
  }

  objectionTo(from: Place, to: Place): Objection | undefined {
    const crosses = crossesDomains(from, to)
    if (crosses && from.layer.acrossDomains?.includes(to.layer.name)) return undefined
    if (from.layer === to.layer || this.#allows(from.layer, to.layer)) return crosses ? 'domain' : undefined
    return this.layers.indexOf(to.layer) < this.layers.indexOf(from.layer) ? 'upward' : 'unlisted'
  }

  /** The shortest chain of layers by which one can reach another, both included. */
  routeBetween(from: Layer, to: Layer): Layer[] | undefined {
    const routes = new Map([[from, [from]]])
    for (const [layer, route] of routes) {
      for (const next of this.allowedFor(layer)) if (!routes.has(next)) routes.set(next, [...route, next])
    }
    return routes.get(to)
  }

  #allows(from: Layer, to: Layer): boolean {
    return from.mayImport?.includes(to.name) ?? this.layers.indexOf(to) > this.layers.indexOf(from)
  }
}

const layerings = oncePer((layers: readonly Layer[]) => memoize((root) => new Layering(layers, root)))

export function layeringOf(layers: readonly Layer[], root: string): Layering {
  return layerings(layers)(root)
}

export function crossesDomains(from: Place, to: Place): boolean {
  return Object.entries(from.domain).some(([capture, name]) => (to.domain[capture] ?? name) !== name)
}

/** Whether an import reaches into a layer from outside it, other than through its entry. */
export function bypassesEntry(from: Place | undefined, to: Place): boolean {
  return !to.isEntry && (from?.layer !== to.layer || crossesDomains(from, to))
}

/** The layer's name, with its domain if it has one: "repo of cart". */
export function nameOfPlace({ layer, domain }: Place): string {
  const names = Object.values(domain)
  return names.length === 0 ? layer.name : `${layer.name} (${names.join('/')})`
}

/** Whether a layer's `deny` covers a package or a built-in, written without `node:` and with any subpath. */
export function denies(layer: Layer, module: string, isBuiltin: boolean): boolean {
  return denyPatterns(layer).some((pattern) => pattern.test(module) || (isBuiltin && pattern.test(`node:${module}`)))
}

/** An item of `deny` as a regular expression without `^`. It covers subpaths, and `*` stands for any text. */
export function denySource(item: string): string {
  return `${item.split(/\*+/).map(escapeRegExp).join('.*')}(?:/|$)`
}

const denyPatterns = oncePer(({ deny = [] }: Layer) => deny.map((item) => safeRegExp(`^${denySource(item)}`)))

const entryMatcher = oncePer(({ entry = ['**'] }: Layer) => layerMatcher(entry))
