import { createHash } from 'node:crypto'
import { compareText, folderOf, groupBy, isWithin, upwardFrom } from '@jidoka/core'
import type { Finding, Repository } from '@jidoka/core/engine'

const MAX_FILES = 5
const RECENT_COMMITS = 300

/** All findings of one rule in one file. A brief takes it whole, so that a clean check of the file proves it done. */
interface Chore {
  rule: string
  file: string
  findings: Finding[]
  isError: boolean
  changes: number
}

/** Whether a file belongs to shard `index` (from 1) of `count`. It depends on the path alone, so workers need not agree on a commit. */
export function isInShard(path: string, index: number, count: number): boolean {
  return createHash('sha1').update(path).digest().readUInt32BE() % count === index - 1
}

/** How many recent commits touched each file. */
export function churnOf({ location }: Repository): Map<string, number> {
  const log = [
    'log',
    `--max-count=${RECENT_COMMITS}`,
    '--no-merges',
    '--no-renames',
    '--no-show-signature',
    '--format=',
    '--name-only',
    '-z',
  ]
  const paths = location?.git.attempt(log)?.split('\0') ?? []
  return new Map([...groupBy(paths, (path) => path)].map(([path, touches]) => [path, touches.length]))
}

/** The most valuable file's findings of one rule, then that rule's findings in the nearest files, up to `limit`. */
export function pickWork(findings: readonly Finding[], churn: ReadonlyMap<string, number>, limit: number): Finding[] {
  const chores = [...groupBy(findings, ({ rule, file }) => `${rule} ${file}`).values()].map((group): Chore => {
    const [{ rule, file }] = group as [Finding]
    return {
      rule,
      file,
      findings: group,
      isError: group.some(({ severity }) => severity === 'error'),
      changes: churn.get(file) ?? 0,
    }
  })
  chores.sort(
    (a, b) =>
      Number(b.isError) - Number(a.isError) || b.changes - a.changes || compareText(a.file + a.rule, b.file + b.rule),
  )
  const first =
    chores.find((chore) => chore.findings.length <= limit) ??
    chores.toSorted((a, b) => a.findings.length - b.findings.length)[0]
  if (first === undefined) return []

  const folders = upwardFrom(folderOf(first.file))
  const distanceOf = ({ file }: Chore): number => folders.findIndex((folder) => isWithin(folder, file))
  const related = chores
    .filter((chore) => chore !== first && chore.rule === first.rule)
    .sort((a, b) => distanceOf(a) - distanceOf(b))
  const picked = [first]
  let room = limit - effortOf(first)
  for (const chore of related) {
    if (picked.length === MAX_FILES || effortOf(chore) > room) continue
    picked.push(chore)
    room -= effortOf(chore)
  }
  return picked.flatMap((chore) => chore.findings)
}

/** A finding on a whole file, such as a doc over budget, takes as long as several on single lines. */
function effortOf({ findings }: Chore): number {
  return findings.reduce((sum, { problem }) => sum + (problem.at ? 1 : 4), 0)
}
