import { parseArgs } from 'node:util'
import { nearest, Refusal } from '@jidoka/core'

export interface Flag {
  type: 'string' | 'boolean'
  description: string
  /** What the help shows after a string flag: REV. */
  value?: string
  multiple?: boolean
  short?: string
}

export type Flags = Readonly<Record<string, Flag>>

export type Values<Declared extends Flags> = {
  [Name in keyof Declared]?: Declared[Name] extends { type: 'boolean' }
    ? boolean
    : Declared[Name] extends { multiple: true }
      ? string[]
      : string
}

/** 0: no error. 1: at least one. A command throws `Refusal` for 2. */
export type ExitCode = 0 | 1

export interface Command<Declared extends Flags = Flags> {
  name: string
  /** What follows the flags in the usage line: [PATH...]. A command without it takes none. */
  operands?: string
  summary: string
  /** A paragraph for the command's help. */
  details?: string
  flags: Declared
  run(flags: Values<Declared>, operands: string[]): ExitCode | Promise<ExitCode>
}

export function defineCommand<const Declared extends Flags>(command: Command<Declared>): Command {
  return command as Command
}

export function parseCommandLine(command: Command, args: string[]): { flags: Values<Flags>; operands: string[] } {
  const help = `See \`jidoka ${command.name} --help\`.`
  try {
    const { values, positionals } = parseArgs({
      args,
      options: command.flags,
      allowPositionals: command.operands !== undefined,
    })
    return { flags: values as Values<Flags>, operands: positionals }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException
    const unknown = code === 'ERR_PARSE_ARGS_UNKNOWN_OPTION' ? /'(.+?)'/.exec(message)?.[1] : undefined
    if (unknown === undefined) throw new Refusal(`${message.split('\n')[0]?.replace(/\.$/, '')}. ${help}`)
    const guess = nearest(
      unknown,
      Object.keys(command.flags).map((name) => `--${name}`),
    )
    throw new Refusal(`Unknown flag ${unknown}. ${guess ? `Did you mean ${guess}?` : help}`)
  }
}

export function wholeNumber(flag: string, text: string, minimum = 0): number {
  if (/^\d{1,9}$/.test(text) && Number(text) >= minimum) return Number(text)
  throw new Refusal(`${flag} takes a whole number${minimum > 0 ? ` of ${minimum} or more` : ''}.`)
}
