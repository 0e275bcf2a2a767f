import { once, oncePer } from '../memo.js'
import type { Listing, StoredEntry } from './entry.js'

/** New entries by path; undefined deletes. */
export type Amendments = ReadonlyMap<string, StoredEntry | undefined>

/** A listing as its difference from another, so that neither making nor comparing it costs a pass over all files. */
class Amended implements Listing {
  readonly #whole = once(() => {
    const whole = new Map(this.origin)
    for (const [path, entry] of this.amendments) {
      if (entry) whole.set(path, entry)
      else whole.delete(path)
    }
    return whole
  })

  constructor(
    readonly origin: Listing,
    readonly amendments: Amendments,
  ) {}

  get(path: string): StoredEntry | undefined {
    return this.amendments.has(path) ? this.amendments.get(path) : this.origin.get(path)
  }

  has(path: string): boolean {
    return this.get(path) !== undefined
  }

  get size(): number {
    return this.#whole().size
  }

  readonly keys: Listing['keys'] = () => shapeOf(this).keys()
  readonly values: Listing['values'] = () => this.#whole().values()
  readonly entries: Listing['entries'] = () => this.#whole().entries()
  readonly forEach: Listing['forEach'] = (visit, self) => this.#whole().forEach(visit, self)
  readonly [Symbol.iterator]: Listing['entries'] = this.entries

  /** A plain listing with the same paths and kinds. */
  shape(): Listing {
    const onlyEdits = [...this.amendments].every(([path, entry]) => entry?.kind === this.origin.get(path)?.kind)
    return onlyEdits ? this.origin : this.#whole()
  }
}

export function amend(listing: Listing, amendments: Amendments): Listing {
  if (amendments.size === 0) return listing
  return new Amended(originOf(listing), new Map([...amendmentsOf(listing), ...amendments]))
}

/** Listings that differ only in the content of files have one shape, and can share what is derived from paths. */
export const shapeOf = oncePer((listing: Listing): Listing => (listing instanceof Amended ? listing.shape() : listing))

/** The paths at which two listings differ. */
export function differingPaths(a: Listing, b: Listing): string[] {
  const candidates =
    originOf(a) === originOf(b) ? [...amendmentsOf(a).keys(), ...amendmentsOf(b).keys()] : [...a.keys(), ...b.keys()]
  const differs = (path: string): boolean => {
    const [left, right] = [a.get(path), b.get(path)]
    return left?.id !== right?.id || left?.kind !== right?.kind
  }
  return [...new Set(candidates.filter(differs))]
}

function originOf(listing: Listing): Listing {
  return listing instanceof Amended ? listing.origin : listing
}

function amendmentsOf(listing: Listing): Amendments {
  return listing instanceof Amended ? listing.amendments : new Map()
}
