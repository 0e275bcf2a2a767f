// What a snapshot offers, and what a change takes away.
import { type Change, isVendored, memoize, oncePer, saysGenerated, type Snapshot } from '@jidoka/core'
import { servesTests } from '@jidoka/syntax/languages'
import { isCode, languageOf } from '../code/language.js'
import { sourceAt } from '../code/source.js'
import { type Code, codeOf, expressionAt, valueOf } from './code.js'
import { type Kind, type Offer, type Placed, type Reader, spellingsOf, wordsOf } from './offer.js'
import { argparse } from './readers/argparse.js'
import { clap } from './readers/clap.js'
import { click } from './readers/click.js'
import { cobra } from './readers/cobra.js'
import { commander } from './readers/commander.js'
import { configReaders } from './readers/config.js'
import { environment } from './readers/environment.js'
import { parseArgs } from './readers/parse-args.js'
import { typer } from './readers/typer.js'
import { yargs } from './readers/yargs.js'

const COMMAND_LINE_READERS = [commander, yargs, parseArgs, argparse, click, typer, cobra, clap]
const READERS = [...COMMAND_LINE_READERS, environment, ...configReaders]

interface Declared {
  offers: Offer[]
  /** The literals that the file's constants hold. */
  constants: [name: string, literal: string][]
}

/** One source file that a change edits, adds or deletes. */
export interface Edited {
  before: string | undefined
  after: string | undefined
  removed: string[]
  added: string[]
}

/** A name that an offer of the base had, and that its file no longer offers in the same place. */
export interface Loss {
  name: string
  offer: Placed
}

export const isProduct = (path: string): boolean => isCode(path) && !servesTests(path) && !isVendored(path)

const fits = ({ languages, clue }: Reader, path: string, text: string): boolean =>
  languages.includes(languageOf(path)) && clue.test(text)

const declared = oncePer((snapshot: Snapshot) =>
  memoize((path): Declared => {
    const source = sourceAt(snapshot, path)
    if (!source || saysGenerated(source.text)) return { offers: [], constants: [] }
    const code = codeOf(source)
    const offers = READERS.flatMap((reader) => (fits(reader, path, source.text) ? reader.read(code, path) : []))
    return { offers: offers.filter(({ names }) => names.length > 0), constants: constantsIn(code) }
  }),
)

/** `const NAME = 3`, and Rust's `fn name() -> u8 { 3 }`. */
function constantsIn({ spots }: Code): Declared['constants'] {
  return spots.flatMap(({ node, list, at, parent }): Declared['constants'] => {
    const isAtTop = !parent || parent.list[parent.at - 1]?.text === 'const'
    if (!isAtTop || !/^[A-Z][A-Z\d_]+$|^default|^Default/.test(node.text)) return []
    const rest = expressionAt(list, at)
    const equals = rest.findIndex(({ text }) => text === '=')
    const value =
      list[at - 1]?.text === 'fn' ? rest.at(-1)?.children : equals === -1 ? undefined : rest.slice(equals + 1)
    const literal = valueOf(value)?.literal
    return literal === undefined ? [] : [[node.text, literal]]
  })
}

export function offersIn(snapshot: Snapshot, file: string | undefined): Placed[] {
  return file === undefined ? [] : declared(snapshot)(file).offers.map((offer) => ({ ...offer, file }))
}

export function constantsOf(snapshot: Snapshot, file: string | undefined): Map<string, string> {
  return new Map(file === undefined ? [] : declared(snapshot)(file).constants)
}

export const productsOf = oncePer((snapshot: Snapshot) => snapshot.files.filter(isProduct))

/** The files that declare flags or subcommands. It reads the repository, so ask only on the way to a finding. */
export const commandLineFilesOf = oncePer((snapshot: Snapshot): string[] => {
  snapshot.preload(productsOf(snapshot))
  return productsOf(snapshot).filter((path) =>
    COMMAND_LINE_READERS.some((reader) => fits(reader, path, snapshot.peek(path) ?? '')),
  )
})

