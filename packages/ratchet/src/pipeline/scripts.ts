import {
  childOf,
  folderOf,
  globMatcher,
  isWithin,
  joinPath,
  nameOf,
  oncePer,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { dig, entriesOf, stringsOf, textOf } from '../data/value.js'
import { looksForeign } from '../files.js'
import { runOf } from './recognize.js'
import { kindOf, namesCheck } from './programs.js'
import { enter, mute, quote, type Run, type Site } from './run.js'

const MANIFEST = 'package.json'
const OWN_COMMANDS =
  /^(?:i|install|ci|add|remove|link|pack|publish|version|config|cache|store|set|get|init|ls|list|view|why|update|up|dedupe|prune|rebuild|fetch|info)$/
const TAKES_VALUE =
  /^(?:--filter|-F|--workspace|--prefix|--dir|-C|--cwd|--scope|--concurrency|--workspace-concurrency|--cache-dir)$/

const manifestsIn = oncePer(({ files }: Snapshot) =>
  files.filter((path) => nameOf(path) === MANIFEST && !looksForeign(path)),
)

function scriptsIn(folder: string, { reader }: Site): Map<string, string> {
  const scripts = entriesOf(dig(reader.data(childOf(folder, MANIFEST)), 'scripts'))
  return new Map(scripts.map(([name, text]) => [name, textOf(text) ?? '']))
}

/** What a package's script runs, with its `pre` and `post` scripts. */
export function runsOfScript(folder: string, name: string, args: readonly string[], site: Site): Run[] {
  const scripts = scriptsIn(folder, site)
  if (!scripts.has(name)) return []
  return [`pre${name}`, name, `post${name}`].flatMap((step) => {
    const [text, inner] = [scripts.get(step), enter(site, childOf(folder, MANIFEST), step, folder)]
    return text && inner ? site.shell(step === name ? `${text} ${quote(args)}` : text, inner) : []
  })
}

/** What a package manager or a task runner starts; undefined for any other program. */
export function runsOfScriptRunner(program: string, args: readonly string[], site: Site): Run[] | undefined {
  const home = upwardFrom(site.folder).find((folder) => site.reader.has(childOf(folder, MANIFEST))) ?? site.folder
  if (/^(?:npm|pnpm|yarn|bun|lerna)$/.test(program)) return runsOfManager(program, args, home, site)
  if (program === 'node' && args[0] === '--run') return runsOfManager('npm', ['run', ...args.slice(1)], home, site)
  if (program === 'nr') return runsOfManager('pnpm', ['run', ...args], home, site)
  if (program === 'turbo') return runsOfTurbo(args, home, site)
  const tasks = args.filter((word) => !word.startsWith('-'))
  const matching = (task: string): Run[] => {
    const [pattern = '', ...rest] = task.split(/\s+/).filter((word) => word !== '--')
    const names = [...scriptsIn(home, site).keys()].filter((name) => matchesName(pattern, name))
    return names.flatMap((name) => runsOfScript(home, name, rest, site))
  }
  if (/^(?:run-[sp]|npm-run-all2?)$/.test(program)) return tasks.flatMap(matching)
  if (/^(?:start-server-and-test|start-test|server-test)$/.test(program)) {
    const test = tasks.length > 2 ? (tasks.at(-1) ?? '') : 'test'
    return scriptsIn(home, site).has(test) ? matching(test) : site.shell(test, site)
  }
  if (program !== 'concurrently') return undefined
  return tasks.flatMap((task) => (/^\w+:\S/.test(task) ? matching(task.replace(/^\w+:/, '')) : site.shell(task, site)))
}

function matchesName(pattern: string, name: string): boolean {
  const flat = (text: string): string => text.replace(/[/:]/g, '~')
  return pattern === name || (/[*{]/.test(pattern) && globMatcher([flat(pattern).replace(/\*+/g, '*')])(flat(name)))
}

/** Splits off the options that choose packages. */
function split(
  args: readonly string[],
  stopsAt: (word: string) => boolean,
): { options: [string, string][]; rest: string[] } {
  const [options, rest]: [[string, string][], string[]] = [[], []]
  for (let index = 0; index < args.length; index += 1) {
    const word = args[index] ?? ''
    if (word === '--') return { options, rest: [...rest, ...args.slice(index)] }
    if (word.startsWith('-')) {
      const [name = '', value] = word.split('=')
      options.push([name, value ?? (TAKES_VALUE.test(name) ? (args[(index += 1)] ?? '') : '')])
    } else if (stopsAt(word)) return { options, rest: [...rest, ...args.slice(index)] }
    else rest.push(word)
  }
  return { options, rest }
}

function runsOfManager(program: string, written: readonly string[], home: string, site: Site): Run[] | undefined {
  const args = written.map((word) => (program === 'npm' && word === '-w' ? '--workspace' : word))
  const isVerb = (word: string): boolean => /^(?:run|run-script|workspaces|foreach|recursive)$/.test(word)
  const { options, rest } = split(args, (word) => program !== 'npm' && !isVerb(word))
  const [first, second, ...others] = rest
  if (program === 'yarn' && first === 'workspace')
    return membersOf(home, [second ?? ''], site).flatMap((folder) =>
      site.shell(quote(['yarn', ...others]), { ...site, folder }),
    )
  const [name, ...passed] = rest
    .slice(
      Math.max(
        0,
        rest.findIndex((word) => !isVerb(word)),
      ),
    )
    .filter((word) => word !== '--')
  const isExplicit = rest.slice(0, rest.indexOf(name ?? '')).some((word) => word.startsWith('run'))
  if (name === undefined || (!isExplicit && OWN_COMMANDS.test(name) && (name !== 'ci' || program === 'npm'))) return []
  if (!isExplicit && (name === 'audit' || (program === 'bun' && name === 'test'))) return undefined

  const valuesOf = (pattern: RegExp): string[] =>
    options.filter(([option]) => pattern.test(option)).map(([, value]) => value)
  const filters = valuesOf(/^(?:--filter|-F|--workspace|--scope)$/)
  const isForAll =
    program === 'lerna' ||
    /^(?:workspaces|recursive)$/.test(first ?? '') ||
    valuesOf(/^(?:-r|--recursive|-ws|--ws|--workspaces)$/).length > 0
  const start = joinPath(home, valuesOf(/^(?:--prefix|--dir|-C|--cwd)$/)[0] ?? '.') ?? home
  const folders = isForAll || filters.length > 0 ? membersOf(start, filters, site) : [start]
  const script = name === 't' ? 'test' : name
  return folders.flatMap((folder) => {
    if (scriptsIn(folder, site).has(script)) return runsOfScript(folder, script, passed, site)
    if (name === 'exec') return site.shell(quote(passed), { ...site, folder })
    if (isForAll || filters.length > 0 || valuesOf(/^--if-present$/).length > 0) return []
    // The script is out of sight, so its name is all that there is to go by.
    const isScript =
      program === 'npm' || name.includes(':') || (namesCheck(name) && !kindOf(name) && !name.includes('.'))
    if (isScript) return runOf([program, script, ...passed], { ...site, folder })
    return site.shell(quote([...(/\.\w+$/.test(name) ? ['node'] : []), name, ...passed]), { ...site, folder })
  })
}

/** The folders of the packages below a root that some filters choose. */
function membersOf(root: string, filters: readonly string[], site: Site): string[] {
  const paths = manifestsIn(site.reader.snapshot).filter((path) => isWithin(root, path) && folderOf(path) !== root)
  site.reader.snapshot.preload(paths)
  const matches = (filter: string, path: string): boolean => {
    const pattern = filter.replace(/^!|\^?\.\.\.\^?/g, '').replace(/^\{(\..*)\}$/, '$1')
    const name = textOf(dig(site.reader.data(path), 'name')) ?? ''
    if (/[[$]/.test(pattern)) return true
    return (
      matchesName(pattern, name) || pattern === nameOf(name) || (pattern !== '' && globMatcher([pattern], root)(path))
    )
  }
  const [excluding, including] = [
    filters.filter((item) => item.startsWith('!')),
    filters.filter((item) => !item.startsWith('!')),
  ]
  return paths
    .filter((path) => including.length === 0 || including.some((filter) => matches(filter, path)))
    .filter((path) => !excluding.some((filter) => matches(filter, path)))
    .map(folderOf)
}

function runsOfTurbo(args: readonly string[], home: string, outer: Site): Run[] {
  const file = ['turbo.json', 'turbo.jsonc'].map((name) => childOf(home, name)).find((path) => outer.reader.has(path))
  const config = file === undefined ? undefined : outer.reader.data(file)
  const tasks = dig(config, 'tasks') ?? dig(config, 'pipeline')
  const { options, rest } = split(args, () => false)
  const divider = rest.includes('--') ? rest.indexOf('--') : rest.length
  const asked = rest.slice(0, divider).filter((word) => word !== 'run')
  const wanted = new Set(asked)
  for (const task of wanted)
    for (const needed of stringsOf(dig(tasks, task, 'dependsOn'))) wanted.add(needed.replace('^', ''))

  const isDry = options.some(([name]) => name.startsWith('--dry'))
  const site = mute({ ...outer, trail: [...outer.trail, file ?? []].flat() }, isDry && 'turbo only lists it')
  const filters = options.filter(([name]) => name === '--filter' || name === '-F').map(([, value]) => value)
  return [...wanted].flatMap((task) => {
    const [owner, name = ''] = task.includes('#') ? task.split('#') : [undefined, task]
    const members = owner === '//' ? [] : membersOf(home, owner === undefined ? filters : [owner], site)
    const inRoot = owner === '//' || dig(tasks, `//#${name}`) !== undefined || membersOf(home, [], site).length === 0
    const passed = asked.includes(task) ? rest.slice(divider + 1) : []
    return [...(inRoot ? [home] : []), ...members].flatMap((folder) => runsOfScript(folder, name, passed, site))
  })
}
