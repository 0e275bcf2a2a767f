import type { Change, Snapshot } from '@jidoka/core'
import { type ClaimInChange, isPutInThePast } from '../docs/claims.js'
import { destinationOf } from '../moves.js'
import { isBareName, isInline, isRoute, type Mention } from './mentions.js'
import { candidatesOf, exists, pathsEndingIn, resolveMention } from './resolve.js'
import { COMMON_NAME, type DeadPath, guessed, isExcused, isKnownToCode } from './standing.js'

/** A mention that the change makes false, or that it writes and that seems false. */
export function brokenBy(change: Change, said: ClaimInChange<Mention>): DeadPath | undefined {
  const { base, head } = change
  const { doc, formerDoc, claim, former } = said
  if (former && doc === formerDoc && change.removedPaths.length === 0) return undefined
  if (resolveMention(head, doc, claim) !== undefined || isRoute(claim)) return undefined
  if (!former) return newlyWritten(change, doc, claim)

  const resolved = resolveMention(base, formerDoc, former)
  const path = resolved ?? shortenedTo(base, claim)
  if (path === undefined || (!exists(head, path) && head.isGitIgnored(path))) return undefined
  const destination = destinationOf(change, path)
  if (destination === path) return doc === formerDoc ? undefined : leftBehind(claim, path)
  if (isInline(claim) && isPutInThePast(change, said)) return undefined

  const dead = { evidence: 'change', path, destination } as const
  if (resolved === undefined) {
    const mayMeanAnother =
      pathsEndingIn(head, claim.text).length > 0 || (isBareName(claim) && COMMON_NAME.test(claim.text))
    return mayMeanAnother ? undefined : { ...dead, doubtful: isBareName(claim) }
  }
  if (!isBareName(claim)) return { ...dead, doubtful: false }
  const namesakes = pathsEndingIn(head, claim.text)
  if (namesakes.length > 0) return namesakes.includes(destination ?? '') ? { ...dead, doubtful: true } : undefined
  const isRenamedFolder = destination !== undefined && claim.text.endsWith('/')
  return { ...dead, doubtful: COMMON_NAME.test(claim.text) || (!isRenamedFolder && isKnownToCode(head, claim, path)) }
}

/** The one path that a mention is the end of. */
function shortenedTo(snapshot: Snapshot, mention: Mention): string | undefined {
  if (!isInline(mention) || mention.isInCommand || /^\.*\//.test(mention.text)) return undefined
  const [only, another] = pathsEndingIn(snapshot, mention.text)
  return another === undefined ? only : undefined
}

/** The doc has moved away from what it names. That matters only where the path plainly counts from the doc. */
function leftBehind(mention: Mention, path: string): DeadPath | undefined {
  const isRelative = mention.isImport ?? (isInline(mention) && !mention.isInCommand && /^\.\.?\//.test(mention.text))
  return isRelative ? { evidence: 'change', path, destination: path, doubtful: !mention.isImport } : undefined
}

function newlyWritten({ base, head }: Change, doc: string, mention: Mention): DeadPath | undefined {
  const removed = candidatesOf(head, doc, mention).find((candidate) => exists(base, candidate))
  if (removed === undefined || isBareName(mention)) return guessed(head, doc, mention)
  return isExcused(head, doc, mention) ? undefined : { evidence: 'guess', path: removed, doubtful: true }
}
