import { createRequire } from 'node:module'
import { posix } from 'node:path'
import type * as Unbash from 'unbash'

const require = createRequire(import.meta.url)

/** One run of a program, with wrappers such as `env`, `npx` and `sh -c` taken off. */
export interface Call {
  /** Its bare name. Empty for a line of only assignments or redirections. */
  program: string
  args: string[]
  /** The variables that the script has set for it. */
  env: ReadonlyMap<string, string>
  /** The files that `>` replaces. */
  overwrites: string[]
  /** Where it stands in the script. Undefined inside a string that `eval` or a shell runs. */
  range?: readonly [start: number, end: number]
  /** A path as seen from where the script started. */
  resolve(path: string): string
}

const WRAPPER =
  /^(?:sudo|doas|env|cross-env|command|builtin|exec|time|nice|nohup|timeout|xargs|stdbuf|node|npx|p?npm|pnpx|yarn|bunx?|corepack|uvx?|poetry|python3?|mise|direnv|c8|nyc|coverage|xvfb-run)$/
const SHELL = /^(?:ba|da|k|z)?sh$/
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s
const MAX_NESTING = 5

/** The calls of a script, in order. Behind a wrapper, only programs that `isKnown` names are found. */
export function callsIn(script: string, isKnown: (program: string) => boolean): Call[] {
  const { parse, forEachChild } = require('unbash') as typeof Unbash
  const calls: Call[] = []
  let folder = '.'

  function read(source: string, variables: Map<string, string>, depth: number): void {
    const visit = (node: Unbash.SyntaxNode): void => {
      forEachChild(node, visit)
      if (node.type === 'Command') add(node, variables, depth)
    }
    if (depth <= MAX_NESTING) visit(parse(source))
  }

  function add(command: Unbash.Command, variables: Map<string, string>, depth: number): void {
    const words = [...command.prefix, ...(command.name ? [command.name] : []), ...command.args].flatMap(textOf)
    const start = startOf(words, (name) => isKnown(name) || SHELL.test(name))
    const [first = '', ...args] = words.slice(start)
    const program = programOf(first)
    const isLasting = command.name === undefined || program === 'export'
    const env = isLasting ? variables : new Map(variables)
    for (const word of isLasting ? words : words.slice(0, start)) {
      const [, name, value = ''] = ASSIGNMENT.exec(word) ?? []
      if (name !== undefined) env.set(name, value)
    }
    const here = folder
    const resolve = (path: string): string => posix.join(posix.isAbsolute(path) ? '' : here, path)
    const range = depth === 0 ? ([command.pos, command.end] as const) : undefined
    calls.push({ program, args, env: new Map(env), overwrites: overwrittenBy(command), range, resolve })

    if (program === 'cd' || program === 'pushd') folder = resolve(args.at(-1) ?? '~')
    if (program === 'eval') read(args.join(' '), env, depth + 1)
    if (SHELL.test(program)) read(scriptOf(args, command), env, depth + 1)
  }

  read(script, new Map(), 0)
  return calls
}

/** Where the real program stands among the words. */
function startOf(words: readonly string[], isKnown: (program: string) => boolean): number {
  const first = words.findIndex((word) => !ASSIGNMENT.test(word))
  if (first === -1) return words.length
  if (!WRAPPER.test(programOf(words[first] ?? ''))) return first
  const wrapped = words.findIndex((word, index) => index > first && !ASSIGNMENT.test(word) && isKnown(programOf(word)))
  return wrapped === -1 ? first : wrapped
}

function programOf(word: string): string {
  return posix.basename(word).replace(/(?<=.)@.*|\.(?:exe|cmd|[cm]?js)$/s, '')
}

function textOf(node: Unbash.CommandArgument | Unbash.Redirection): string[] {
  if (node.type === 'Word') return [node.value]
  return node.type === 'Assignment' ? [`${node.name}=${node.value.type === 'Word' ? node.value.value : ''}`] : []
}

function overwrittenBy({ redirects }: Unbash.Command): string[] {
  return redirects.flatMap((redirect) =>
    redirect.type === 'Redirect' && ['>', '>|', '&>'].includes(redirect.operator) ? (redirect.target?.value ?? []) : [],
  )
}

/** What a shell is given to run: by `-c`, or on its input. */
function scriptOf(args: readonly string[], { redirects }: Unbash.Command): string {
  const flag = args.findIndex((word) => /^-[a-z]+$/.test(word) && word.includes('c'))
  if (flag !== -1) return args[flag + 1] ?? ''
  return redirects
    .map((input) =>
      input.type === 'HereDoc' ? input.body.text : input.type === 'HereString' ? input.target?.value : '',
    )
    .join('\n')
}
