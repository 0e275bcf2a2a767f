// Follows a call of a package manager or a task runner into package scripts.
import {
  childOf,
  folderOf,
  globMatcher,
  isRecord,
  isTestData,
  isUnreadable,
  isVendored,
  isWithin,
  joinPath,
  memoize,
  nameOf,
  oncePer,
  parseJsonc,
  shellWord,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { mute } from './call.js'
import { enter, type Follow, type Place, type ReachedCall } from './place.js'
import { type Request, requestOf } from './requests.js'

const MANIFEST = 'package.json'

export const quote = (words: readonly string[]): string => words.map(shellWord).join(' ')

/** For a reader, who needs quotes only around spaces. */
export const quoteSpaced = (words: readonly string[]): string =>
  words.map((word) => (/\s/.test(word) ? shellWord(word) : word)).join(' ')

const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {})

const jsonIn = oncePer((snapshot: Snapshot) =>
  memoize((path): Record<string, unknown> => {
    try {
      return recordOf(parseJsonc(snapshot.peek(path) ?? '{}'))
    } catch (error) {
      if (isUnreadable(error)) return {}
      throw error
    }
  }),
)

const manifestsIn = oncePer(({ files }: Snapshot) =>
  files.filter((path) => nameOf(path) === MANIFEST && !isVendored(path) && !isTestData(path)),
)

function scriptsIn(folder: string, { snapshot }: Place): Map<string, string> {
  const scripts = Object.entries(recordOf(jsonIn(snapshot)(childOf(folder, MANIFEST)).scripts))
  return new Map(scripts.map(([name, text]) => [name, String(text)]))
}

/** What a package's script runs, with its `pre` and `post` scripts. */
export function followScript(
  folder: string,
  name: string,
  args: readonly string[],
  place: Place,
  follow: Follow,
): ReachedCall[] {
  const scripts = scriptsIn(folder, place)
  if (!scripts.has(name)) return []
  return [`pre${name}`, name, `post${name}`].flatMap((step) => {
    const [text, inner] = [scripts.get(step), enter(place, childOf(folder, MANIFEST), step, folder)]
    return text && inner ? follow(step === name ? `${text} ${quote(args)}` : text, inner) : []
  })
}

/** Undefined for a program that runs no scripts, and for a script that is out of sight. */
export function followPackages(call: ReachedCall, follow: Follow): ReachedCall[] | undefined {
  const { program, args, snapshot } = call
  const home = upwardFrom(call.folder).find((folder) => snapshot.entries.has(childOf(folder, MANIFEST))) ?? call.folder
  const isShorthand = program === 'nr' || (program === 'node' && args[0] === '--run')
  const request = isShorthand
    ? requestOf('pnpm', ['run', ...args.slice(Number(program === 'node'))])
    : requestOf(program, args)
  if (request) return followRequest(request, home, call, follow)
  if (program === 'turbo') return followTurbo(args, home, call, follow)
  const tasks = args.filter((word) => !word.startsWith('-'))
  const matching = (task: string): ReachedCall[] => {
    const [pattern = '', ...rest] = task.split(/\s+/).filter((word) => word !== '--')
    const names = [...scriptsIn(home, call).keys()].filter((name) => matchesName(pattern, name))
    return names.flatMap((name) => followScript(home, name, rest, call, follow))
  }
  if (/^(?:run-[sp]|npm-run-all2?)$/.test(program)) return tasks.flatMap(matching)
  if (/^(?:start-server-and-test|start-test|server-test)$/.test(program)) {
    const test = tasks.length > 2 ? (tasks.at(-1) ?? '') : 'test'
    return scriptsIn(home, call).has(test) ? matching(test) : follow(test, call)
  }
  if (program !== 'concurrently') return undefined
  return tasks.flatMap((task) => (/^\w+:\S/.test(task) ? matching(task.replace(/^\w+:/, '')) : follow(task, call)))
}

