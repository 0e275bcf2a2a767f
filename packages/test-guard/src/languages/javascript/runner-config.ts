// What the runners' config files say about a test file. Only what they spell out is read.
import {
  type Change,
  childOf,
  defineFacts,
  folderOf,
  globMatcher,
  isUnreadable,
  isWithin,
  joinPath,
  memoize,
  nameOf,
  pathsBelow,
  oncePer,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { resolveImport } from '@jidoka/syntax/resolve'
import { matchesText } from '../../model/patterns.js'
import { regex } from '../../model/term.js'
import { textIn } from '../../program/build.js'
import type { Expression } from '../../program/form.js'
import { type Node, walk } from '../../program/walk.js'
import type { ConfigKeys } from './frameworks/framework.js'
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
/** A script that gives a runner its own settings or files, or starts one whose config is not read. */
const OTHER_RUNS =
  /\b(?:jest|vitest|playwright)\b.* (?:-c|--(?:config|dir|root|project|test[A-Z]))|\bmocha +[^\s&]|--test\b|\b(?:ava|tape?|uvu|jasmine|karma|wdio|tsd|tstyche|bun test|deno test)\b/
const ABOUT_RUN =
  /^(reporters?|coverage\w*|collectCoverage\w*|retries|retry|\w*[wW]orkers|fullyParallel|forbidOnly|\w*[tT]imeout|output(Dir|File)|trace|video|screenshot|verbose|silent|bail)$/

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

/** `isPlain` says that no script gives a runner other settings, without which only a list of globs is trusted. */
function configOf(
  snapshot: Snapshot,
  path: string,
  keys: ConfigKeys,
  body: readonly Node[],
  isPlain: boolean,
): RunnerConfig {
  const [folder, settings] = [folderOf(path), settingsIn(body)]
  const textsOf = (key = ''): (string | undefined)[] =>
    (settings.get(key) ?? []).map((value) => textIn(value)?.replace(/^(<rootDir>|\.)\//, ''))
  const setUpFiles = (keys.setUp ?? []).flatMap(textsOf).flatMap((file) => {
    const found = file === undefined ? undefined : resolveImport(snapshot, path, `./${file}`)
    return found?.kind === 'file' ? found.path : []
  })
  if (keys.setUpFolder)
    setUpFiles.push(
      ...pathsBelow(childOf(folder, keys.setUpFolder), snapshot.files).filter((one) => /\.[jt]sx?$/.test(one)),
    )

  const [listed, patterns, roots] = [textsOf(keys.include), textsOf(keys.pattern), textsOf(keys.root)]
  const isOwn = (key: string): boolean =>
    key === keys.root ||
    (key === 'projects' && !!keys.hasInlineProjects && listed.length + textsOf(keys.exclude).length === 0)
  const isSpelt =
    ![...listed, ...patterns, ...roots].includes(undefined) &&
    roots.length < 2 &&
    !WIDENING.some((key) => settings.has(key) && !isOwn(key))
  const root = joinPath(folder, roots[0] ?? '')
  const globs = listed.length > 0 ? listed.flatMap((glob) => glob ?? []) : keys.defaults
  if (!isSpelt || root === undefined || !globs || !(isPlain || (keys.setUp && listed.length > 0 && roots.length === 0)))
    return { runs: undefined, setUpFiles }
  const isExcluded = globMatcher(isPlain ? textsOf(keys.exclude).flatMap((glob) => glob ?? []) : [], root)
  // A glob without a folder may be meant for any depth.
  const isListed = globMatcher(
    globs.map((glob) => (keys.setUp || glob.includes('/') ? glob : `**/${glob}`)),
    root,
  )
  const matches = (file: string): boolean =>
    isWithin(root, file) && patterns.some((source = '') => matchesText(regex(source), `/${file}`))
  return { runs: (file) => (patterns.length > 0 ? matches(file) : isListed(file)) && !isExcluded(file), setUpFiles }
}

/** Those of a folder's config files, and of the runners that its package.json starts without one. */
function configsOf(snapshot: Snapshot, folder: string): RunnerConfig[] {
  const manifest = childOf(folder, 'package.json')
  const settings = settingsIn(snapshot.entries.has(manifest) ? bodyOf(snapshot, manifest) : [])
  const scripts = [...settingsIn(settings.get('scripts') ?? []).values()].flat().map(textIn).join('\n')
  const isPlain = !OTHER_RUNS.test(scripts)
  return FRAMEWORKS.flatMap(({ config: keys, exportsUsualWords }) => {
    if (keys === undefined) return []
    const paths = snapshot.children(folder).flatMap((name) => (keys.name.test(name) ? childOf(folder, name) : []))
    if (paths.length === 0 && keys.command && new RegExp(`\\b${keys.command}\\b`).test(scripts)) {
      const own = (settings.get(keys.command) ?? []).filter(({ kind }) => kind === 'record')
      return isPlain ? configOf(snapshot, manifest, keys, own, true) : []
    }
    return paths.map((path) => {
      const body = keys.include ? bodyOf(snapshot, path) : []
      // What it imports may hold further settings.
      const isBorrowed = (node: Node): boolean =>
        node.kind === 'import' &&
        !/^(node:|path$|dotenv)/.test(node.specifier) &&
        !exportsUsualWords?.test(node.specifier)
      let isWhole = body.length > 0
      walk(body, (node) => (isWhole &&= !isBorrowed(node)))
      return configOf(snapshot, path, keys, body, isPlain && isWhole)
    })
  })
}

/** A runner's config changes only in how tests are run and reported, which cannot move a result. */
export function changesOnlyTheRun(path: string, { base, head }: Change): boolean {
  if (!FRAMEWORKS.some(({ config }) => config?.name.test(nameOf(path)))) return false
  const withoutRun = (key: string, value: unknown): unknown => {
    if (key === 'fields')
      return (value as { key: Expression }[]).filter((one) => !ABOUT_RUN.test(textIn(one.key) ?? ''))
    return key === 'at' ? undefined : typeof value === 'bigint' ? String(value) : value
  }
  const [was, is] = [base, head].map((snapshot) => JSON.stringify(bodyOf(snapshot, path), withoutRun))
  return was === is && was !== '[]'
}

/** As facts, so that the two sides of a change share it. A config that cannot be read says nothing. */
const configBody = defineFacts<readonly Node[]>({
  name: 'tests/runner-config',
  extract({ text, extension }) {
    try {
      return lower(extension === '.json' ? { text: `(${text})`, extension: '.js' } : { text, extension: '.ts' }).body
    } catch (error) {
      if (isUnreadable(error)) return []
      throw error
    }
  },
})

const bodyOf = (snapshot: Snapshot, path: string): readonly Node[] =>
  (snapshot.peek(path) === undefined ? undefined : snapshot.facts(configBody, path)) ?? []

const configsIn = oncePer((snapshot: Snapshot) => memoize((folder) => configsOf(snapshot, folder)))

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
