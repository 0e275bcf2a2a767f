import { inspect } from 'node:util'
import { isMainThread } from 'node:worker_threads'
import { nearest, printable, Refusal } from '@jidoka/core'
import { isRefusal, messageOf } from '@jidoka/core/engine'
import { type ExitCode, parseCommandLine } from './command.js'
import { commands } from './commands/index.js'
import { helpFor, overview } from './help.js'
import { clearProgress } from './progress.js'
import { SERVE, serve } from './resident/serve.js'
import { keepOutputInSandbox } from './sandboxed-output.js'
import { print, printToStderr } from './terminal.js'
import { tuneForShortRuns } from './tune.js'
import { VERSION } from './version.js'

const isHelp = (argument: string | undefined): boolean => argument === '--help' || argument === '-h'

async function dispatch([name, ...args]: string[]): Promise<ExitCode> {
  if (name === '--version' || name === '-v') return print(`${VERSION}\n`)
  if (name === undefined || isHelp(name) || (name === 'help' && args.length === 0)) return print(overview(commands))
  if (name === 'help') return dispatch([...args, '--help'])

  const command = commands.find((candidate) => candidate.name === name)
  if (command === undefined) {
    const guess = nearest(
      name,
      commands.map((candidate) => candidate.name),
      0.5,
    )
    throw new Refusal(`Unknown command "${name}". ${guess ? `Did you mean "${guess}"?` : 'See `jidoka --help`.'}`)
  }
  if (args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).some(isHelp)) return print(helpFor(command))
  const { flags, operands } = parseCommandLine(command, args)
  return command.run(flags, operands)
}

function refuse(error: unknown): 2 {
  clearProgress()
  const isOfSystem = error instanceof Error && 'syscall' in error
  const hint =
    isRefusal(error) || isOfSystem
      ? ''
      : '\nThis is a bug in jidoka: report it, with the output of a run under JIDOKA_DEBUG=1.'
  printToStderr(`jidoka: ${printable(messageOf(error))}${hint}\n`)
  if (process.env.JIDOKA_DEBUG) printToStderr(`${inspect(error)}\n`)
  return 2
}

async function main(): Promise<void> {
  keepOutputInSandbox()
  // A reader such as `head` may leave early; the verdict still stands.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = refuse(error)
  })
  const code = await dispatch(process.argv.slice(2)).catch(refuse)
  process.exitCode ??= code
}

if (!isMainThread) tuneForShortRuns()
else if (process.argv[2] === SERVE) serve(process.argv.slice(3), dispatch)
else void main()

/** For the threads of a workspace, which load this program too. */
export { extract } from '@jidoka/core/engine'
