import { defineFacts, type SourceFile } from '@jidoka/core'
import { callsIn, quote, type Request, requestOf } from '@jidoka/syntax/shell'
import { fencesIn, inlineCodeIn, type Line, linesOf } from '../docs/code.js'
import type { Range } from '../docs/place.js'

/** A script or a target that a doc tells the reader to run. The range is that of its name. */
export interface Invocation extends Pick<Request, 'runner' | 'folder' | 'file' | 'packages'>, Range {
  program: string
  name: string
  /** The name may as well be a program from a dependency, as in `pnpm vitest`. */
  mayBeProgram: boolean
  /** Tells it from the doc's other invocations. */
  text: string
  /** The folders that earlier commands of the block went into, in order. */
  cd: readonly string[]
  /** The doc sets up another project, or defines the target itself. */
  isElsewhere?: true
}

const RUNNER = /\b(?:p?npm|yarn|bun|g?make|just)\s/
const SHELL =
  /^(?:|sh|bash|zsh|fish|shell|console|shell-?session|shellscript|terminal|te?xt|powershell|pwsh|ps1?|cmd|bat)$/i
const PROMPT = /^\s*(?:(?:\([\w.-]+\) )?[$%>❯]|PS[^>]{0,80}>) +/
const STARTS_A_PROJECT =
  /\b(?:p?npm|yarn|bun) (?:init|create)\b|\b(?:npx|dlx|bunx) (?:\S{0,40}\/)?create-|\byour (?:own )?(?:project|app|`?package\.json)/
const NAME = /^[\p{L}\p{N}_@][\p{L}\p{N}_:.@/+-]*(?<![:.-])$/u

export const invocationsOf = defineFacts({
  name: 'drift/commands',
  version: 2,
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

/** Each line is read by itself, since a block may hold prose and output too. */
function invocationsIn(lines: readonly Line[]): Invocation[] {
  const found: Invocation[] = []
  let entered: readonly string[] = []
  for (const line of joinContinued(lines)) {
    if (line.text.length > 2000 || !/\b(?:cd|pushd|popd|p?npm|yarn|bun|g?make|just)\b/.test(line.text)) continue
    // The parser would take a placeholder for a redirection. The last line shows where the shell is left.
    const plain = line.text.replace(PROMPT, '').replace(/<[^<>]{1,60}>|\$\{[^}]{0,60}\}?|\$\([^)]{0,200}\)/g, '$$X')
    const calls = callsIn([...entered.map((folder) => `cd ${quote([folder])}`), plain, ':'].join('\n'))
    entered = calls.at(-1)?.cd ?? entered
    let searched = 0
    for (const { program, args, cd, range: isWritten } of calls) {
      const request = isWritten && RUNNER.test(`${program} `) ? requestOf(program, args) : undefined
      if (!request || request.isLenient || request.isProgram === 'yes') continue
      const { runner, folder, file, packages } = request
      for (const name of request.names.filter((one) => NAME.test(one))) {
        const at = line.text.indexOf(name, line.text.indexOf(program, searched) + program.length)
        searched = Math.max(searched, at)
        const { start, end } = at === -1 ? line : { start: line.start + at, end: line.start + at + name.length }
        const text = [...cd.map((step) => `cd ${step} &&`), program, folder, ...packages, name]
          .filter(Boolean)
          .join(' ')
        const mayBeProgram = request.isProgram === 'maybe'
        found.push({ runner, program, name, folder, file, packages, mayBeProgram, text, cd, start, end })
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
