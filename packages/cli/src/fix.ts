import { groupBy } from '@jidoka/core'
import type { Repository, Verdict } from '@jidoka/core/engine'
import { editFile } from './write.js'

/** Applies the findings' safe edits to the working tree, and returns the files that changed. */
export function applyFixes(repository: Repository, { findings, head }: Verdict): string[] {
  const edits = findings.flatMap(({ file, problem }) =>
    (problem.edits ?? []).map((edit) => ({ ...edit, file: edit.file ?? file })),
  )
  if (edits.length === 0) return []
  // Offsets count in the text that was judged, which may be the index's.
  const onDisk = repository.workingTree()
  return [...groupBy(edits, ({ file }) => file)]
    .filter(([path]) => onDisk.peek(path) !== undefined && onDisk.peek(path) === head.peek(path))
    .filter(([path, inFile]) => editFile(repository, path, inFile))
    .map(([path]) => path)
}
