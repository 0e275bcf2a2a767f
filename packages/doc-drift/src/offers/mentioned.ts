import type { Change, Context } from '@jidoka/core'
import { type Mention, mentionsOf } from './mentions.js'
import type { Offer } from './offer.js'
import { type Loss, lossesOf } from './offers.js'
import { isTakenOver } from './remains.js'

/** The names of some kinds that a change takes away for good, and that documents still mention. */
export function mentionedLosses(
  change: Change,
  context: Context,
  kinds: readonly Offer['kind'][],
): { loss: Loss; mentions: Mention[] }[] {
  const losses = lossesOf(change).filter(({ offer }) => kinds.includes(offer.kind))
  const names = losses.map(({ name }) => name)
  const mentionsOfName = mentionsOf(change, context, names)
  return losses
    .map((loss) => ({ loss, mentions: mentionsOfName(loss.name) }))
    .filter(({ loss, mentions }) => mentions.length > 0 && !isTakenOver(change, loss))
}
