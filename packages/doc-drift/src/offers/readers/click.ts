import { entriesOf, stringArgs, valueOf } from '../code.js'
import { flagsIn, type Offer, type Reader } from '../offer.js'
import { commandNames, functionsIn, givenName } from './decorated.js'

export const click: Reader = {
  languages: ['python'],
  clue: /\b(?:import|from) (?:rich_|async)?click\b/,
  read(code) {
    /** By function. */
    const groups = new Map<string | undefined, string | undefined>()
    /** By the end of a decorator. */
    const owners = new Map<number, string | undefined>()
    const commands = functionsIn(code).flatMap((one): Offer | [] => {
      const mark = one.decorators.find(({ name }) => name === 'command' || name === 'group')
      if (!mark) return []
      const names = commandNames(one, mark)
      // The function that a program starts in has no name on the command line.
      if (/^(?:click)?$/.test(mark.receiver ?? '') && /^(?:main|cli|app)$/.test(one.name)) return []
      groups.set(one.name, names[0])
      for (const { end } of one.decorators) owners.set(end, names[0])
      return { kind: 'command', names, owner: groups.get(mark.receiver), start: mark.start, end: one.end }
    })
    const added = code.calls(/^add_command$/).map(({ args, start, end }): Offer => {
      return { kind: 'command', names: [givenName(args, 1) ?? []].flat(), start, end }
    })
    const flags = code.calls(/^option$/).map((call): Offer => ({
      kind: 'flag',
      names: flagsIn(...stringArgs(call)),
      owner: owners.get(call.end),
      default: valueOf(entriesOf(call.args).get('default')),
      start: call.start,
      end: call.end,
    }))
    return [...commands, ...added, ...flags]
  },
}
