import { compareText, memoize } from '@jidoka/core'
import type { GateRun } from '../gate-log.js'
import { countsOf } from './counts.js'
import type { GateActivity, RuleActivity } from './data.js'

/** What the gate did from `start` on. A block is followed to the next run of the same gate on the same work. */
export function activityOf(logged: readonly GateRun[], start: number): GateActivity {
  // CI may have saved the same run in two files.
  const runs = [...new Map(logged.map((run) => [JSON.stringify(run), run])).values()]
    .filter(({ at }) => Date.parse(at) >= start)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))

  const rules: RuleActivity[] = []
  const of = memoize((rule) => {
    const activity = {
      rule,
      blocks: 0,
      repairedInOneRound: 0,
      repairedLater: 0,
      handedOver: 0,
      waived: 0,
      onlyReported: 0,
    }
    rules.push(activity)
    return activity
  })
  // Every later run on a branch, at every gate, meets its waivers and required reviews again.
  const seen = { handedOver: new Set<string>(), waived: new Set<string>(), onlyReported: new Set<string>() }
  /** By rule, how many runs in a row it has stopped; and the hand-overs and waivers that earlier runs had. */
  const workOf = memoize(() => ({ streaks: new Map<string, number>(), excuses: new Set<string>() }))

  for (const run of runs) {
    for (const kind of ['handedOver', 'waived', 'onlyReported'] as const) {
      for (const [rule, id] of run[kind] ?? []) if (!seen[kind].has(id) && seen[kind].add(id)) of(rule)[kind] += 1
    }
    const { streaks, excuses } = workOf(`${run.gate} ${run.work}`)
    const fresh = [...run.handedOver, ...run.waived, ...(run.onlyReported ?? [])].filter(([, id]) => !excuses.has(id))
    for (const [, id] of fresh) excuses.add(id)
    const unrepaired = new Set(fresh.map(([rule]) => rule))
    for (const [rule, rounds] of streaks) {
      if (run.blocked.includes(rule)) continue
      streaks.delete(rule)
      if (unrepaired.has(rule) || unrepaired.has('everything')) continue
      of(rule)[rounds === 1 ? 'repairedInOneRound' : 'repairedLater'] += 1
    }
    for (const rule of run.blocked) {
      if (!streaks.has(rule)) of(rule).blocks += 1
      streaks.set(rule, (streaks.get(rule) ?? 0) + 1)
    }
  }

  const weightOf = ({ blocks, handedOver, waived, onlyReported }: RuleActivity): number =>
    blocks + handedOver + waived + onlyReported
  return {
    runs: countsOf(runs.map(({ gate }) => gate)),
    blockedRuns: runs.filter(({ blocked }) => blocked.length > 0).length,
    since: runs[0] && new Date(runs[0].at).toISOString(),
    rules: rules.sort((a, b) => weightOf(b) - weightOf(a) || compareText(a.rule, b.rule)),
  }
}
