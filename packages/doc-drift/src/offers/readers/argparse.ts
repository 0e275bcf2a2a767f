import { type Call, commandBehind, entriesOf, stringArgs, stringsIn, valueOf } from '../code.js'
import { commandIn, flagsIn, type Offer, type Reader } from '../offer.js'

const nameOf = (call: Call): string | undefined => (call.name === 'add_parser' ? stringArgs(call)[0] : undefined)

export const argparse: Reader = {
  languages: ['python'],
  clue: /\.add_(?:argument|parser)\(/,
  read: (code) =>
    code.calls(/^add_(?:argument|parser)$/).map((call): Offer => {
      const keywords = entriesOf(call.args)
      const common = { owner: commandBehind(call, nameOf), start: call.start, end: call.end }
      if (call.name === 'add_parser')
        return {
          kind: 'command',
          names: [...commandIn(nameOf(call)), ...stringsIn(keywords.get('aliases'))],
          ...common,
        }
      const names = flagsIn(...stringArgs(call))
      const isNegatable = keywords.get('action')?.at(-1)?.text === 'BooleanOptionalAction'
      const negated = isNegatable ? names.map((name) => name.replace(/^--/, '--no-')) : []
      return { kind: 'flag', names: [...names, ...negated], default: valueOf(keywords.get('default')), ...common }
    }),
}
