import { buffer } from 'node:stream/consumers'
import { createColors } from 'picocolors'
import { jsonWithoutCommands, withoutCommands } from './runner-commands.js'

export type Colors = ReturnType<typeof createColors>

interface Output {
  stdout: string
  stderr: string
}

let captured: { isTerminal: boolean; input: Buffer; output: Output } | undefined

/** Writes text for people to stdout, and returns the exit code of a command that has nothing more to do. */
export function print(text: string): 0 {
  return printVerbatim(withoutCommands(text))
}

export function printJson(json: string): 0 {
  return printVerbatim(jsonWithoutCommands(json))
}

/** For output that is meant to hold commands for a CI runner. */
export function printVerbatim(text: string): 0 {
  if (captured) captured.output.stdout += text
  else process.stdout.write(text)
  return 0
}

export function printToStderr(text: string): 0 {
  if (captured) captured.output.stderr += withoutCommands(text)
  else process.stderr.write(withoutCommands(text))
  return 0
}

export const readInput = async (): Promise<Buffer> => captured?.input ?? buffer(process.stdin)

/** From now on, `input` stands for stdin and what is printed goes into the result. `isTerminal` says where it will be shown. */
export function captureStreams(isTerminal: boolean, input: Buffer): Output {
  captured = { isTerminal, input, output: { stdout: '', stderr: '' } }
  return captured.output
}

export const isForTerminal = (): boolean => captured?.isTerminal ?? process.stdout.isTTY === true

export function terminalColors({ NO_COLOR, FORCE_COLOR, TERM } = process.env): Colors {
  if (FORCE_COLOR) return createColors(FORCE_COLOR !== '0' && FORCE_COLOR !== 'false')
  return createColors(!NO_COLOR && isForTerminal() && TERM !== 'dumb')
}
