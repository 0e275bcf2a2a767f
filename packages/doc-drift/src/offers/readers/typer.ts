import { entriesOf, type Node, type Nodes, rangeOver, split, stringsIn, valueOf } from '../code.js'
import { flagsIn, type Offer, type Reader } from '../offer.js'
import { commandNames, functionsIn, givenName } from './decorated.js'

/** A parameter is an option if it says so, or if it has a default and is not marked as an argument. */
function flagOf(parameter: Nodes, owner: string | undefined): Offer | [] {
  const all = parameter.flatMap((node): Node[] => (node.text === '[' ? (node.children ?? []) : [node]))
  const [marker, equals] = [
    all.findIndex(({ text }) => text === 'Option' || text === 'Parameter'),
    parameter.findIndex(({ text }) => text === '='),
  ]
  if (all.some(({ text }) => text === 'Argument' || text === 'Context') || (marker === -1 && equals === -1)) return []
  const args = marker === -1 ? [] : split(all[marker + 1])
  const isInDefault = parameter.some(({ text }) => text === 'Option')
  const written = flagsIn(...args.flatMap(stringsIn))
  const derived = (parameter[0]?.text ?? '').toLowerCase().replaceAll('_', '-')
  const negated = all.some(({ text }) => text === 'bool') ? [`--no-${derived}`] : []
  const fallback = isInDefault ? (entriesOf(args).get('default') ?? args[0]) : parameter.slice(equals + 1)
  return {
    kind: 'flag',
    names: written.length > 0 ? written : [`--${derived}`, ...negated],
    owner,
    default: valueOf(fallback),
    ...rangeOver(parameter),
  }
}

/** Typer, and Cyclopts, which writes `Parameter` for `Option`. */
export const typer: Reader = {
  languages: ['python'],
  clue: /\b(?:import|from) (?:typer|cyclopts)\b/,
  read: (code) => [
    ...functionsIn(code).flatMap((one) => {
      const marks = one.decorators.filter(({ name }) => name === 'command')
      const names = marks.flatMap((mark) => commandNames(one, mark))
      const isEntry = one.decorators.some(({ name }) => name === 'callback') || code.text.includes(`run(${one.name})`)
      const parameters = one.parameters.filter(
        (nodes) =>
          marks.length > 0 ||
          isEntry ||
          code.text.slice(nodes[0]?.start, nodes.at(-1)?.end).match(/\b(?:Option|Parameter)\(/),
      )
      // A group's variable is mostly named after it, as `project_app` is.
      const owner = marks[0]?.receiver?.replace(/_app$/, '').replaceAll('_', '-')
      const command: Offer = { kind: 'command', names, owner, start: (marks[0] ?? one).start, end: one.end }
      return [command, ...parameters.flatMap((parameter) => flagOf(parameter, names[0]))]
    }),
    ...code.calls(/^(?:add_typer|Typer|App)$/).map(({ args, start, end }): Offer => {
      return { kind: 'command', names: [givenName(args) ?? []].flat(), start, end }
    }),
  ],
}
