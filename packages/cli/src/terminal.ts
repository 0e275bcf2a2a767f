import { createColors } from 'picocolors'
import { jsonWithoutCommands, withoutCommands } from './runner-commands.js'

export type Colors = ReturnType<typeof createColors>

let captured: { isTerminal: boolean; output: string[] } | undefined

/** Writes text for people to stdout, and returns the exit code of a command that has nothing more to do. */
export function print(text: string): 0 {
  return printVerbatim(withoutCommands(text))
}

export function printJson(json: string): 0 {
  return printVerbatim(jsonWithoutCommands(json))
}

/** For output that is meant to hold commands for a CI runner. */
export function printVerbatim(text: string): 0 {
  if (captured) captured.output.push(text)
  else process.stdout.write(text)
  return 0
}

export function printToStderr(text: string): 0 {
  process.stderr.write(withoutCommands(text))
  return 0
}

/** From now on, what would go to stdout goes into the returned list. `isTerminal` says where it will be shown. */
export function captureOutput(isTerminal: boolean): string[] {
  captured = { isTerminal, output: [] }
  return captured.output
}

export const isForTerminal = (): boolean => captured?.isTerminal ?? process.stdout.isTTY === true

export function terminalColors({ NO_COLOR, FORCE_COLOR, TERM } = process.env): Colors {
  if (FORCE_COLOR) return createColors(FORCE_COLOR !== '0' && FORCE_COLOR !== 'false')
  return createColors(!NO_COLOR && isForTerminal() && TERM !== 'dumb')
}
