// A hash of all that a test's run depends on. Two tests with one signature make the same checks, so neither need be run.
import { isStackOverflow, oncePer } from '@jidoka/core'
import { hash } from '../model/hash.js'
import type { Term } from '../model/term.js'
import { lineageOf, type Site, type Test } from '../model/test.js'
import type { Evaluator } from './evaluator.js'
import { outlineByForm, outlineByText } from './outline.js'
import { type Reference, valueAt } from './references.js'
import type { Closure } from './runtime.js'
import type { Scope } from './scope.js'

/** One function or value, apart from the functions that it leads to. */
interface Digest {
  readonly id: number
  readonly closures: readonly Closure[]
  /** It reads a file that is found by the test's own path or title. */
  readonly isBoundToPlace: boolean
}

export interface Precision {
  /** Otherwise an import stands for itself, which is enough while no helper or path changes. */
  readonly followsImports: boolean
  /** A deferred body stands for its text. */
  readonly byText: boolean
}

export class Signatures {
  constructor(
    private readonly evaluator: Evaluator,
    private readonly precision: Precision,
    /** Test files that name a fixture or snapshot which changes. */
    private readonly readers: ReadonlySet<string>,
  ) {}

  /** Undefined for a test that has been run, or that reads files and is among `readers`. */
  of(test: Test): number | undefined {
    const grounds = this.evaluator.groundsOf(test)
    if (grounds === undefined) return undefined
    const digests = this.#digestsOf(grounds.values)
    if (digests === undefined) return undefined
    const isBoundToPlace = digests.some((digest) => digest.isBoundToPlace)
    // A text does not show all the ways in which its test reads a file.
    if ((isBoundToPlace || this.precision.byText) && this.readers.has(test.path)) return undefined
    const place = isBoundToPlace ? [test.path, ...lineageOf(test).map(({ title }) => title)] : []
    const conditions = lineageOf(test).flatMap((group) => group.conditions.map(({ when }) => when.id))
    return hash(place.join('\0'), [
      ...grounds.stubs.map(this.#hashOfText),
      ...conditions,
      ...digests.map(({ id }) => id),
    ])
  }

  /** Of a helper and all that it leads to. */
  ofHelper(helper: Term): number {
    return hash('', this.#digestsOf([helper])?.map(({ id }) => id) ?? [])
  }

  readonly #hashOfText = oncePer(({ path, range }: Site) =>
    hash(this.evaluator.snapshot.peek(path)?.slice(...range) ?? ''),
  )

  #digestsOf(values: readonly Term[]): Digest[] | undefined {
    const digests = values.map(digestOf)
    const seen = new Set<Closure>()
    try {
      for (const { closures } of digests) {
        for (const closure of closures)
          if (!seen.has(closure) && seen.add(closure)) digests.push(this.#digestOf(closure))
      }
      return digests
    } catch (error) {
      if (isStackOverflow(error)) return undefined
      throw error
    }
  }

  readonly #digestOf = oncePer(({ node, scope }: Closure): Digest => {
    const { followsImports, byText } = this.precision
    const isTextEnough = byText && !(followsImports && node.deferred?.mayHoldImport)
    const { id, references, imports, isBoundToPlace } = (isTextEnough ? outlineByText : outlineByForm)(node)
    const taken = [...(followsImports ? imports : [])].flatMap(([specifier, names]) =>
      this.evaluator.modules.helpersAmong(names, { from: scope.module.path, specifier }),
    )
    const parts = [...references.map((reference) => this.#follow(reference, scope)), ...taken.map(digestOf)]
    return {
      id: hash(followsImports ? '' : scope.module.includes.join('\0'), [id, ...parts.map((part) => part.id)]),
      closures: parts.flatMap(({ closures }) => closures),
      isBoundToPlace,
    }
  })

  #follow(reference: Reference, scope: Scope): Digest {
    const variable = scope.find(reference[0] ?? '')
    if (!this.precision.followsImports && (variable === undefined || variable.importId !== undefined)) {
      return { id: variable?.importId ?? 0, closures: [], isBoundToPlace: false }
    }
    return digestOf(valueAt(this.evaluator, reference, scope))
  }
}

const digestOf = oncePer((value: Term): Digest => {
  const closures: Closure[] = []
  const seen = new Set<Term>()
  for (let pending = [value], part; (part = pending.pop());) {
    if (!part.holdsFunction || seen.has(part)) continue
    seen.add(part)
    if (part.closure) closures.push(part.closure)
    for (const inner of part.args) pending.push(inner)
  }
  return { id: hash('', [value.id, value.place?.id ?? 0]), closures, isBoundToPlace: false }
})
