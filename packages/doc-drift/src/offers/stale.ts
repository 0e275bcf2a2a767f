// Words the findings on lost names.
import { type Change, count, excerpt, groupBy, type Problem } from '@jidoka/core'
import { spanIn } from '../docs/place.js'
import { heirOf } from './heir.js'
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
function namesHeir(change: Change, stale: Stale): boolean {
  const [{ mention }, heir] = [stale, heirOf(change, stale)]
  const line = slice(mention.text, lineAround(mention.text, mention))
  const isAlias = heir !== undefined && stale.offer.names.includes(heir.name)
  return heir !== undefined && !isAlias && wholeName(heir.name).test(line)
}

/** One problem for each document and name. Only the mentions that are beyond doubt are repaired. */
export function problemsOf(change: Change, found: readonly Stale[]): Problem[] {
  return [...groupBy(found, ({ mention, name }) => `${mention.doc}\0${name}`).values()].flatMap(
    (group): Problem | [] => {
      const sure = group.filter((one) => !one.doubtful && !one.mention.mayBeRecord && !namesHeir(change, one))
      const uses = [...new Map((sure.length > 0 ? sure : group).map((one) => [one.mention.start, one])).values()]
      const [first] = uses.sort((a, b) => a.mention.start - b.mention.start)
      if (!first) return []
      const { name, offer, mention } = first
      const heirs = uses.map((one) => heirOf(change, one))
      const [heir] = heirs
      const isCertain = sure.length > 0 && heirs.every((one) => one?.isCertain && one.name === heir?.name)
      const verb = heir?.isCertain ? `renames it to \`${excerpt(heir.name)}\`` : 'removes it'
      const times = uses.length > 1 ? ` The document uses it ${count(uses.length, 'time')}.` : ''
      const advice = heir?.isCertain
        ? `Write \`${excerpt(heir.name)}\` instead.`
        : heir
          ? `Its successor seems to be \`${excerpt(heir.name)}\`. Write that instead, and check what the text says of it.`
          : 'Say how this is done now, or remove what the document says of it.'
      return {
        file: mention.doc,
        at: spanIn(change.head, mention.doc, mention),
        key: name,
        message: `The ${NOUNS[offer.kind]} \`${excerpt(name)}\` came from ${excerpt(offer.file)}, and this change ${verb}.${times}`,
        fix: `${advice} If users should still be able to use it, restore it in the code.`,
        doubtful: sure.length === 0,
        edits:
          heir && isCertain ? uses.map(({ mention: { start, end } }) => ({ start, end, text: heir.name })) : undefined,
      }
    },
  )
}
