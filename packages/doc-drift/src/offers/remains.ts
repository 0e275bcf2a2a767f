// What is left of a lost name in code that no reader understands.
import { type Change, escapeRegExp, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { servesTests } from '@jidoka/syntax/languages'
import { sourceAt } from '../code/source.js'
import { wholeName } from './mentions.js'
import { editsOf, type Loss, offersIn, productsOf } from './offers.js'

const DATA = /\.(?:json[c5]?|ya?ml|toml|kdl|proto|cue)$/
const TEMPLATE = /example|sample|template|compose|[-.]lock\.|(?:^|\/)\.github\//i

/** Strings that are the name and no more, outside the declarations that the readers know. */
function countStrings(snapshot: Snapshot, file: string | undefined, name: string): number {
  const bare = name.replace(/^--/, '')
  if (file === undefined || !snapshot.peek(file)?.includes(bare)) return 0
  const pattern = new RegExp(String.raw`^\w?["'\x60](?:-\w, )?(?:--)?${escapeRegExp(bare)}(?:=| [<[].*)?["'\x60]$`)
  const known = offersIn(snapshot, file).filter(({ names }) => names.includes(name))
  const strings =
    sourceAt(snapshot, file)
      ?.tokens()
      .filter(({ kind, text }) => kind === 'string' && pattern.test(text)) ?? []
  return strings.filter(
    ({ start }) => !known.some((offer) => offer.start - name.length - 6 <= start && start < offer.end),
  ).length
}

const takenOver = oncePer((change: Change) =>
  memoize((name) =>
    editsOf(change).some(
      ({ before, after }) => countStrings(change.head, after, name) > countStrings(change.base, before, name),
    ),
  ),
)

/** The change gives the name to code that no reader knows, as a table of aliases or a helper of the project's own would. */
export function isTakenOver(change: Change, { name, offer }: Loss): boolean {
  return takenOver(change)(name) || (offer.kind !== 'command' && name.length > 2 && movesIntoData(change)(name))
}

/** A file of data may be the input of a generator or of a macro. A template of settings declares nothing. */
const mayDeclareAsData = (path: string): boolean => DATA.test(path) && !TEMPLATE.test(path) && !servesTests(path)

const movesIntoData = oncePer(({ base, head, files }: Change) =>
  memoize((name) => {
    const count = (snapshot: Snapshot, path: string | undefined): number =>
      (path && snapshot.peek(path)?.match(wholeName(name, 'g'))?.length) || 0
    return files.some(({ before, after, path }) => mayDeclareAsData(path) && count(head, after) > count(base, before))
  }),
)

const holders = oncePer((snapshot: Snapshot) =>
  memoize((name) => {
    const whole = new RegExp(String.raw`(?<![\w-])${escapeRegExp(name)}(?![\w-])`)
    const files = snapshot.mentioning([name], productsOf(snapshot))
    return files.filter((file) =>
      sourceAt(snapshot, file)
        ?.tokens()
        .some(({ text }) => text.length < name.length + 80 && whole.test(text) && !/\w \w/.test(text)),
    )
  }),
)

/** The source files that have the name as a word or in a string. Comments and sentences do not count. */
export const filesUsing = (snapshot: Snapshot, name: string): string[] => holders(snapshot)(name)
