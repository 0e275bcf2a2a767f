// Which command lines reach the flags that a source file declares.
import {
  childOf,
  folderOf,
  isRecord,
  isUnreadable,
  isWithin,
  joinPath,
  memoize,
  nameOf,
  oncePer,
  parseJsonc,
  type Snapshot,
  upwardFrom,
  withoutExtension,
} from '@jidoka/core'
import { callsIn } from '@jidoka/syntax/shell'
import { languageOf } from '../code/language.js'
import { isProduct, productsOf } from './offers.js'

/** A command line, up to the word in question. */
export interface Invocation {
  program: string
  args: readonly string[]
}

const SCRIPTS = /(?:^|\/)(?:scripts?|examples?|samples?|hack|demos?|evals?|\.\w+)\/|^(?:tools|xtask)\//
const INTERPRETER = /^(?:node|tsx|ts-node|bun|deno|python[\d.]*|go|cargo|docker|podman|p?npm|yarn)$/
const ROOT_FILES = ['root.go', 'main.go', 'main.rs']
const OWN_NAME =
  /(?:\.name|\.scriptName)\(\s*["'`]([\w-]+)|\bprog(?:_name)? *= *["']([\w-]+)|#\[(?:command|clap)\([^\]]*\b(?:bin_)?name = "([\w-]+)|root\w* :?= &cobra\.Command\{\s*Use: *"([\w-]+)/gi

/** A file among scripts or examples is a program of its own, unless the product imports it. */
const standsAlone = oncePer((snapshot: Snapshot) =>
  memoize((file) => {
    if (!SCRIPTS.test(file)) return false
    const tail = withoutExtension(file).split('/').slice(-2).join('/')
    const product = productsOf(snapshot).filter((path) => !SCRIPTS.test(path))
    return languageOf(file) !== 'script' || snapshot.mentioning([`/${tail}`], product).length === 0
  }),
)

function packageAt(snapshot: Snapshot, folder: string): Record<string, unknown> {
  const text = snapshot.peek(childOf(folder, 'package.json'))
  try {
    const json = text === undefined ? undefined : parseJsonc(text)
    return isRecord(json) ? json : {}
  } catch (error) {
    if (isUnreadable(error)) return {}
    throw error
  }
}

/** The programs that the manifest of a folder installs, for code in the given language. */
function installedFrom(snapshot: Snapshot, folder: string, file: string): string[] {
  const read = (name: string): string => snapshot.peek(childOf(folder, name)) ?? ''
  const captured = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, name = '']) => name)
  const tables = (text: string, header: RegExp): string =>
    text
      .split(/^(?=\[)/m)
      .filter((one) => header.test(one))
      .join('')
  const language = languageOf(file)
  if (language === 'script') {
    const { name, bin } = packageAt(snapshot, folder)
    return [...(typeof name === 'string' ? [nameOf(name)] : []), ...(isRecord(bin) ? Object.keys(bin) : [])]
  }
  if (language === 'python')
    return [
      ...captured(tables(read('pyproject.toml'), /^\[(?:project|tool\.poetry)\.scripts\]/), /^"?([\w.-]+)"? *=/gm),
      ...captured(tables(read('pyproject.toml'), /^\[(?:project|tool\.poetry)\]/), /^name *= *["']([\w.-]+)/gm),
      ...captured(read('setup.py') + read('setup.cfg'), /(?<![\w-])([\w-]+) *= *[\w.]+:\w+/g),
    ]
  if (language === 'rust')
    return captured(tables(read('Cargo.toml'), /^\[(?:package\]|\[bin\])/), /^name *= *"([\w-]+)/gm)
  const module = captured(read('go.mod'), /^module (\S+?)(?:\/v\d+)?$/gm).map(nameOf)
  return module.length === 0 ? [] : [...module, ...snapshot.children(childOf(folder, 'cmd'))]
}

const declaredIn = (snapshot: Snapshot, file: string): string[] =>
  [...(snapshot.peek(file) ?? '').matchAll(OWN_NAME)].map((match) => match.slice(1).join(''))

const programsIn = oncePer((snapshot: Snapshot) =>
  memoize((file): ReadonlySet<string> => {
    const declared = declaredIn(snapshot, file)
    const ownFolder = /(?:^|\/)cmd\/([^/]+)\//.exec(file)?.[1]
    const isOwnMain =
      ownFolder !== undefined && snapshot.entries.has(`${file.split(`cmd/${ownFolder}/`)[0]}cmd/${ownFolder}/main.go`)
    if (isOwnMain) return new Set([ownFolder, ...declared])
    if (standsAlone(snapshot)(file)) return new Set([nameOf(file), ...declared])
    const installed = upwardFrom(folderOf(file)).flatMap((folder) => installedFrom(snapshot, folder, file))
    const asBinary = /(?:^|\/)bin\/[^/]+$/.test(file) ? [withoutExtension(nameOf(file))] : []
    const ofRoot = ROOT_FILES.flatMap((name) => declaredIn(snapshot, childOf(folderOf(file), name)))
    const named = [...asBinary, ...declared, ...ofRoot, ...installed]
    // A program that nothing names goes by its file or its folder.
    return new Set([nameOf(file), ...(named.length > 0 ? named : withoutExtension(file).split('/'))])
  }),
)

/** The names under which users run the code of a file. */
export const programsOf = (snapshot: Snapshot, file: string): ReadonlySet<string> => programsIn(snapshot)(file)

/** The arguments that the program of `file` gets from a command line. Undefined if that runs another program. */
export function argumentsFor(
  snapshot: Snapshot,
  file: string,
  { program, args }: Invocation,
): readonly string[] | undefined {
  const programs = programsOf(snapshot, file)
  const isShared = !standsAlone(snapshot)(file)
  const asModule = `/${program.replaceAll('.', '/')}`
  const isModule =
    languageOf(file) === 'python' &&
    (`/${file}`.endsWith(`${asModule}.py`) ||
      `/${file}`.endsWith(`${asModule}/__main__.py`) ||
      (isShared && `/${file}`.includes(`${asModule}/`)))
  if (programs.has(program) || isModule) return args
  if (!INTERPRETER.test(program)) return undefined
  if (program === 'cargo')
    return args[0] === 'run' &&
      args.includes('--') &&
      isShared &&
      languageOf(file) === 'rust' &&
      !args.includes('--example')
      ? args.slice(args.indexOf('--') + 1)
      : undefined
  if (/^(?:docker|podman|go)$/.test(program) && args[0] !== 'run') return undefined

  const startsIt = (word: string): boolean => {
    const path = joinPath('', word) ?? word
    if (program === 'docker' || program === 'podman') return programs.has(nameOf(word).replace(/[:@].*/, ''))
    if (program === 'go')
      return isShared
        ? /^(?:\.|main\.go)$/.test(word) || programs.has(nameOf(path).replace(/@.*/, ''))
        : isWithin(path, file)
    return path === file || nameOf(path) === nameOf(file) || (isShared && isEntry(snapshot, path, file))
  }
  if (!/^(?:p?npm|yarn)$/.test(program)) {
    const at = args.findIndex((word) => !word.startsWith('-') && startsIt(word))
    if (at !== -1 || program !== 'bun') return at === -1 ? undefined : args.slice(at + 1)
  }
  const [script = '', ...rest] = args.slice(args[0] === 'run' ? 1 : 0)
  if (programs.has(script)) return rest
  // npm keeps the flags before `--` for itself.
  if (program === 'npm' && !rest.includes('--')) return undefined
  const { scripts } = packageAt(snapshot, '')
  const last = isRecord(scripts) && typeof scripts[script] === 'string' ? callsIn(scripts[script]).at(-1) : undefined
  const given =
    last && !/^(?:p?npm|yarn)$/.test(last.program) && last.args[0] !== 'run'
      ? argumentsFor(snapshot, file, last)
      : undefined
  return given && [...given, ...rest.filter((word, at) => at !== rest.indexOf('--'))]
}

/** A script that starts the program: the package's `bin`, or the `index` or `main` of a folder above the file. */
function isEntry(snapshot: Snapshot, path: string, file: string): boolean {
  const { bin } = packageAt(snapshot, '')
  const bins = (isRecord(bin) ? Object.values(bin) : [bin]).map((one) => joinPath('', String(one)))
  if (bins.includes(path)) return languageOf(file) === 'script'
  return (
    isProduct(path) &&
    /^(?:index|main|cli|__main__)\./.test(nameOf(path)) &&
    languageOf(path) === languageOf(file) &&
    isWithin(folderOf(path), file)
  )
}
