// Who uses a name is told from where it is written. That errs only by finding a user.
import { folderOf, isChangelog, isVendored, nameOf, oncePer, type Snapshot } from '@jidoka/core'
import { wordsIn } from '../source/declared.js'

const NO_USER =
  /\.(?:png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|zip|gz|jar|wasm|mp[34]|svg|map|snap|lock|sum|jsonl|csv|db)$|-lock\.\w+$/
/** A program may have a `changelog` folder of source too. */
const PROSE = /\.(?:md|rst|txt|adoc)$|(?:^|\/)[^./]+$/i
/** With more names than this, reading every word once is faster than searching for each. */
const MOST_SEARCHED = 50

/** The files in which a name may be used. */
export const possibleUsers = oncePer(({ files }: Snapshot): string[] =>
  files.filter((path) => !NO_USER.test(path) && !(PROSE.test(path) && isChangelog(path)) && !isVendored(path)),
)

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
  if (sought.length > MOST_SEARCHED && !indexes.has(snapshot))
    indexes.set(snapshot, homesOf(snapshot, possibleUsers(snapshot)))
  const index = indexes.get(snapshot)
  if (index) return sought.filter((one) => isAlone(one, index))
  const [folders, early] = [new Set(sought.map(({ file }) => folderOf(file))), new Set(first)]
  const ringOf = (path: string): number => (early.has(path) ? 0 : folders.has(folderOf(path)) ? 1 : 2)
  let open = [...sought]
  for (let ring = 0; ring <= 2 && open.length > 0; ring += 1) {
    const [words, files] = [
      open.map(({ word }) => word),
      possibleUsers(snapshot).filter((path) => ringOf(path) === ring),
    ]
    const homes = homesOf(snapshot, snapshot.mentioning(words, files))
    open = open.filter((one) => isAlone(one, homes))
  }
  return open
}

/** For each word, the only file that holds it, or '' where several do. */
type Homes = ReadonlyMap<string, string>

const indexes = new WeakMap<Snapshot, Homes>()

const isAlone = ({ word, file }: Sought, homes: Homes): boolean => (homes.get(word) ?? file) === file

function homesOf(snapshot: Snapshot, files: readonly string[]): Homes {
  const homes = new Map<string, string>()
  snapshot.preload(files)
  for (const file of files) {
    const text = snapshot.peek(file) ?? ''
    // A file's name may have a dash in it.
    const names = [...new Set(text.match(/\b\w+(?:[-.]\w+)+/g))].flatMap(stemsOf)
    for (const word of new Set([...wordsIn(text), ...names])) homes.set(word, homes.has(word) ? '' : file)
  }
  return homes
}

const stemsOf = (word: string): string[] => [word, stemOf(word)]

export const stemOf = (path: string): string => nameOf(path).replace(/\.\w+$/, '')