function followRequest(request: Request, home: string, call: ReachedCall, follow: Follow): ReachedCall[] {
  const {
    names: [name = ''],
    args,
    packages,
    isProgram,
    isLenient,
  } = request
  const start = joinPath(home, request.folder ?? '.') ?? home
  return (packages.length > 0 ? membersOf(start, packages, call) : [start]).flatMap((folder) => {
    if (isProgram !== 'yes' && scriptsIn(folder, call).has(name)) return followScript(folder, name, args, call, follow)
    if (isProgram !== 'yes' && (packages.length > 0 || isLenient)) return []
    if (!isProgram || name.includes(':')) return { ...call, folder, args: [name, ...args] }
    const launchers = [...call.launchers, [call.program]]
    const words = [...(/\.\w+$/.test(name) ? ['node'] : []), name, ...args]
    return follow(quote(words), { ...call, folder }).map((inner) => ({ ...inner, launchers }))
  })
}

function matchesName(pattern: string, name: string): boolean {
  const flat = (text: string): string => text.replace(/[/:]/g, '~')
  return pattern === name || (/[*{]/.test(pattern) && globMatcher([flat(pattern).replace(/\*+/g, '*')])(flat(name)))
}

/** The folders of the packages below a root that some filters choose. */
function membersOf(root: string, filters: readonly string[], { snapshot }: Place): string[] {
  const paths = manifestsIn(snapshot).filter((path) => isWithin(root, path) && folderOf(path) !== root)
  snapshot.preload(paths)
  const matches = (filter: string, path: string): boolean => {
    const pattern = filter.replace(/^!|\^?\.\.\.\^?/g, '').replace(/^\{(\..*)\}$/, '$1')
    const name = String(jsonIn(snapshot)(path).name ?? '')
    if (/[[$]|^\*$/.test(pattern)) return true
    return (
      matchesName(pattern, name) || pattern === nameOf(name) || (pattern !== '' && globMatcher([pattern], root)(path))
    )
  }
  const [excluding, including] = [true, false].map((sign) => filters.filter((one) => one.startsWith('!') === sign))
  return paths
    .filter((path) => !including?.length || including.some((filter) => matches(filter, path)))
    .filter((path) => !excluding?.some((filter) => matches(filter, path)))
    .map(folderOf)
}

function followTurbo(words: readonly string[], home: string, outer: Place, follow: Follow): ReachedCall[] {
  const file = ['turbo.json', 'turbo.jsonc']
    .map((name) => childOf(home, name))
    .find((path) => outer.snapshot.entries.has(path))
  const config = file === undefined ? {} : jsonIn(outer.snapshot)(file)
  const tasks = recordOf(config.tasks ?? config.pipeline)
  const divider = words.includes('--') ? words.indexOf('--') : words.length
  const own = words.slice(0, divider).flatMap((word) => (word.startsWith('-') ? word.split(/=(.*)/s, 2) : word))
  const follows =
    (flag: RegExp) =>
    (_: string, at: number): boolean =>
      flag.test(own[at - 1] ?? '')
  const filters = own.filter(follows(/^(?:--filter|-F)$/))
  const asked = own.filter(
    (word, at) => !/^-|^run$/.test(word) && !follows(/^(?:--filter|-F|--concurrency|--cache-dir)$/)(word, at),
  )
  const wanted = new Set(asked)
  for (const task of wanted)
    for (const needed of [recordOf(tasks[task]).dependsOn ?? []].flat()) wanted.add(String(needed).replace('^', ''))

  const isDry = own.some((word) => word.startsWith('--dry'))
  const place = mute({ ...outer, trail: [...outer.trail, file ?? []].flat() }, isDry && { by: 'turbo-flag' })
  return [...wanted].flatMap((task) => {
    const [owner, name = ''] = task.includes('#') ? task.split('#') : [undefined, task]
    const members = owner === '//' ? [] : membersOf(home, owner === undefined ? filters : [owner], place)
    const inRoot = owner === '//' || `//#${name}` in tasks || membersOf(home, [], place).length === 0
    const passed = asked.includes(task) ? words.slice(divider + 1) : []
    return [...(inRoot ? [home] : []), ...members].flatMap((folder) =>
      followScript(folder, name, passed, place, follow),
    )
  })
}
