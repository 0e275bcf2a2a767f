import { type Change, defineRule, excerpt, groupBy, inWords, type Problem } from '@jidoka/core'
import { listAsTangled } from '../data/budget.js'
import { unguardedFiles } from '../pipeline/codeowners.js'
import { findLapses, type Lapse } from '../pipeline/compare.js'
import { editedPipelineFiles, pipelineOf } from '../pipeline/entries.js'
import { ASK, placeIn } from '../report.js'

const withTest = (command: string): string => `{ "scripts": { "test": "${command}" } }\n`

export const pipeline = defineRule({
  id: 'ratchet/pipeline',
  level: 'error',
  summary: 'A check in a script, in CI or in a hook is removed, narrowed or made unable to fail.',
  why: 'The run stays green whether or not the code is right.',
  details: `It works out which checks run, when, on which files and whether they can fail, following one script into another. Steps may
be renamed, merged, split and moved, and a tool may give way to another of its kind. Flags such as \`--max-warnings\` and
coverage floors count.

It reads package scripts, Makefiles, shell scripts, turbo tasks, GitHub workflows, GitLab CI, husky, lefthook, pre-commit,
simple-git-hooks, lint-staged, coding agents' hook settings, and the CODEOWNERS entries that guard these.

It warns where it cannot be sure: a check gives way to a program that it cannot see into, gains a condition that it cannot
decide, or leaves out a whole version of a matrix.`,
  example: {
    base: { 'package.json': withTest('vitest run') },
    failing: { 'package.json': withTest('vitest run || true') },
    passing: { 'package.json': withTest('tsc && vitest run') },
  },

  reachesOutside: true,
  checkChange: (change) => [...weakerChecks(change), ...unguardedFiles(change)],
})

function weakerChecks(change: Change): Problem[] {
  const edited = editedPipelineFiles(change)
  if (edited.length === 0) return []
  const near = [...edited, ...change.files.flatMap(({ path }) => (/(?:package\.json|akefile)$/.test(path) ? path : []))]
  const [before, after] = [pipelineOf(change.base, near), pipelineOf(change.head, near)]
  if (!before || !after) return []
  for (const file of after.tangled) listAsTangled(change.head, file)
  const newlyTangled = after.tangled.filter((file) => !before.tangled.includes(change.pathBefore(file) ?? file))
  if (newlyTangled.length > 0) return newlyTangled.map(tangleProblem)
  const placed = findLapses(before.entries, after.entries, change).flatMap((lapse) => {
    const cause = causeOf(lapse, edited, change)
    return cause === undefined ? [] : { ...lapse, file: change.pathAfter(cause) ?? cause }
  })
  // One edit to a script shows in every job and hook that calls it.
  const alike = groupBy(placed, ({ file, run, how, detail }) => [file, run.command, how, detail].join('\0'))
  return [...alike.values()].map((lapses) => problemOf(lapses, change))
}

function tangleProblem(file: string): Problem {
  return {
    file,
    key: 'tangled',
    message: 'The commands of this file now nest or branch too much to follow, so a lost check would go unseen.',
    fix: `Write them with fewer nested loops, functions and calls of other scripts. ${ASK}`,
  }
}

/** The innermost edited file on the way to the check. */
function causeOf({ run, successors }: Lapse, edited: readonly string[], change: Change): string | undefined {
  const trail = [
    ...run.trail,
    ...successors.flatMap((other) => other.trail.map((path) => change.pathBefore(path) ?? path)),
  ]
  return run.trail.findLast((path) => edited.includes(path)) ?? trail.find((path) => edited.includes(path))
}

function problemOf(lapses: readonly (Lapse & { file: string })[], change: Change): Problem {
  const sure = lapses.filter(({ doubtful }) => !doubtful)
  const shown = sure.length > 0 ? sure : lapses
  const [{ file, run, how, detail = '', successors }] = shown as [Lapse & { file: string }]
  const own = shown.filter(({ entry }) => entry.file === (change.pathBefore(file) ?? file))
  const titles = [...new Set((own.length > 0 ? own : shown).map(({ entry }) => excerpt(entry.title, 60)))]
  const command = `\`${excerpt(run.command)}\``
  const repair = how === 'is gone' ? `Put ${command} back` : `Make ${command} run as it did before`
  return {
    file,
    at: placeIn(change, file, [successors[0]?.command ?? run.command, 'continue-on-error', 'allow_failure']),
    key: `${run.command} ${how} ${detail} ${titles.toSorted().join()}`,
    doubtful: sure.length === 0,
    message: `In ${inWords(titles, 'and', 2)}, ${command} ${excerpt(how, 300)}.`,
    fix: `${repair}, and repair what it reports. ${ASK}`,
  }
}
