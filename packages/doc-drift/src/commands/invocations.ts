import { createRequire } from 'node:module'
import { defineFacts, type SourceFile } from '@jidoka/core'
import type * as ShellQuote from 'shell-quote'
import { fencesIn, inlineCodeIn, type Line, linesOf } from '../docs/code.js'
import type { Range } from '../docs/place.js'
import { type Call, callsOf } from './calls.js'

const require = createRequire(import.meta.url)

/** A script or a target that a doc tells the reader to run. The range is that of its name. */
export interface Invocation extends Call, Range {
  /** Tells it from the doc's other invocations. */
  text: string
  /** The folders that earlier commands of the block went into, in order. */
  cd: string[]
  /** The doc sets up another project, or defines the target itself. */
  isElsewhere?: true
}

const RUNNER = /\b(?:p?npm|yarn|bun|g?make|just)\s/
const SHELL =
  /^(?:|sh|bash|zsh|fish|shell|console|shell-?session|shellscript|terminal|te?xt|powershell|pwsh|ps1?|cmd|bat)$/i
const PROMPT = /^\s*(?:(?:\([\w.-]+\) )?[$%>❯]|PS[^>]{0,80}>) +/
const STARTS_A_PROJECT =
  /\b(?:p?npm|yarn|bun) (?:init|create)\b|\b(?:npx|dlx|bunx) (?:\S{0,40}\/)?create-|\byour (?:own )?(?:project|app|`?package\.json)/
const WRAPPER = /^(?:\w+=.*|sudo|time|env|cross-env|corepack|exec)$/s

export const invocationsOf = defineFacts({
  name: 'drift/commands',
  version: 1,
  extract(file): Invocation[] {
    if (!RUNNER.test(file.text)) return []
    const isTutorial = STARTS_A_PROJECT.test(file.text)
    return blocksOf(file)
      .flatMap(invocationsIn)
      .map((invocation) => {
        const definition = invocation.runner === 'npm' ? `"${invocation.name}": "` : `\n${invocation.name}:`
        return isTutorial || file.text.includes(definition) ? { ...invocation, isElsewhere: true } : invocation
      })
  },
})

function blocksOf(file: SourceFile): Line[][] {
  const fences = fencesIn(file)
    .filter(({ lang }) => SHELL.test(lang))
    .map((fence) => {
      const lines = linesOf(fence, file.text)
      // Where commands have a prompt, the other lines are their output.
      const isTranscript = lines.some(({ text }) => /^\s*[$❯] /.test(text))
      const isCommand = ({ text }: Line, at: number): boolean =>
        /^\s*[$❯] /.test(text) || lines[at - 1]?.text.endsWith('\\') === true
      return isTranscript ? lines.filter(isCommand) : lines
    })
  return [...fences, ...inlineCodeIn(file).map((span) => [span])].filter((lines) =>
    lines.some(({ text }) => RUNNER.test(text)),
  )
}

function invocationsIn(lines: readonly Line[]): Invocation[] {
  const found: Invocation[] = []
  let cd: string[] = []
  for (const line of joinContinued(lines)) {
    const outer: string[][] = []
    let searched = 0
    for (const words of commandsIn(line.text.replace(PROMPT, ''))) {
      const [program = '', ...rest] = words.slice(
        Math.max(
          0,
          words.findIndex((word) => !WRAPPER.test(word)),
        ),
      )
      if (program === '(') outer.push(cd)
      else if (program === ')') cd = outer.pop() ?? cd
      else if (program === 'cd' || program === 'pushd') cd = [...cd, rest[0] ?? '~']
      else if (program === 'popd') cd = cd.slice(0, -1)
      for (const call of callsOf(program, rest)) {
        const at = line.text.indexOf(call.name, line.text.indexOf(program, searched) + program.length)
        searched = Math.max(searched, at)
        const range = at === -1 ? line : { start: line.start + at, end: line.start + at + call.name.length }
        const text = [...cd.map((folder) => `cd ${folder} &&`), program, call.folder, ...call.packages, call.name]
          .filter(Boolean)
          .join(' ')
        found.push({ ...call, text, cd, start: range.start, end: range.end })
      }
    }
  }
  return found
}

/** Lines that end in a backslash, joined with the next so that each character keeps its offset. */
function joinContinued(lines: readonly Line[]): Line[] {
  const joined: Line[] = []
  for (const line of lines) {
    const last = joined.at(-1)
    if (!last?.text.endsWith('\\')) joined.push(line)
    else
      joined.splice(-1, 1, {
        ...last,
        end: line.end,
        text: last.text.slice(0, -1).padEnd(line.start - last.start) + line.text,
      })
  }
  return joined
}

/** The words of each simple command. A parenthesis is a command by itself. */
function commandsIn(line: string): string[][] {
  if (line.length > 2000 || !/\b(?:cd|pushd|popd|p?npm|yarn|bun|g?make|just)\b/.test(line)) return []
  const { parse } = require('shell-quote') as typeof ShellQuote
  // The parser would take a placeholder for a redirection, and throws on some substitutions.
  const plain = line.replace(/<[^<>]{1,60}>|\$\{[^}]{0,60}\}?|\$\([^)]{0,200}\)/g, '$$X')
  const commands: string[][] = [[]]
  for (const entry of parse(plain, (name) => `$${name}`)) {
    if (typeof entry === 'string') commands.at(-1)?.push(entry)
    else if ('pattern' in entry) commands.at(-1)?.push(entry.pattern)
    else if ('op' in entry) commands.push([entry.op], [])
  }
  return commands.filter((words) => words.length > 0)
}
