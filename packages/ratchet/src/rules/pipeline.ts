import { type Change, defineRule, excerpt, groupBy, inWords, isWithin, type Problem } from '@jidoka/core'
import { listAsTangled } from '@jidoka/syntax/shell'
import { pipelineKey } from '../identity.js'
import { ASK, describeLoss, repairOf, titleOf } from '../messages.js'
import { unguardedFiles } from '../pipeline/codeowners.js'
import { findRunLosses, type RunLoss } from '../pipeline/compare.js'
import { editedPipelineFiles, pipelinesOf } from '../pipeline/entries.js'
import { type Decision, decide } from '../policy.js'
import { placeIn } from '../report.js'

const withTest = (command: string): string => `{ "scripts": { "test": "${command}" } }\n`

export const pipeline = defineRule({
  id: 'ratchet/pipeline',
  level: 'error',
  summary: 'A check in a script, in CI or in a hook is removed, narrowed or made unable to fail.',
  why: 'The run stays green whether or not the code is right.',
  details: `It works out which checks run, when, on which files and whether they can fail, following one script into another. Steps may
be renamed, merged, split and moved, and a tool may give way to another of its kind. Flags such as \`--max-warnings\` and
coverage floors count.

It reads GitHub workflows and GitLab CI in depth, and the commands of Travis, CircleCI, Azure Pipelines, AppVeyor, Bitbucket,
Buildkite, Cirrus, Drone and Woodpecker. It reads shell scripts, package scripts, Makefiles, justfiles, and the tasks of turbo,
poe, Task, mise, hatch, pdm, pixi, Deno and tox. It reads husky, lefthook, pre-commit, simple-git-hooks, lint-staged, the hook
settings of Claude Code, Codex, Cursor, Gemini CLI and Copilot, and the CODEOWNERS entries that guard all these.

A step whose program it does not know counts too, unless it plainly checks nothing, and its loss needs a person. So does a
version that leaves a matrix, a lower limit in a shell condition, and a variable whose name says to skip.`,
  example: {
    base: { 'package.json': withTest('vitest run') },
    failing: { 'package.json': withTest('vitest run || true') },
    passing: { 'package.json': withTest('tsc && vitest run') },
  },

  reachesOutside: true,
  checkChange: (change) => [...weakerChecks(change), ...unguardedFiles(change)],
})

function weakerChecks(change: Change): Problem[] {
  const [edited, [before, after] = []] = [editedPipelineFiles(change), pipelinesOf(change)]
  if (!before || !after) return []
  for (const file of after.tangled) listAsTangled(change.head, file)
  const newlyTangled = after.tangled.filter((file) => !before.tangled.includes(change.pathBefore(file) ?? file))
  if (newlyTangled.length > 0) return newlyTangled.map(tangleProblem)
  const placed = findRunLosses(before.entries, after.entries, change).flatMap((runLoss) => {
    const cause = causeOf(runLoss, edited, change)
    const decided = decide(runLoss.loss, runLoss.run.kind !== 'unknown')
    if (cause === undefined || decided.outcome === 'silent') return []
    // What befalls the call of a task befalls all that it runs.
    const { task, trail, command } = runLoss.run
    const run = { ...runLoss.run, command: task && trail.lastIndexOf(cause) < task.depth ? task.command : command }
    return { ...runLoss, ...decided, run, file: change.pathAfter(cause) ?? cause }
  })
  // A known check speaks for the unknown commands that share its fate, as when a whole job goes.
  const fateOf = ({ entry, loss }: Placed): string => `${entry.file}\0${entry.name}\0${loss.kind}`
  const spokenFor = new Set(
    placed.filter(({ run, outcome }) => run.kind !== 'unknown' && outcome !== 'advised').map(fateOf),
  )
  // One edit to a script shows in every job and hook that calls it, and one variable in every command under it.
  const alike = groupBy(
    placed.filter(
      (runLoss) => runLoss.run.kind !== 'unknown' || runLoss.loss.kind === 'setting' || !spokenFor.has(fateOf(runLoss)),
    ),
    ({ file, run, loss }) =>
      `${file}\0${pipelineKey(loss.kind === 'setting' && loss.doubt ? '' : run.command, loss, [])}`,
  )
  return [...alike.values()].map((runLosses) => problemOf(runLosses, change))
}

interface Placed extends RunLoss, Decision {
  file: string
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
function causeOf({ run, successors }: RunLoss, edited: readonly string[], change: Change): string | undefined {
  const trail = [
    ...run.trail,
    ...successors.flatMap((other) => other.trail.map((path) => change.pathBefore(path) ?? path)),
  ]
  return run.trail.findLast((path) => edited.includes(path)) ?? trail.find((path) => edited.includes(path))
}

function problemOf(runLosses: readonly Placed[], change: Change): Problem {
  const gravest = Math.min(...runLosses.map(({ rank }) => rank))
  const shown = runLosses.filter(({ rank }) => rank === gravest)
  const [{ file, run, loss, successors, review, decision }] = shown as [Placed]
  const own = shown.filter(({ entry }) => entry.file === (change.pathBefore(file) ?? file))
  const entries = (own.length > 0 ? own : shown).map(({ entry }) => entry)
  const isElsewhere = run.folder !== '' && !isWithin(run.folder, file)
  const command = `\`${excerpt(run.command)}\`${isElsewhere ? ` in ${excerpt(run.folder)}` : ''}`
  const changed = loss.kind === 'setting' && loss.shift.kind === 'flags' ? loss.shift.flags.map(({ flag }) => flag) : []
  const hints = [successors[0]?.command ?? run.command, ...changed, 'continue-on-error', 'allow_failure']
  return {
    file,
    at: placeIn(change, file, hints),
    key: pipelineKey(run.command, loss, entries),
    review,
    decision,
    weakensGate: run.kind === 'gate',
    message: `In ${inWords([...new Set(entries.map(titleOf))], 'and', 2)}, ${command} ${excerpt(describeLoss(loss), 300)}.`,
    fix: `${repairOf(loss, command)}, and repair what it reports. ${ASK}`,
  }
}
