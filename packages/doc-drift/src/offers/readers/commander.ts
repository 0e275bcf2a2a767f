import { type Call, chainFrom, commandBehind, stringArgs, stringOf, stringsIn, valueOf } from '../code.js'
import { commandIn, flagsIn, type Offer, type Reader } from '../offer.js'

const COMMAND = /^(?:command|Command|createCommand)$/

/** With a description, `command` declares a separate executable and returns the parent. */
const nameOf = ({ name, args }: Call): string | undefined =>
  COMMAND.test(name) && !stringOf(args[1]?.[0]) ? commandIn(stringOf(args[0]?.[0]))[0] : undefined

function flagOf(call: Call): Offer {
  const isObject = /^(?:Option|createOption)$/.test(call.name)
  const chain = isObject ? chainFrom(call) : [call]
  const fallback = isObject ? chain.find(({ name }) => name === 'default')?.args[0] : call.args.slice(2).at(-1)
  return {
    kind: 'flag',
    names: flagsIn(stringOf(call.args[0]?.[0]) ?? ''),
    owner: commandBehind(isObject ? call.outer : call, nameOf),
    default: valueOf(fallback),
    start: call.start,
    end: chain.at(-1)?.end ?? call.end,
  }
}

function commandOf(call: Call): Offer {
  const rest = chainFrom(call).slice(1)
  const next = rest.findIndex(({ name }) => name === 'command')
  const own = next === -1 ? rest : rest.slice(0, next)
  const aliases = own.flatMap(({ name, args }) => (/^alias(?:es)?$/.test(name) ? stringsIn(args[0]) : []))
  return {
    kind: 'command',
    names: [...commandIn(stringArgs(call)[0]), ...aliases],
    owner: commandBehind(call, nameOf),
    start: call.start,
    end: (own.find(({ name }) => name === 'description') ?? call).end,
  }
}

export const commander: Reader = {
  languages: ['script'],
  clue: /(?:\.option|Option)\(\s*["'`]-|(?:\.command|new Command|createCommand)\(\s*["'`]/,
  read: (code) => [
    ...code.calls(/^(?:option|requiredOption|Option|createOption)$/).map(flagOf),
    ...(code.text.includes('yargs') ? [] : code.calls(COMMAND).map(commandOf)),
  ],
}
