// Click and Typer both declare a command as a decorated Python function.
import { type Code, entriesOf, type Nodes, split, stringOf } from '../code.js'
import type { Range } from '../../docs/place.js'

export interface Decorator extends Range {
  name: string
  receiver: string | undefined
  args: Nodes[]
}

export interface Decorated extends Range {
  name: string
  decorators: Decorator[]
  parameters: Nodes[]
}

export function functionsIn({ spots }: Code): Decorated[] {
  const functions: Decorated[] = []
  let decorators: Decorator[] = []
  for (const { node, list, at, parent } of spots) {
    if (parent) continue
    if (node.text === '@' && node.indent !== undefined) {
      let last = at + 1
      while (list[last + 1]?.text === '.') last += 2
      const [name, brackets] = [list[last], list[last + 1]?.text === '(' ? list[last + 1] : undefined]
      const [receiver, end] = [last > at + 1 ? list[last - 2]?.text : undefined, (brackets ?? name ?? node).end]
      decorators.push({ name: name?.text ?? '', receiver, args: split(brackets), start: node.start, end })
    } else if (node.text === 'def') {
      const [name, brackets, , docstring] = list.slice(at + 1, at + 5)
      const end = (docstring?.kind === 'string' ? docstring : (brackets ?? node)).end
      functions.push({ name: name?.text ?? '', decorators, parameters: split(brackets), start: node.start, end })
      decorators = []
    }
  }
  return functions
}

/** The name that the arguments give a command. */
export function givenName(args: readonly Nodes[], position = 0): string | undefined {
  return stringOf(entriesOf(args).get('name')?.[0]) ?? stringOf(args[position]?.[0])
}

/** Click drops a suffix such as `_cmd` since 8.2, so both names count. */
export function commandNames({ name }: Decorated, { args }: Decorator): string[] {
  const [given, derived] = [givenName(args), name.toLowerCase().replaceAll('_', '-')]
  return given === undefined ? [...new Set([derived, derived.replace(/-(?:command|cmd|group|grp)$/, '')])] : [given]
}
