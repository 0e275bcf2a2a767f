// What pyproject.toml, setup.cfg and requirements files say.
import { childOf, folderOf, joinPath, memoize, nameOf, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { formatOf } from '../../settings/formats.js'
import { dig, entriesOf, linesOf, listOf, stringsOf, tableOf, textOf } from '../../settings/value.js'
import { normalize } from './names.js'

export interface Requirement {
  readonly name: string
  readonly isUnbounded: boolean
  /** It is installed with the project itself, and not by an extra or a group. */
  readonly isMain: boolean
  /** It comes from a folder. */
  readonly isLocal?: boolean
}

export interface Manifest {
  readonly path: string
  readonly name?: string
  readonly requirements: readonly Requirement[]
  /** It lists the project's dependencies (`all`), leaves some to code or to other files, or is only about tools. */
  readonly lists: 'all' | 'some' | 'none'
  /** The folders that it puts on the module path. */
  readonly roots: readonly string[]
  /** Packages that lie in a folder of another name. */
  readonly renamed: readonly (readonly [name: string, folder: string])[]
  /** Each as `module:name` or `module`. */
  readonly entryPoints: readonly string[]
}

const MANIFEST = /(?:^|\/)(?:pyproject\.toml|setup\.cfg|(?:\w+-)?requirements[^/]*\.txt|requirements\/[^/]+\.txt)$/

export const isManifest = (path: string): boolean => MANIFEST.test(path)

export const manifestAt = oncePer((snapshot: Snapshot) =>
  memoize((path): Manifest => {
    if (path.endsWith('.txt')) return readRequirements(path, snapshot.peek(path))
    const content = snapshot.facts(formatOf(path), path)
    if (content === undefined) return readRequirements(path, undefined)
    return path.endsWith('.toml') ? readPyproject(path, content) : readSetup(path, content)
  }),
)

export const manifestsIn = oncePer((snapshot: Snapshot) =>
  memoize((folder): readonly Manifest[] =>
    [folder, childOf(folder, 'requirements')]
      .flatMap((place) => snapshot.children(place).map((name) => childOf(place, name)))
      .filter((path) => isManifest(path) && snapshot.kindOf(path) === 'file')
      .map(manifestAt(snapshot)),
  ),
)

/** Nearest first. */
export function manifestsAbove(snapshot: Snapshot, folder: string): Manifest[] {
  return upwardFrom(folder).flatMap(manifestsIn(snapshot))
}

/** A requirement as PEP 508 spells it. Options, paths and bare URLs give none. */
function requirementIn(line: string, isMain: boolean): Requirement[] {
  const [spec = ''] = line.split(/[;#]/, 1)
  const match = /^([a-z\d][\w.-]*)(?:\[[^\]]*\])?($|[<>=!~@(].*)/i.exec(spec.replace(/\s/g, ''))
  const [, name, range = ''] = match ?? []
  if (name === undefined || /\.(?:whl|zip|gz)$/.test(name)) return []
  return [{ name, isUnbounded: range === '', isMain, isLocal: /^@(?:file:|\.|\{root)/.test(range) }]
}

const requirementsIn = (value: unknown, isMain = false): Requirement[] =>
  linesOf(value).flatMap((line) => requirementIn(line, isMain))
const valuesOf = (value: unknown): unknown[] => entriesOf(value).map(([, one]) => one)
const placesIn = (manifest: string, paths: readonly string[]): string[] =>
  paths.flatMap((path) => joinPath(folderOf(manifest), path) ?? [])

function readRequirements(path: string, text: string | undefined): Manifest {
  const lines = (text ?? '').split('\n').filter((line) => !/^\s*(?:#|--|$)/.test(line))
  // The output of `pip freeze` or of a compiler pins what its dependencies need too.
  const isFrozen = lines.every((line) => line.includes('==')) || text?.includes('# via')
  const isMain = !isFrozen && nameOf(path) === 'requirements.txt' && !/(?:^|\/)docs?\//.test(path)
  const requirements = requirementsIn(lines, isMain)
  const lists = text !== undefined && requirements.length === lines.length ? 'all' : 'some'
  return { path, requirements, lists, roots: [], renamed: [], entryPoints: [] }
}

/** Setuptools' `package_dir`, in which the empty name stands for all packages. */
function layoutOf(path: string, folders: [string, unknown][], roots: string[]): Pick<Manifest, 'roots' | 'renamed'> {
  const places = folders.flatMap(([name, to]) => placesIn(path, stringsOf(to)).map((place) => [name, place] as const))
  return {
    roots: [...places.flatMap(([name, place]) => (name === '' ? place : [])), ...placesIn(path, roots)],
    renamed: places.filter(([name]) => name !== ''),
  }
}

function readSetup(path: string, content: unknown): Manifest {
  const main = dig(content, 'options', 'install_requires')
  const pairsIn = (value: unknown): [string, string][] =>
    linesOf(value).map((line) => [line.split('=')[0]?.trim() ?? '', line.slice(line.indexOf('=') + 1).trim()])
  const lists = textOf(main)?.startsWith('file:') ? 'some' : 'all'
  return {
    path,
    name: textOf(dig(content, 'metadata', 'name')),
    requirements: [...requirementsIn(main, true), ...requirementsIn(valuesOf(dig(content, 'options.extras_require')))],
    lists: main === undefined ? 'none' : lists,
    ...layoutOf(path, pairsIn(dig(content, 'options', 'package_dir')), [
      ...linesOf(dig(content, 'options.packages.find', 'where')),
    ]),
    entryPoints: pairsIn(valuesOf(dig(content, 'options.entry_points'))).map(([, target]) => target),
  }
}

function readPyproject(path: string, content: unknown): Manifest {
  const project = tableOf(dig(content, 'project'))
  const tool = (keys: string): unknown => dig(content, 'tool', ...keys.split('.'))
  const groups = [
    ...[project['optional-dependencies'], dig(content, 'dependency-groups'), tool('pdm.dev-dependencies')].flatMap(
      valuesOf,
    ),
    tool('uv.dev-dependencies'),
    ...valuesOf(tool('hatch.envs')).flatMap((env) => [dig(env, 'dependencies'), dig(env, 'extra-dependencies')]),
  ]
  const poetryGroups = valuesOf(tool('poetry.group')).map((group) => dig(group, 'dependencies'))
  const sources = new Map(entriesOf(tool('uv.sources')).map(([name, source]) => [normalize(name), listOf(source)]))
  const requirements = [
    ...requirementsIn(project.dependencies, true),
    ...groups.flatMap((group) => requirementsIn(group)),
    ...poetryRequirementsIn(tool('poetry.dependencies'), true),
    ...[tool('poetry.dev-dependencies'), ...poetryGroups].flatMap((group) => poetryRequirementsIn(group, false)),
  ].map((one) => {
    const has = (...keys: string[]): boolean =>
      sources.get(normalize(one.name))?.some((source) => keys.some((key) => dig(source, key))) ?? false
    const isLocal = one.isLocal === true || has('workspace', 'path')
    return { ...one, isLocal, isUnbounded: one.isUnbounded && !has('git', 'url') }
  })

  const hatch = (key: string): string[] =>
    [tool(`hatch.build.${key}`), tool(`hatch.build.targets.wheel.${key}`)].flatMap(stringsOf)
  const roots = [
    ...['setuptools.packages.find.where', 'pdm.build.package-dir', 'uv.build-backend.module-root'].map(tool),
    ...['maturin.python-source', 'pytest.ini_options.pythonpath', 'pytest.pythonpath'].map(tool),
    ...listOf(tool('poetry.packages')).map((one) => dig(one, 'from')),
    hatch('packages').map(folderOf),
    hatch('sources'),
  ].flatMap(stringsOf)
  const entryTables = [project.scripts, project['gui-scripts'], tool('poetry.scripts')].concat(
    [project['entry-points'], tool('poetry.plugins')].flatMap(valuesOf),
  )
  const isDynamic = stringsOf(project.dynamic).some((key) => key.endsWith('dependencies'))
  const isListed = (project.dependencies ?? tool('poetry.dependencies')) === undefined ? 'none' : 'all'
  return {
    path,
    name: textOf(project.name ?? tool('poetry.name')),
    requirements,
    lists: isDynamic ? 'some' : isListed,
    ...layoutOf(path, entriesOf(tool('setuptools.package-dir')), roots),
    entryPoints: stringsOf(entryTables.flatMap(valuesOf)),
  }
}

function poetryRequirementsIn(table: unknown, isMain: boolean): Requirement[] {
  return entriesOf(table)
    .filter(([name]) => name !== 'python')
    .map(([name, value]) => ({
      name,
      isUnbounded: (dig(value, 'version') ?? value) === '*',
      isMain: isMain && dig(value, 'optional') !== true,
      isLocal: dig(value, 'path') !== undefined,
    }))
}
