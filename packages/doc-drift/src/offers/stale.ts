// Words the findings on lost names.
import { type Change, count, excerpt, groupBy, type Problem } from '@jidoka/core'
import { spanIn } from '../docs/place.js'
import { successorNameOf } from './successor-name.js'
import { lineAround, type Mention, slice, wholeName } from './mentions.js'
import type { Kind } from './offer.js'
import type { Loss } from './offers.js'

export interface Stale extends Loss {
  mention: Mention
  doubtful: boolean
}

export const NOUNS: Record<Kind, string> = {
  flag: 'flag',
  command: 'subcommand',
  variable: 'environment variable',
  key: 'config key',
}

/** A line with both the old name and the new one explains the rename. */
function namesSuccessor(change: Change, stale: Stale): boolean {
  const [{ mention }, successor] = [stale, successorNameOf(change, stale)]
  const line = slice(mention.text, lineAround(mention.text, mention))
  const isAlias = successor !== undefined && stale.offer.names.includes(successor.name)
  return successor !== undefined && !isAlias && wholeName(successor.name).test(line)
}

/** One problem for each document and name. Only the mentions that are beyond doubt are repaired. */
export function problemsOf(change: Change, found: readonly Stale[]): Problem[] {
  return [...groupBy(found, ({ mention, name }) => `${mention.doc}\0${name}`).values()].flatMap(
    (group): Problem | [] => {
      const sure = group.filter((one) => !one.doubtful && !one.mention.mayBeRecord && !namesSuccessor(change, one))
      const uses = [...new Map((sure.length > 0 ? sure : group).map((one) => [one.mention.start, one])).values()]
      const [first] = uses.sort((a, b) => a.mention.start - b.mention.start)
      if (!first) return []
      const { name, offer, mention } = first
      const successors = uses.map((one) => successorNameOf(change, one))
      const [successor] = successors
      const isCertain = sure.length > 0 && successors.every((one) => one?.isCertain && one.name === successor?.name)
      const verb = successor?.isCertain ? `renames it to \`${excerpt(successor.name)}\`` : 'removes it'
      const times = uses.length > 1 ? ` The document uses it ${count(uses.length, 'time')}.` : ''
      const advice = successor?.isCertain
        ? `Write \`${excerpt(successor.name)}\` instead.`
        : successor
          ? `Its successor seems to be \`${excerpt(successor.name)}\`. Write that instead, and check what the text says of it.`
          : 'Say how this is done now, or remove what the document says of it.'
      return {
        file: mention.doc,
        at: spanIn(change.head, mention.doc, mention),
        key: name,
        message: `The ${NOUNS[offer.kind]} \`${excerpt(name)}\` came from ${excerpt(offer.file)}, and this change ${verb}.${times}`,
        fix: `${advice} If users should still be able to use it, restore it in the code.`,
        doubtful: sure.length === 0,
        edits:
          successor && isCertain
            ? uses.map(({ mention: { start, end } }) => ({ start, end, text: successor.name }))
            : undefined,
      }
    },
  )
}
