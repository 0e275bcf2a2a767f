// On a large change, a thread runs the rules that share no work with the others.
import { loadConfigPair, type Setup } from '../config/load.js'
import { historyOf } from '../git/history.js'
import { gitIn } from '../git/run.js'
import { once } from '../memo.js'
import type { Plugin } from '../rule/plugin.js'
import type { Rule } from '../rule/rule.js'
import { amend, differingPaths } from '../snapshot/amended.js'
import { Blobs } from '../snapshot/blobs.js'
import { compareSnapshots } from '../snapshot/change.js'
import type { Listing, StoredEntry } from '../snapshot/entry.js'
import { factsNamed, memoryFactStore } from '../snapshot/facts.js'
import { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import { errandWith, spareThreads, startThread } from '../snapshot/threads.js'
import { type ConfiguredChange, underEachConfig } from './configured-change.js'
import type { Finding } from './finding.js'
import { changeFindings } from './introduced.js'

/** For fewer files, a thread would not repay its start. */
const MIN_FILES = 60
const PAUSE_MS = 500
/** A process that uses less of the CPU in a pause has no thread at work. */
const MIN_BUSY_MICROSECONDS = 10_000

type Entries<Value> = readonly (readonly [path: string, entry: Value])[]

interface Judging {
  ruleIds: readonly string[]
  setup: Omit<Setup, 'plugins'>
  base: Entries<StoredEntry>
  amendments: Entries<StoredEntry | undefined>
  revisions: readonly [base: string, head: string]
  isDone: Int32Array
}

interface Report {
  findings: Map<string, Finding[]>
  failures: [path: string, reason: string, extractors: string[]][]
}

/** Returns what gives a rule's findings, or undefined where the caller has to run the rule itself. */
export function startApart(
  { change, config }: ConfiguredChange,
  rules: readonly Rule[],
  { plugins, folder, top, partial }: Setup,
): (rule: Rule) => Finding[] | undefined {
  const [base, head] = [change.base, change.head] as [ListedSnapshot, ListedSnapshot]
  const [apart, thread] = [rules.filter(({ runsApart }) => runsApart), head.stores.threadForRules]
  if (!thread || change.files.length < MIN_FILES || apart.length === rules.length) return () => undefined
  const files = change.files.filter(({ path }) => apart.some((rule) => rule.selects?.(path) ?? true))
  if (files.length < MIN_FILES || spareThreads() === 0) return () => undefined
  // The thread would load the config's own plugins a second time.
  const loadsPlugins = config.sources.some(({ content }) => content.plugins?.length)
  if (loadsPlugins || !apart.every((rule) => plugins.some((plugin) => plugin.rules.includes(rule))))
    return () => undefined

  const task: Judging = {
    ruleIds: apart.map(({ id }) => id),
    setup: { folder, top, partial },
    base: [...base.entries],
    amendments: differingPaths(base.entries, head.entries).map((path) => [path, head.entries.get(path)]),
    revisions: [base.history.revision, head.history.revision],
    isDone: new Int32Array(new SharedArrayBuffer(4)),
  }
  const receive = startThread(thread, task)
  const findings = once(() => {
    waitWhileBusy(task.isDone)
    const report = receive() as Report | undefined
    for (const [path, reason, names] of report?.failures ?? []) {
      const failure = head.failures.get(path) ?? { reason, extractors: new Set() }
      for (const facts of names.flatMap((name) => factsNamed(name) ?? [])) failure.extractors.add(facts)
      head.failures.set(path, failure)
    }
    return report?.findings
  })
  return (rule) => (rule.runsApart ? findings()?.get(rule.id) : undefined)
}

/** A thread that is killed, as for lack of memory, cannot say so. */
function waitWhileBusy(isDone: Int32Array): void {
  for (
    let since = process.cpuUsage();
    Atomics.wait(isDone, 0, 0, PAUSE_MS) === 'timed-out';
    since = process.cpuUsage()
  ) {
    if (process.cpuUsage(since).user < MIN_BUSY_MICROSECONDS) return
  }
}

/** In a thread that was started to run rules, does that and returns true. If it fails, the main thread runs them. */
export function serveRules(plugins: readonly Plugin[]): boolean {
  const errand = errandWith<Judging>('ruleIds')
  if (errand === undefined) return false
  const { hash, cwd, env, workTree, ruleIds, setup, revisions, isDone, port } = errand
  try {
    const git = gitIn(cwd, env)
    const stores = { blobs: new Blobs(hash, git, workTree), facts: memoryFactStore() }
    const snapshotOf = (listing: Listing, revision: string): ListedSnapshot =>
      new ListedSnapshot(listing, historyOf(git, revision, stores.blobs), stores)
    const base = snapshotOf(new Map(errand.base.map(([path, entry]) => [path, revived(entry)])), revisions[0])
    const amendments = new Map(errand.amendments.map(([path, entry]) => [path, entry && revived(entry)]))
    const head = snapshotOf(amend(base.entries, amendments), revisions[1])
    const [run] = underEachConfig(compareSnapshots(base, head), loadConfigPair(base, head, { ...setup, plugins }))
    const rules = run.config.rules.filter(({ id }) => ruleIds.includes(id))
    const findings = new Map(rules.map((rule) => [rule.id, changeFindings(run, rule)]))
    const failures = [...head.failures].map(([path, { reason, extractors }]): Report['failures'][number] => [
      path,
      reason,
      [...extractors].map(({ name }) => name),
    ])
    port.postMessage({ findings, failures } satisfies Report)
  } finally {
    Atomics.store(isDone, 0, 1)
    Atomics.notify(isDone, 0)
  }
  return true
}

/** A buffer comes through to a thread as a plain array of bytes. */
function revived(entry: StoredEntry): StoredEntry {
  const { unsaved } = entry
  return unsaved instanceof Uint8Array ? { ...entry, unsaved: Buffer.from(unsaved) } : entry
}
