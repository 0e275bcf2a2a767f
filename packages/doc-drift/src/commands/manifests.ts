import {
  escapeRegExp,
  folderOf,
  isRecord,
  isUnreadable,
  joinPath,
  memoize,
  nameOf,
  oncePer,
  parseJsonc,
  type Snapshot,
} from '@jidoka/core'
import type { Runner } from './calls.js'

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

export const MANIFEST_NAMES: Record<Runner, readonly string[]> = {
  npm: ['package.json'],
  make: ['GNUmakefile', 'makefile', 'Makefile'],
  just: ['justfile', 'Justfile', '.justfile', 'JUSTFILE'],
}

const MAX_LINE = 2000
const ANY_NAME = /^/
const MAKE_RULE = /^([^\s:#=][^:#=]*)::?(?![:=])/
const MAKE_INCLUDE = /^ *([-s]?)include +([^# ][^#]*)/
const JUST_RECIPE = /^(?:alias +([\w-]+) *:=|@?([A-Za-z_][\w-]*)(?:\s[^:]*|\s.*["')]\s*)?:(?!=))/
const JUST_IMPORT = /^import(\??) +["']([^"']+)/
const JUST_MODULE = /^mod\?? +([\w-]+)/

export function runnerOf(path: string): Runner | undefined {
  const name = nameOf(path)
  if (name === 'package.json') return 'npm'
  if (MANIFEST_NAMES.make.includes(name) || /\.(?:mk|make)$|^Makefile\./.test(name)) return 'make'
  return MANIFEST_NAMES.just.includes(name) || name.endsWith('.just') ? 'just' : undefined
}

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
    runner === 'npm'
      ? line.includes(`"${name}":`)
      : (runner === 'just' ? justNames(line) : makeNames(line)).includes(name)
  return lines.some((line) => line.length <= MAX_LINE && defines(line))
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

/** A Makefile or a justfile, with those that it includes. */
function readRecipes(snapshot: Snapshot, path: string): Manifest {
  const isJust = runnerOf(path) === 'just'
  const [targets, files] = [new Map<string, string>(), new Set([path])]
  const [patterns, computed]: [RegExp[], RegExp[]] = [[], []]
  for (const file of files) {
    let current: string[] = []
    for (const line of (snapshot.peek(file) ?? '').replaceAll('\\\n', ' ').split('\n')) {
      if (/^\s/.test(line)) for (const name of current) targets.set(name, `${targets.get(name)}${line.trim()}\n`)
      if (line.startsWith('\t') || line.length > MAX_LINE) continue
      const [, optional, list] = (isJust ? JUST_IMPORT : MAKE_INCLUDE).exec(line) ?? []
      for (const name of list?.trim().split(/\s+/) ?? []) {
        const included = joinPath(folderOf(isJust ? file : path), name)
        if (included !== undefined && snapshot.kindOf(included) === 'file') files.add(included)
        else if (!optional || /[$*]/.test(name)) computed.push(ANY_NAME)
      }
      const names = isJust ? justNames(line) : makeNames(line)
      if (names.length > 0) current = names.filter((name) => !/[%$]/.test(name))
      for (const name of names) {
        if (name.includes('$')) computed.push(patternOf(name))
        else if (name.includes('%')) patterns.push(patternOf(name))
        else if (!targets.has(name)) targets.set(name, '')
      }
    }
  }
  return { targets, patterns, computed }
}

function justNames(line: string): string[] {
  const module = JUST_MODULE.exec(line)?.[1]
  if (module !== undefined) return [module, `${module}::%`]
  const [, alias, recipe] = JUST_RECIPE.exec(line) ?? []
  return [alias ?? recipe ?? []].flat()
}

function makeNames(line: string): string[] {
  if (line.startsWith('.DEFAULT:')) return ['%']
  if (line.includes('$(eval ')) return ['$']
  return (
    MAKE_RULE.exec(line)?.[1]
      ?.replace(/\$[({][^)}]{0,200}[)}]/g, '$')
      .trim()
      .split(/\s+/) ?? []
  )
}

/** `%` and a variable stand for anything. */
function patternOf(name: string): RegExp {
  const parts = name.split(/[%$]+/).map(escapeRegExp)
  return new RegExp(`^${parts[0]}.*${parts.at(-1)}$`)
}
