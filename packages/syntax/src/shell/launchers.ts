import { nameOf } from '@jidoka/core'

/** Each starts the command that follows it and its options. */
const LAUNCHER = new RegExp(
  `^(?:${[
    'sudo|doas|env|cross-env|dotenv|command|builtin|exec|time|nice|nohup|timeout|xargs|stdbuf|retry|xvfb-run',
    'npx|pnpx|bunx|uvx|corepack|c8|nyc|python[\\d.]* -m|go tool',
    '(?:npm|pnpm|yarn|bun) (?:exec|dlx|x)|(?:bundle|mise|direnv) exec',
    '(?:uv tool|uv|poetry|pipenv|pdm|pipx|rye|coverage) run',
  ].join('|')}) `,
)
const TAKES_VALUE =
  /^(?:-[pecursxn]|--(?:package|with|python|group|extra|from|directory|project|source|(?:only|no)-(?:group|extra)|resolution|index|with-\w+|env-file|reporter|include|exclude|lines|branches|functions|statements|config|[\w-]+-dir))$/
/** These have work of their own, and launch nothing. */
const OWN_WORK =
  /^(?:command -[vV]|corepack (?:enable|disable|prepare|use|install)|(?:c8|nyc) (?:report|check-coverage|merge)) /
/** These may be given an installed program by its name or its path. */
const HOST = /^(?:node|p?npm|yarn|bun|python[\d.]*|uv|mise)$/
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s
const INSTALLED = /node_modules\/(?:\.bin\/)?([\w-]+)|(jidoka)\.c?js$/

export interface Launched {
  program: string
  written: string
  args: string[]
  launchers: string[][]
  assigned: [name: string, value: string][]
}

export function programOf(word: string): string {
  return nameOf(word.replace(/(?<=.)@[^/@]*$/, '')).replace(/\.(?:exe|cmd|bat)$/, '')
}

/** Takes the launchers off a command. Where `isKnown` names a later word and not the program, that word wins. */
export function launchedBy(words: readonly string[], isKnown?: (program: string) => boolean): Launched {
  const [launchers, assigned]: [string[][], Launched['assigned']] = [[], []]
  let at = 0
  while (at < words.length) {
    const [, name, value = ''] = ASSIGNMENT.exec(words[at] ?? '') ?? []
    const length = name === undefined ? launcherLength(words, at) : 1
    if (length === 0) break
    if (name === undefined) launchers.push(words.slice(at, at + length))
    else assigned.push([name, value])
    at += length
  }
  const nameAt = (index: number): string => {
    const installed = index > 0 ? INSTALLED.exec(words[index] ?? '') : null
    return installed?.[1] ?? installed?.[2] ?? programOf(words[index] ?? '')
  }
  if (isKnown && (HOST.test(nameAt(at)) || (launchers.length > 0 && !isKnown(nameAt(at))))) {
    const later = words.findIndex((word, index) => index > at && !ASSIGNMENT.test(word) && isKnown(nameAt(index)))
    if (later !== -1 && !(nameAt(at) !== 'node' && isKnown(nameAt(at)))) at = later
  }
  return { program: nameAt(at), written: words[at] ?? '', args: words.slice(at + 1), launchers, assigned }
}

/** How many words a launcher and its options take up, from `start` on. */
function launcherLength(words: readonly string[], start: number): number {
  const [first = '', ...rest] = words.slice(start, start + 3)
  // A variable may name the interpreter, as in `$PYTHON -m pytest`.
  const program = /^\$.*py/i.test(first) ? 'python' : programOf(first)
  const text = `${[program, ...rest].join(' ')} `
  const isInstalled = /^(?:node|tsx|bun)$/.test(program) && INSTALLED.test(operandAfter(words, start + 1)[1])
  const launcher = isInstalled ? `${program} ` : OWN_WORK.test(text) ? undefined : LAUNCHER.exec(text)?.[0]
  if (launcher === undefined) return 0
  const [end, next] = operandAfter(words, start + launcher.split(' ').length - 1)
  return next === '' ? 0 : end - start
}

function operandAfter(words: readonly string[], start: number): [index: number, word: string] {
  let at = start
  while (/^-|^\d+[smh]?$/.test(words[at] ?? '')) at += TAKES_VALUE.test(words[at] ?? '') ? 2 : 1
  return [at, words[at] ?? '']
}
