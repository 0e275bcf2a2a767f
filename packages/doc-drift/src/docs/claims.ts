import type { Change, Context, Facts } from '@jidoka/core'
import { currentDocsOf, isDoc, isHistorical } from './kinds.js'
import type { Range } from './place.js'
import { toneAt } from './tone.js'

/** A search for more words than this is slower than parsing every doc. */
export const MAX_NEEDLES = 300

/** Something that a doc says exists: a path, a command or a symbol. */
export interface Claim extends Range {
  text: string
}

export interface ClaimInChange<Said extends Claim> {
  doc: string
  claim: Said
  /** The doc's path in the base, or its new one if it had none. */
  formerDoc: string
  /** The same words in the base's doc; undefined if the change writes them. */
  former: Said | undefined
}

/** The claims that a change may bear on: those in the docs that it touches, and in those with any of `needles`. */
export function claimsUnder<Said extends Claim>(
  change: Change,
  context: Context,
  facts: Facts<Said[]>,
  needles: readonly string[],
): ClaimInChange<Said>[] {
  const { base, head } = change
  const isJudged = (doc: string): boolean => context.judges(doc) && !isHistorical(doc, context)
  const touched = change.files.flatMap(({ after }) => (after !== undefined && isDoc(after) ? after : []))
  const distinct = [...new Set(needles)]
  const others = distinct.length === 0 ? [] : currentDocsOf(context).filter((doc) => context.judges(doc))
  const mentioning = distinct.length > MAX_NEEDLES ? others : head.mentioning(distinct, others)
  const now = [...head.factsOfAll(facts, [...new Set([...touched.filter(isJudged), ...mentioning])])].filter(
    ([, claims]) => claims.length > 0,
  )
  const before = base.factsOfAll(
    facts,
    now.flatMap(([doc]) => change.pathBefore(doc) ?? []),
  )

  return now.flatMap(([doc, claims]) => {
    const formerDoc = change.pathBefore(doc) ?? doc
    const old = new Map(before.get(formerDoc)?.map((claim) => [claim.text, claim]))
    return claims.map((claim) => ({ doc, claim, formerDoc, former: old.get(claim.text) }))
  })
}

/** A change that adds "was removed" to the sentence has brought it up to date. */
export function isPutInThePast(
  { base, head }: Change,
  { doc, formerDoc, claim, former }: ClaimInChange<Claim>,
): boolean {
  const wasPast = former !== undefined && toneAt(base.text(formerDoc) ?? '', former) === 'past'
  return !wasPast && toneAt(head.text(doc) ?? '', claim) === 'past'
}
