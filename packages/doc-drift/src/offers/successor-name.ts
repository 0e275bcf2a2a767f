// The new name of a flag, subcommand or setting that a change renames.
import { type Change, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { type Placed, spellingsOf, wordsOf } from './offer.js'
import { editsOf, type Loss, lossesOf, offersIn } from './offers.js'

export interface SuccessorName {
  name: string
  /** Nothing but the name changed. */
  isCertain: boolean
}

const NEGATION = /^(?:no|not|disabled?|skip|without|exclude|hide|deny|off)$/
const PROSE = /["'`][^"'`\n]*\w \w|\/\/|\/\*|# \w/

/** The lines of a declaration, with the comments above it. */
function linesOf(snapshot: Snapshot, { file, start, end }: Placed): string {
  const text = snapshot.peek(file) ?? ''
  const from = text.lastIndexOf('\n', start) + 1
  const comments =
    /(?:^[ \t]*(?:\/[/*]|\*|# ).*\n)+$(?![^])/m.exec(text.slice(Math.max(0, from - 600), from))?.[0] ?? ''
  return comments + text.slice(from, (text.indexOf('\n', end) + 1 || text.length + 1) - 1)
}

const successors = oncePer((change: Change) =>
  oncePer((offer: Placed) => memoize((name) => findSuccessorName(change, { name, offer }))),
)

export const successorNameOf = (change: Change, { name, offer }: Loss): SuccessorName | undefined =>
  successors(change)(offer)(name)

function findSuccessorName(change: Change, { name, offer }: Loss): SuccessorName | undefined {
  const { base, head } = change
  const isPeer = ({ kind, owner }: Placed): boolean => kind === offer.kind && owner === offer.owner
  const known = new Set(offersIn(base, offer.file).flatMap((one) => (isPeer(one) ? one.names : [])))
  const [main = '', position] = [offer.names[0], offer.names.indexOf(name)]
  const peers = offersIn(head, change.pathAfter(offer.file)).filter(isPeer)
  // Only an alias changed. The rename is certain if another alias stands in its place.
  const kept = peers.find(({ names }) => names[0] === main)
  if (kept) {
    const other = kept.names.length === offer.names.length ? kept.names[position] : undefined
    return other === undefined || known.has(other) ? { name: main, isCertain: false } : { name: other, isCertain: true }
  }

  const arrivals = peers.filter(({ names }) => !known.has(names[0] ?? '') || offer.names.includes(names[0] ?? ''))
  const isSame = (arrival: Placed): boolean => {
    const pair = [main, arrival.names[0] ?? '']
    // A field gives its variable all of the name but the prefix.
    const tails = offer.kind === 'variable' ? pair.map((one) => one.replace(/^[^_]+_/, '')) : []
    const masked = (text: string): string =>
      [...pair, ...tails]
        .sort((a, b) => b.length - a.length)
        .reduce((rest, one) => rest.replace(spellingsOf(one), '\0'), text)
        .replace(/[\s,;]/g, '')
    return masked(linesOf(base, offer)) === masked(linesOf(head, arrival))
  }
  const same = arrivals.filter(isSame)
  const rivals = new Set(
    lossesOf(change).flatMap(({ offer: one }) => (one.file === offer.file && isPeer(one) ? one.names[0] : [])),
  )
  const candidates = same.length > 0 ? same : rivals.size === 1 ? arrivals : []
  const [successor] = candidates
  if (!successor || candidates.some(({ names }) => names[0] !== successor.names[0])) return undefined

  const [next = ''] = successor.names
  const [before, after] = [wordsOf(main), wordsOf(next)]
  const flips = before.some((word) => NEGATION.test(word)) !== after.some((word) => NEGATION.test(word))
  // A bare `name: boolean` is like any other, so it takes a description, or uses that follow, to show a rename.
  const isShown =
    offer.kind === 'variable' ||
    PROSE.test(linesOf(base, offer)) ||
    offer.names.some((one) => successor.names.includes(one))
  // A subcommand that stands elsewhere in its file may have another parent now.
  const follows = (all: readonly Placed[], { start }: Placed): string | undefined =>
    all.findLast(
      (one) =>
        isPeer(one) &&
        one.start < start &&
        peers.some(({ names }) => names[0] === one.names[0] && known.has(names[0] ?? '')),
    )?.names[0]
  const stays = offer.kind !== 'command' || follows(offersIn(base, offer.file), offer) === follows(peers, successor)
  const isCertain =
    same.length > 0 && !flips && stays && (isShown || (rivals.size === 1 && usesFollow(change, offer, next)))
  const alike = successor.names.length === offer.names.length ? successor.names[position] : undefined
  return { name: alike ?? next, isCertain: isCertain && (alike !== undefined || position === 0) }
}

/** A line beside the declaration changed in nothing but the name. */
function usesFollow(change: Change, { names: [name = ''] }: Placed, next: string): boolean {
  const edits = editsOf(change)
  const added = new Set(edits.flatMap(({ added }) => added.map((line) => line.replace(spellingsOf(next), '\0'))))
  return (
    edits.flatMap(({ removed }) => removed).filter((line) => added.has(line.replace(spellingsOf(name), '\0'))).length >
    1
  )
}
