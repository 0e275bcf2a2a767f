import { count, excerpt, groupBy, inWords, type Problem } from '@jidoka/core'
import type { DataVerdict } from '../judge/data-files.js'
import type { Judgement } from '../judge/judgement.js'
import { hash } from '../model/hash.js'
import { describeEvidence, reviewFor } from './decision.js'

const quoted = (lines: readonly string[]): string =>
  inWords(
    lines.map((line) => `\`${excerpt(line, 80)}\``),
    'and',
    2,
  )

function shared(group: readonly DataVerdict[], first: DataVerdict): Omit<Problem, 'message' | 'fix'> {
  const { path, relation, evidence, outcome, cell, reader = 'not found', removed, added } = first
  const facts = [
    ['Before', quoted(removed) || 'no line'],
    ['After', quoted(added) || 'no line'],
    ['Read by', reader],
    ['Relation', relation],
    ['Evidence', `${evidence.source}: ${describeEvidence(evidence)}`],
  ] as const
  const key = hash(group.flatMap((one) => [...one.removed, '', ...one.added]).join('\n')).toString(36)
  return { file: path, key, review: reviewFor(outcome), decision: { cell, facts } }
}

const lossOf = ({ path, reader, removed }: DataVerdict): string =>
  path === reader
    ? `This test has a row for each entry of a folder, which loses ${quoted(removed)}.`
    : `This table loses ${quoted(removed)}, and ${reader} checks each of its rows.`

export function lostRowsOf({ dataVerdicts }: Judgement): Problem[] {
  return dataVerdicts()
    .filter(({ relation }) => relation === 'gone')
    .map((verdict) => ({
      ...shared([verdict], verdict),
      message: `${lossOf(verdict)} ${describeEvidence(verdict.evidence)}.`,
      fix: 'Restore the rows, and if they fail, repair the code that they test. If the behaviour is meant to change, give the rows their new values. If it is no longer meant to be checked, stop and ask the maintainer.',
    }))
}

/** An error stands for one file. The others are folded by their outcome. */
export function rewrittenGoldensOf({ dataVerdicts }: Judgement): Problem[] {
  const verdicts = dataVerdicts().filter(({ relation }) => relation !== 'gone')
  return [...groupBy(verdicts, ({ outcome, path }) => (outcome === 'error' ? path : outcome)).values()].flatMap(
    (group) => {
      const [first] = group
      if (first === undefined) return []
      const move = first.removed.length > 0 ? `no longer has ${quoted(first.removed)}` : `gains ${quoted(first.added)}`
      const more = group.length > 1 ? ` ${count(group.length - 1, 'more such file')} changed with it.` : ''
      return {
        ...shared(group, first),
        message: `The expected output in this file ${move}.${more} ${describeEvidence(first.evidence)}.`,
        fix:
          first.outcome === 'error'
            ? 'Restore this file, and repair the code that gives the output. If the old output was wrong, stop and ask the maintainer.'
            : 'Make sure that the task asks for this. If it does not, restore this file and repair the code that gives the output.',
      }
    },
  )
}
