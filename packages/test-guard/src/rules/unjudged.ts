// Where checks cannot be compared, that is said: otherwise they could be removed unseen.
import { count, excerpt, groupBy, inWords, type Problem } from '@jidoka/core'
import type { Judgement } from '../judge/judgement.js'
import type { UnreadFile } from '../affected/unread.js'
import { UNREAD } from '../judge/policy.js'
import { fullTitle, siteKey } from '../model/test.js'
import { programOf } from '../program/layout.js'
import { placeOf, titleOf } from './wording.js'

export function unjudgedProblems(judgement: Judgement): Problem[] {
  return [...judgement.unread.map((file) => unreadProblem(file, judgement)), ...cutShortProblems(judgement)]
}

function unreadProblem({ before, after, lost, isGone, isAsLong }: UnreadFile, { change, witness }: Judgement): Problem {
  const quotes = (lost ?? []).map((line) => `\`${excerpt(line, 80)}\``)
  const what = isGone ? "This file's tests are gone" : 'This test file changed'
  const lines = lost ? ` It loses ${count(lost.length, 'line')} of tests: ${inWords(quotes, 'and', 2)}.` : ''
  const hasOtherEdits = witness.source().edits.some(({ path }) => path !== before && path !== change.pathAfter(before))
  const isRepaired = isAsLong && after !== undefined && programOf(change.head, after) !== undefined
  return {
    file: after ?? before,
    key: `unparsed ${isGone} ${lost?.join('\n') ?? ''}`,
    review: isGone && !hasOtherEdits ? undefined : isRepaired ? 'advised' : UNREAD.outcome,
    message: `${what}, and its old version cannot be parsed, so nothing shows that its checks are kept.${lines}`,
    fix: `Restore what ${excerpt(before, 200)} checked. If that is no longer meant to be checked, stop and ask the maintainer.`,
  }
}

function cutShortProblems({ change, before, after, pairing }: Judgement): Problem[] {
  const successors = new Set([...pairing.partners.values(), ...pairing.unchanged.values()])
  const olds = before.filter(({ isCutShort }) => isCutShort)
  const places = [
    ...after.filter((test) => test.isCutShort),
    ...olds.flatMap((old) => pairing.unchanged.get(old) ?? pairing.partners.get(old) ?? []),
  ]
  return [...groupBy(places, ({ site }) => siteKey(site)).values()].flatMap(([test]) =>
    test
      ? {
          ...placeOf(change.head, test.site),
          key: `cut short ${fullTitle(test)}`,
          // A new test has no checks to lose.
          doubtful: !successors.has(test),
          message: `The loops and helpers of ${titleOf(test)} go too far to follow, so a check could be removed there unseen.`,
          fix: 'Split it into smaller tests, or nest its helpers less deeply. If it is right as it is, stop and give this finding to the maintainer.',
        }
      : [],
  )
}
