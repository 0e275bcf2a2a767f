import { escapeRegExp, isRecord, isUnreadable, memoize, oncePer, parseJsonc, type Snapshot } from '@jidoka/core'
import { MANIFEST_NAMES, recipesAt, recipeStartedBy, runnerOf } from '@jidoka/syntax/shell'

/** What a package.json, a Makefile or a justfile can run. */
export interface Manifest {
  /** Each name with what it runs. */
  targets: ReadonlyMap<string, string>
  /** Names that it answers to without listing them: a pattern rule's, or any if it cannot be read in full. */
  patterns: readonly RegExp[]
  /** Names that it may have, from a variable or from a file that we cannot see. */
  computed?: readonly RegExp[]
  packageName?: string
  dependencies?: readonly string[]
}

const ANY_NAME = /^/

export const manifestFilesOf = oncePer((snapshot: Snapshot) => snapshot.files.filter(runnerOf))

const manifests = oncePer((snapshot: Snapshot) =>
  memoize((path): Manifest => {
    const text = snapshot.peek(path)
    if (text === undefined) return { targets: new Map(), patterns: [ANY_NAME] }
    return runnerOf(path) === 'npm' ? readPackage(text) : readRecipes(snapshot, path)
  }),
)

export function manifestAt(snapshot: Snapshot, path: string): Manifest {
  return manifests(snapshot)(path)
}

export function offers({ targets, patterns }: Manifest, name: string): boolean {
  return targets.has(name) || patterns.some((pattern) => pattern.test(name))
}

export function mayCompute({ computed = [] }: Manifest, name: string): boolean {
  return computed.some((pattern) => pattern.test(name))
}

/** Whether a recent commit took a target of this name out of a manifest. */
export function onceListed({ history }: Snapshot, path: string, name: string): boolean {
  const runner = runnerOf(path) ?? 'npm'
  const lines = history.removedLines(MANIFEST_NAMES[runner]).get(path) ?? []
  const defines = (line: string): boolean =>
    runner === 'npm' ? line.includes(`"${name}":`) : (recipeStartedBy(line, runner)?.targets.includes(name) ?? false)
  return lines.some(defines)
}

function readPackage(text: string): Manifest {
  let json: unknown
  try {
    json = parseJsonc(text)
  } catch (error) {
    if (!isUnreadable(error)) throw error
  }
  if (!isRecord(json)) return { targets: new Map(), patterns: [ANY_NAME] }
  const entriesOf = (value: unknown): [string, unknown][] => (isRecord(value) ? Object.entries(value) : [])
  return {
    targets: new Map(entriesOf(json.scripts).map(([name, script]) => [name, String(script)])),
    patterns: [],
    packageName: typeof json.name === 'string' ? json.name : undefined,
    dependencies: [json.dependencies, json.devDependencies].flatMap(entriesOf).map(([name]) => name),
  }
}

function readRecipes(snapshot: Snapshot, path: string): Manifest {
  const { recipes, isPartial } = recipesAt(snapshot, path)
  const targets = new Map<string, string>()
  const [patterns, computed]: [RegExp[], RegExp[]] = [[], isPartial ? [ANY_NAME] : []]
  for (const { targets: names, lines } of recipes) {
    for (const name of names) {
      if (name.includes('$')) computed.push(patternOf(name))
      else if (name.includes('%')) patterns.push(patternOf(name))
      else targets.set(name, [targets.get(name) ?? '', ...lines.map((line) => `${line}\n`)].join(''))
    }
  }
  return { targets, patterns, computed }
}

/** `%` and a variable stand for anything. */
function patternOf(name: string): RegExp {
  const parts = name.split(/(?:%|\$(?:[({][^)}]*[)}])?)+/).map(escapeRegExp)
  return new RegExp(`^${parts[0]}.*${parts.at(-1)}$`)
}
