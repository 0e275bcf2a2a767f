import { createHash } from 'node:crypto'
import type { Rule } from '../rule/rule.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import type { Finding } from './finding.js'
import type { Policy } from './policy.js'
import { findStanding } from './standing.js'
import type { Steps } from './steps.js'

interface Result {
  findings: Finding[]
  failures: [path: string, reason: string][]
}

/** Fewer files are judged again at once, and such a run leaves no cache behind. */
const MIN_FILES = 40
/** Other reasons to skip a file may be this run's limits on stack, memory and time. */
const LASTING_FAULT = /^(?:syntax error|not valid|binary|larger than)/

/**
 * `findStanding`, or what it gave an earlier run of the same code on the same files, config and history. Rules read
 * nothing else. Pass only those that the cache's build stands for.
 */
export function* recallStanding(snapshot: ListedSnapshot, rules: readonly Rule[], policy: Policy): Steps<Finding[]> {
  const { cache, blobs } = snapshot.stores
  if (!cache || snapshot.entries.size < MIN_FILES) return yield* findStanding(snapshot, rules, policy)

  const key = keyOf(snapshot, rules, policy)
  const known = cache.recall(key) as Result | undefined
  if (known) {
    for (const [path, reason] of known.failures) snapshot.failures.set(path, { reason, extractors: new Set() })
    return known.findings
  }
  const findings = yield* findStanding(snapshot, rules, policy)
  const failures = [...snapshot.failures].map(([path, { reason }]): [string, string] => [path, reason])
  // A fetch may bring a missing blob.
  const mayDiffer = blobs.hasMissed || failures.some(([, reason]) => !LASTING_FAULT.test(reason))
  if (!mayDiffer) cache.remember(key, { findings, failures } satisfies Result)
  return findings
}

function keyOf({ entries, history }: ListedSnapshot, rules: readonly Rule[], { config }: Policy): string {
  const sources = config.sources.map(({ name, preset, content }) => [name, preset, content])
  let inputs = JSON.stringify([rules.map(({ id }) => id), config.root, sources, history.latestCommits()])
  entries.forEach(({ kind, id }, path) => (inputs += `\0${kind} ${id} ${path}`))
  return createHash('sha256').update(inputs).digest('hex')
}
