import { existsSync, readFileSync } from 'node:fs'
import { count, groupBy, inWords, isUnreadable } from '@jidoka/core'
import { type CheckResult, decodeText, type Repository, type Verdict } from '@jidoka/core/engine'
import { showPath } from './report/summary.js'
import { diskPath, editFile, isReadOnly, trackingChanges } from './write.js'

/** One repair can bring another to light. */
const MAX_ROUNDS = 5

/**
 * Applies the findings' safe edits to the working tree, and returns what remains, with notes on what was and was not
 * edited. `judgeAgain` is undefined where the index was judged, which the edits do not reach.
 */
export function applyFixes(repository: Repository, first: CheckResult, judgeAgain?: () => CheckResult): CheckResult {
  return trackingChanges((fixed) => {
    const leftAlone = new Map<string, string>()
    let result = first
    for (let round = 0; round < MAX_ROUNDS; round += 1) {
      if (!fixRound(repository, result, fixed, leftAlone) || !judgeAgain) break
      result = judgeAgain()
    }
    const reminder = judgeAgain ? '' : ' The index is as it was: stage them and check again.'
    const names = inWords([...fixed].map(showPath), 'and', Infinity)
    const notes = [
      ...(fixed.size > 0 ? [`Fixed ${count(fixed.size, 'file')}: ${names}.${reminder}`] : []),
      ...[...leftAlone].map(([path, reason]) => `${showPath(path)} was left alone: ${reason}.`),
    ]
    return { ...result, notes: [...result.notes, ...notes] }
  })
}

/** Says whether any file changed. */
function fixRound(
  repository: Repository,
  { findings, head }: Verdict,
  fixed: Set<string>,
  leftAlone: Map<string, string>,
): boolean {
  const edits = findings.flatMap(({ file, problem }) =>
    (problem.edits ?? []).map((edit) => ({ ...edit, file: edit.file ?? file })),
  )
  if (edits.length === 0) return false
  const onDisk = repository.workingTree()
  let hasChanged = false
  for (const [path, inFile] of groupBy(edits, ({ file }) => file)) {
    // Offsets count in the text that was judged, which may be the index's.
    if (onDisk.peek(path) === undefined || onDisk.peek(path) !== head.peek(path))
      leftAlone.set(path, 'the working tree has other text than was judged')
    else if (textOnDisk(diskPath(repository, path)) !== head.peek(path))
      leftAlone.set(path, 'git stores it in another form than the disk has')
    else if (isReadOnly(diskPath(repository, path))) leftAlone.set(path, 'it is read-only')
    else if (editFile(repository, path, inFile)) {
      fixed.add(path)
      hasChanged = true
    }
  }
  return hasChanged
}

/** A snapshot has a file as git would store it. Behind a filter, the disk has another text, which offsets do not fit. */
function textOnDisk(file: string): string | undefined {
  try {
    return existsSync(file) ? decodeText(readFileSync(file)) : undefined
  } catch (error) {
    if (isUnreadable(error)) return undefined
    throw error
  }
}
