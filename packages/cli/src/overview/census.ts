import { folderOf, groupBy, nameOf, type Rule } from '@jidoka/core'
import {
  type Config,
  differingPaths,
  type Finding,
  isExpired,
  type ListedSnapshot,
  Policy,
  readWaivers,
  reportedAt,
  standingIn,
} from '@jidoka/core/engine'
import { sizeOf, wordsRule } from '@jidoka/doc-budget/measure'
import { suppressionsIn } from '@jidoka/ratchet/measure'
import { checkCounter } from '@jidoka/test-guard/measure'
import { countsOf } from './counts.js'
import type { DocumentSize, Point } from './data.js'

/** What these find in a file holds until that file, or one that it translates, changes. */
const BY_FILE = new Set([
  'budget/words',
  'budget/bytes',
  'budget/narration',
  'budget/stray-report',
  'code/narration',
  'code/placeholder',
  'code/swallowed-error',
])
/** It reads few files, and one of its findings can take the place of one of `budget/words`. */
const ALWAYS = 'budget/agent-context'
/** The files that are read from git, and kept in memory, together. */
const BATCH_SIZE = 1000

interface FileCount {
  findings: readonly Finding[]
  size: Omit<DocumentSize, 'file'> | undefined
  checks: number
  suppressions: readonly string[]
}

export interface Count {
  point: Omit<Point, 'commit'>
  findings: Finding[]
  documents: DocumentSize[]
}

/** Counts one state of a repository after another by the same config, and reads only the files that differ. */
export class Census {
  readonly #files = new Map<string, FileCount>()
  readonly #rules: readonly Rule[]
  #last: ListedSnapshot | undefined

  constructor(private readonly config: Config) {
    this.#rules = config.rules.filter((rule) => config.enables(rule) && (rule.checkFile ?? rule.checkSnapshot))
  }

  /** `isFull` also runs the rules that compare files with each other, which must read all of them again. */
  take(snapshot: ListedSnapshot, at: Date, isFull: boolean): Count {
    const { config } = this
    const policy = new Policy(config, snapshot)
    const rules = this.#rules.filter(({ id }) => isFull || id === ALWAYS || BY_FILE.has(id))
    // All rules at once, so that they share each file's parse.
    const ofWhole = standingIn(
      snapshot,
      snapshot.files,
      isFull ? rules : rules.filter(({ id }) => id === ALWAYS),
      policy,
    )
    this.#update(snapshot, policy)

    const files = [...this.#files.values()]
    const findings = reportedAt(at, [...ofWhole, ...files.flatMap((file) => file.findings)], snapshot, config)
    const documents = [...this.#files].flatMap(([file, { size }]) => (size ? { file, ...size } : []))
    const waivers = readWaivers(snapshot, config.root).filter((waiver) => !isExpired(waiver, at))
    const point = {
      at: at.toISOString(),
      isFull,
      findings: {
        ...Object.fromEntries(rules.map(({ id }) => [id, 0])),
        ...countsOf(findings.map(({ rule }) => rule)),
      },
      documents: {
        count: documents.length,
        overBudget: documents.filter(({ words, budget }) => words > budget).length,
        words: documents.reduce((sum, { words }) => sum + words, 0),
        budget: documents.reduce((sum, { budget }) => sum + budget, 0),
      },
      checks: files.reduce((sum, { checks }) => sum + checks, 0),
      suppressions: countsOf(files.flatMap(({ suppressions }) => suppressions)),
      waivers: countsOf(waivers.map(({ finding }) => (finding === 'everything' ? finding : finding.rule))),
    }
    return { point, findings, documents }
  }

  #update(snapshot: ListedSnapshot, policy: Policy): void {
    const outdated = this.#last ? outdatedPaths(this.#last, snapshot) : snapshot.files
    this.#last = snapshot
    for (const path of outdated) this.#files.delete(path)
    const paths = outdated.filter((path) => snapshot.entries.get(path)?.kind === 'file' && policy.covers(path))

    const rules = this.#rules.filter(({ id }) => BY_FILE.has(id))
    const context = policy.context(wordsRule, snapshot)
    const checksIn = checkCounter(context)
    for (let start = 0; start < paths.length; start += BATCH_SIZE) {
      const batch = paths.slice(start, start + BATCH_SIZE)
      snapshot.preload(batch.filter(mayCount))
      const findings = groupBy(standingIn(snapshot, batch, rules, policy), ({ file }) => file)
      for (const path of batch) {
        this.#files.set(path, {
          findings: findings.get(path) ?? [],
          size: sizeOf(path, context),
          checks: checksIn(path),
          suppressions: suppressionsIn(snapshot, path),
        })
      }
    }
  }
}

/** Data is much of what changes, and no count reads it, so it is not fetched ahead. */
export const mayCount = (path: string): boolean =>
  !/\.(?:jsonl?|ya?ml|lock|snap|txt|csv|svg|png|jpe?g|gif|webp)$/.test(path)

function outdatedPaths(before: ListedSnapshot, after: ListedSnapshot): string[] {
  const changed = differingPaths(before.entries, after.entries)
  // They say which files are generated or vendored.
  if (changed.some((path) => nameOf(path) === '.gitattributes')) return [...new Set([...changed, ...after.files])]
  // `guide.zh.md` has a budget only while there is no `guide.md`.
  const stemOf = (path: string): string => `${folderOf(path)}/${nameOf(path).split(/[._-]/, 1)[0]}`
  const stems = new Set(changed.filter((path) => before.entries.has(path) !== after.entries.has(path)).map(stemOf))
  const namesakes =
    stems.size === 0 ? [] : after.files.filter((path) => /\.m\w+$/.test(path) && stems.has(stemOf(path)))
  return [...new Set([...changed, ...namesakes])]
}
