// Who uses a name is told from where it is written. That errs only by finding a user.
import { folderOf, groupBy, isChangelog, isVendored, nameOf, oncePer, type Snapshot } from '@jidoka/core'
import { wordFinder } from './words.js'

const NO_USER =
  /\.(?:png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|zip|gz|jar|wasm|mp[34]|svg|map|snap|lock|sum|jsonl|csv|db)$|-lock\.\w+$/
/** A program may have a `changelog` folder of source too. */
const PROSE = /\.(?:md|rst|txt|adoc)$|(?:^|\/)[^./]+$/i
/** With more names than this, most files hold one of them. */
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
  const [folders, early] = [new Set(sought.map(({ file }) => folderOf(file))), new Set(first)]
  const rings = groupBy(sought.length === 0 ? [] : possibleUsers(snapshot), (path): number =>
    early.has(path) ? 0 : folders.has(folderOf(path)) ? 1 : 2,
  )
  let open = [...sought]
  for (let ring = 0; ring <= 2 && open.length > 0; ring += 1) {
    const [words, files] = [open.map(({ word }) => word), rings.get(ring) ?? []]
    const homes = homesOf(snapshot, words, words.length > MOST_SEARCHED ? files : snapshot.mentioning(words, files))
    open = open.filter(({ word, file }) => (homes.get(word) ?? file) === file)
  }
  return open
}

/** For each word, the only file that holds it, or '' where several do. */
function homesOf(snapshot: Snapshot, words: readonly string[], files: readonly string[]): Map<string, string> {
  const [homes, foundIn] = [new Map<string, string>(), wordFinder(words)]
  snapshot.preload(files)
  for (const file of files)
    for (const word of foundIn(snapshot.peek(file) ?? '')) homes.set(word, homes.has(word) ? '' : file)
  return homes
}

export const stemOf = (path: string): string => nameOf(path).replace(/\.\w+$/, '')