/** Python and Rust derive names from identifiers. Elsewhere a name is in a string, or is a key. */
function mayDeclare(snapshot: Snapshot, path: string, name: string): boolean {
  const spelled = spellingsOf(name.replace(/^--no-/, '')).source
  const pattern = /\.(?:py|rs)$/.test(path) ? `\\b${spelled}` : `["'\`-]${spelled}\\b|\\b${spelled}:`
  return new RegExp(pattern, 'i').test(snapshot.peek(path) ?? '')
}

const named = oncePer((snapshot: Snapshot) =>
  memoize((query): Placed[] => {
    const [kind, name = ''] = query.split('\0')
    const needles = [name, wordsOf(name).join('_'), name.toLowerCase().replace(/^[^_]+_/, '')]
    const files =
      kind === 'flag' || kind === 'command'
        ? commandLineFilesOf(snapshot).filter((path) => mayDeclare(snapshot, path, name))
        : snapshot.mentioning(needles, productsOf(snapshot))
    return files
      .flatMap((path) => offersIn(snapshot, path))
      .filter((one) => one.kind === kind && one.names.includes(name))
  }),
)

/** Every offer of one name. It reads the repository too. */
export const offersNamed = (snapshot: Snapshot, kind: Kind, name: string): Placed[] =>
  named(snapshot)(`${kind}\0${name}`)

function linesOnlyIn(text: string, other: string): string[] {
  const counts = new Map<string, number>()
  for (const line of other.split('\n')) counts.set(line, (counts.get(line) ?? 0) + 1)
  return text.split('\n').filter((line) => {
    const left = counts.get(line) ?? 0
    counts.set(line, left - 1)
    return left <= 0
  })
}

export const editsOf = oncePer(({ base, head, files }: Change): Edited[] => {
  const sources = files.filter(({ path }) => isProduct(path))
  base.preload(sources.flatMap(({ before }) => before ?? []))
  head.preload(sources.flatMap(({ after }) => after ?? []))
  return sources.map(({ before, after }) => {
    const [old, now] = [(before && base.peek(before)) ?? '', (after && head.peek(after)) ?? '']
    return { before, after, removed: linesOnlyIn(old, now), added: linesOnlyIn(now, old) }
  })
})

/** A line that may declare a setting or a default: a name in capitals, a field, a tag, a lookup or a constant. */
const MAY_DECLARE =
  /[A-Z\d]{2}_[A-Z]|env|default|^\s*(?:pub(?:\(\w+\))? |readonly )?["']?[\w-]+["']?\??:|:"\w|\.[gG]et\w*\(["']|serde|\?\?|\|\| [\d"']|^\s*[\d"']/

/** The edited files that are worth reading, as their text and their removed lines tell. */
export const suspectsOf = oncePer((change: Change): Edited[] =>
  editsOf(change).filter(({ before, removed }) => {
    if (before === undefined || removed.length === 0) return false
    const text = change.base.peek(before) ?? ''
    if (COMMAND_LINE_READERS.some((reader) => fits(reader, before, text))) return true
    if (removed.some((line) => /^\W*(?:\w+ ){0,3}(?:DEFAULT_|[dD]efault[A-Z_])/.test(line))) return true
    return removed.some((line) => MAY_DECLARE.test(line)) && READERS.some((reader) => fits(reader, before, text))
  }),
)

const placeOf = ({ kind, owner }: Offer, name: string): string => `${kind} ${kind === 'variable' ? '' : owner} ${name}`

const placesIn = oncePer((snapshot: Snapshot) =>
  memoize(
    (file) => new Set(offersIn(snapshot, file).flatMap((offer) => offer.names.map((name) => placeOf(offer, name)))),
  ),
)

export const lossesOf = oncePer((change: Change): Loss[] => {
  const has = (snapshot: Snapshot, file: string | undefined, { offer, name }: Loss): boolean =>
    file !== undefined && placesIn(snapshot)(file).has(placeOf(offer, name))
  const moves = (loss: Loss): boolean =>
    editsOf(change).some(
      ({ before, after, added }) =>
        added.some((line) => line.includes(loss.name.replace(/^-+/, ''))) &&
        has(change.head, after, loss) &&
        !has(change.base, before, loss),
    )
  return suspectsOf(change).flatMap(({ before, after }) =>
    offersIn(change.base, before)
      .flatMap((offer) => offer.names.map((name) => ({ name, offer })))
      .filter((loss) => !has(change.head, after, loss) && !moves(loss)),
  )
})
