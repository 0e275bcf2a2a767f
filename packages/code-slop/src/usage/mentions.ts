// Who uses a name is told from where it is written. That errs only by finding a user.
import { folderOf, isChangelog, isVendored, nameOf, type Snapshot } from '@jidoka/core'
import { wordsIn } from '../source/declared.js'

const NO_USER =
  /\.(?:png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|zip|gz|jar|wasm|mp[34]|svg|map|snap|lock|sum|jsonl|csv|db)$|-lock\.\w+$/
/** With more names than this, reading every word once is faster than searching for each. */
const MOST_SEARCHED = 50

/** The files in which a name may be used. */
export function possibleUsers({ files }: Snapshot): string[] {
  return files.filter((path) => !NO_USER.test(path) && !isChangelog(path) && !isVendored(path))
}

export interface Sought {
  word: string
  /** The file that declares it, which does not count. */
  file: string
}

/** Those that no other file mentions. `first` are searched first, then the neighbours, so that most searches end early. */
export function unmentioned<One extends Sought>(
  snapshot: Snapshot,
  sought: readonly One[],
  first: readonly string[] = [],
): One[] {
  const [folders, early] = [new Set(sought.map(({ file }) => folderOf(file))), new Set(first)]
  const ringOf = (path: string): number => (early.has(path) ? 0 : folders.has(folderOf(path)) ? 1 : 2)
  const users = sought.length === 0 ? [] : possibleUsers(snapshot)
  return [0, 1, 2].reduce<One[]>(
    (open, ring) =>
      open.length === 0
        ? open
        : unmentionedIn(
            snapshot,
            open,
            users.filter((path) => ringOf(path) === ring),
          ),
    [...sought],
  )
}

function unmentionedIn<One extends Sought>(
  snapshot: Snapshot,
  sought: readonly One[],
  files: readonly string[],
): One[] {
  const homes = new Map(sought.map(({ word }) => [word, new Set<string>()]))
  const isSearched = homes.size <= MOST_SEARCHED
  if (!isSearched) snapshot.preload(files)
  for (const file of isSearched ? snapshot.mentioning([...homes.keys()], files) : files) {
    const text = snapshot.peek(file) ?? ''
    // A file's name may have a dash in it.
    for (const word of [...wordsIn(text), ...(text.match(/\b\w+(?:[-.]\w+)+/g) ?? []).flatMap(stemsOf)]) {
      const seen = homes.get(word)
      if (seen && seen.size < 2) seen.add(file)
    }
  }
  return sought.filter(({ word, file }) => [...(homes.get(word) ?? [])].every((other) => other === file))
}

const stemsOf = (word: string): string[] => [word, stemOf(word)]

export const stemOf = (path: string): string => nameOf(path).replace(/\.\w+$/, '')
