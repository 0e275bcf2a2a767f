// The mutants of a source file, and the probes that show which of them a test can notice.
import { excerpt, type Files, locator, memoize, once, oncePer, type Snapshot } from '@jidoka/core'
import type { TreeNode } from '@jidoka/syntax/tree-sitter'
import type { World } from './lab/lab.js'
import { languageOf } from './languages/index.js'
import { type ByKind, type Language, type Mutation, spanOf, type Splice } from './languages/language.js'

/** A larger file is generated or bundled. */
const MAX_LENGTH = 300_000

export interface Mutant extends Mutation {
  readonly path: string
  readonly line: number
  readonly original: string
  /** The named function that it is in; '' at the top of the file. */
  readonly owner: string
  /** The same for the same mutant in another version of the file. */
  readonly key: string
  /** Where the innermost probe around it starts; undefined for code that runs when the file loads. */
  readonly probe: number | undefined
}

interface Stretch<Value> {
  readonly start: number
  readonly end: number
  readonly value: Value
}

interface Source {
  readonly root: TreeNode
  readonly probes: readonly Stretch<(id: number) => readonly Splice[]>[]
  mutants(): readonly Mutant[]
  swallowers(): readonly number[]
}

const sources = oncePer((snapshot: Snapshot) =>
  memoize((path): Source | undefined => {
    const [language, text] = [languageOf(path), snapshot.peek(path)]
    return language && text !== undefined && text.length <= MAX_LENGTH ? read(language, path, text) : undefined
  }),
)

export const mutantsIn = (snapshot: Snapshot, path: string): readonly Mutant[] =>
  sources(snapshot)(path)?.mutants() ?? []

/** The lines of the handlers that swallow an error. */
export const swallowersIn = (snapshot: Snapshot, path: string): readonly number[] =>
  sources(snapshot)(path)?.swallowers() ?? []

function read(language: Language, path: string, text: string): Source {
  const root = language.parse(path, text)
  const find = <Value>(table: ByKind<Value | undefined | false>): Stretch<Value>[] =>
    root.findAll({ rule: { any: Object.keys(table).map((kind) => ({ kind })) } }).flatMap((node) => {
      const value = node.isNamed() && table[String(node.kind())]?.(node)
      return value ? { ...spanOf(node), value } : []
    })
  const inert = [...find(language.inert), ...find({ ERROR: () => true })]
  const isLive = (stretch: Stretch<unknown>): boolean => around(inert, stretch) === undefined
  const probes = find(language.probes).filter(isLive)
  function mutants(): Mutant[] {
    const [functions, locate, seen] = [find(language.functions), locator(text), new Map<string, number>()]
    const mutations = find(language.mutations)
      .filter(isLive)
      .flatMap(({ value }) => value)
    return mutations.map((mutation) => {
      const [original, owner] = [text.slice(mutation.start, mutation.end), around(functions, mutation)?.value ?? '']
      const identity = JSON.stringify([owner, original, mutation.text]).replace(/\\n| /g, '')
      const ordinal = seen.get(identity) ?? 0
      seen.set(identity, ordinal + 1)
      const probe = around(probes, mutation)?.start
      return {
        ...mutation,
        path,
        line: locate(mutation.start).line,
        original,
        owner,
        key: `${identity}${ordinal}`,
        probe,
      }
    })
  }
  const swallowers = (): number[] =>
    (language.swallows ? find(language.swallows) : []).map(({ start }) => locator(text)(start).line)
  return { root, probes, mutants: once(mutants), swallowers }
}

/** The innermost of some stretches, which are in the order of the tree. */
function around<Value>(
  stretches: readonly Stretch<Value>[],
  { start, end }: Pick<Splice, 'start' | 'end'>,
): Stretch<Value> | undefined {
  return stretches.findLast((one) => one.start <= start && end <= one.end)
}

export const overlap = (a: Mutant, b: Mutant): boolean => a.path === b.path && a.start < b.end && b.start < a.end

/** "`>=` to `>`" */
export function describeMutant({ wording, original, text }: Mutant): string {
  const shorten = (code: string): string => `\`${excerpt(code, 60)}\``
  return wording?.replace(/`([^]*)`/, (_, code: string) => shorten(code)) ?? `${shorten(original)} to ${shorten(text)}`
}

function spliced(snapshot: Snapshot, path: string, splices: readonly Splice[]): Files {
  const text = snapshot.peek(path) ?? ''
  let [result, at] = ['', 0]
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(at, splice.start) + splice.text
    at = splice.end
  }
  result += text.slice(at)
  return { [path]: languageOf(path)?.finish?.(result) ?? result }
}

const withFiles = (world: World, files: readonly Files[]): World => ({
  tests: world.tests,
  snapshot: world.snapshot.with(Object.assign({}, ...files) as Files),
})

/** The mutants must not overlap. */
export function mutated(world: World, mutants: readonly Mutant[]): World {
  const paths = [...new Set(mutants.map(({ path }) => path))]
  return withFiles(
    world,
    paths.map((path) =>
      spliced(
        world.snapshot,
        path,
        mutants.filter((one) => one.path === path),
      ),
    ),
  )
}

export interface Probed extends World {
  /** What the hits of a run say: which files it used, and whether it came to a mutant's place. */
  coverageOf(hits: readonly number[]): Coverage
}

export interface Coverage {
  readonly files: ReadonlySet<string>
  executes(mutant: Mutant): boolean
}

export function probed(world: World, paths: readonly string[]): Probed {
  const places: (readonly [path: string, start: number])[] = []
  world.snapshot.preload(paths)
  const files = paths.flatMap((path): Files[] => {
    const source = sources(world.snapshot)(path)
    if (source === undefined || source.probes.length === 0) return []
    const pairs = source.probes.map(({ start, value }) => value(places.push([path, start]) - 1))
    // At one offset, what closes an inner probe comes before what closes an outer one, and before what opens the next.
    const splices = [
      ...pairs.toReversed().flatMap((pair) => pair.slice(1)),
      ...pairs.flatMap((pair) => pair.slice(0, 1)),
    ]
    const runtime = languageOf(path)?.probeRuntime(source.root, path, places.push([path, -1]) - 1)
    return [spliced(world.snapshot, path, [...splices, ...(runtime?.splices ?? [])]), runtime?.files ?? {}]
  })
  return {
    ...withFiles(world, files),
    coverageOf(hits) {
      const passed = hits.flatMap((id) => (places[id] ? [places[id]] : []))
      const keys = new Set(passed.map((place) => place.join('\0')))
      return {
        files: new Set([...passed.map(([path]) => path), ...paths.filter((path) => !languageOf(path)?.loadsByImport)]),
        executes: ({ path, probe }) => probe === undefined || keys.has(`${path}\0${probe}`),
      }
    },
  }
}
