// What the runners' config files say about a test file. Only what they spell out is read.
import { childOf, folderOf, globMatcher, isUnreadable, memoize, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { resolveImport } from '@jidoka/syntax/resolve'
import { textIn } from '../../program/build.js'
import type { Expression } from '../../program/form.js'
import { type Node, walk } from '../../program/walk.js'
import { FRAMEWORKS } from './frameworks/index.js'
import { lower } from './statements.js'

interface RunnerConfig {
  /** Undefined where it does not spell out which files it runs. */
  readonly runs: ((path: string) => boolean) | undefined
  readonly setUpFiles: readonly string[]
}

/** Blocks whose own `include` is about other files than tests. */
const OTHER_BLOCKS = /^(coverage|optimizeDeps|deps|typecheck|benchmark|plugins|build|css|esbuild|server|ssr)$/
/** Keys that bring in further tests, or move the folder that globs start from. */
const WIDENING = ['projects', 'workspace', 'root', 'rootDir', 'dir', 'extends', 'preset']

/** The values of each key, at any depth. */
function settingsIn(nodes: readonly Node[], found = new Map<string, Expression[]>()): Map<string, Expression[]> {
  walk(nodes, (node) => {
    if (node.kind !== 'record') return true
    for (const { key, value } of node.fields) {
      const word = textIn(key) ?? ''
      if (OTHER_BLOCKS.test(word)) continue
      found.set(word, [...(found.get(word) ?? []), ...(value.kind === 'list' ? value.items : [value])])
      settingsIn([value], found)
    }
    return false
  })
  return found
}

function readConfig(snapshot: Snapshot, folder: string, name: string): RunnerConfig | [] {
  const keys = FRAMEWORKS.find(({ config }) => config?.name.test(name))?.config
  if (keys === undefined) return []
  const path = childOf(folder, name)
  const settings = settingsIn(keys.include ? bodyOf(snapshot, path) : [])
  const textsOf = (key: string): (string | undefined)[] =>
    (settings.get(key) ?? []).map((value) => textIn(value)?.replace(/^(<rootDir>|\.)\//, ''))
  const globs = textsOf(keys.include ?? '')
  const isSpelt =
    globs.length > 0 && globs.every((glob) => glob !== undefined) && !WIDENING.some((key) => settings.has(key))
  const setUpFiles = (keys.setUp ?? []).flatMap(textsOf).flatMap((file) => {
    const found = file === undefined ? undefined : resolveImport(snapshot, path, `./${file}`)
    return found?.kind === 'file' ? found.path : []
  })
  return { runs: isSpelt ? globMatcher(globs, folder) : undefined, setUpFiles }
}

function bodyOf(snapshot: Snapshot, path: string): readonly Node[] {
  const text = snapshot.peek(path) ?? ''
  try {
    return path.endsWith('.json')
      ? lower({ text: `(${text})`, extension: '.js' }).body
      : lower({ text, extension: '.ts' }).body
  } catch (error) {
    if (isUnreadable(error)) return []
    throw error
  }
}

const configsIn = oncePer((snapshot: Snapshot) =>
  memoize((folder) => snapshot.children(folder).flatMap((name) => readConfig(snapshot, folder, name))),
)

const configsAbove = (snapshot: Snapshot, path: string): RunnerConfig[] =>
  upwardFrom(folderOf(path)).flatMap(configsIn(snapshot))

/** Undefined unless every runner's config above the file spells out which files it runs. */
export function isRunByConfig(snapshot: Snapshot, path: string): boolean | undefined {
  const configs = configsAbove(snapshot, path)
  if (configs.some(({ runs }) => runs?.(path))) return true
  return configs.length > 0 && configs.every(({ runs }) => runs) ? false : undefined
}

export function setUpFilesOf(snapshot: Snapshot, path: string): string[] {
  return configsAbove(snapshot, path).flatMap(({ runs, setUpFiles }) => (runs?.(path) === false ? [] : setUpFiles))
}
