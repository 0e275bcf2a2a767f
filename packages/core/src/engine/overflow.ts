import { isStackOverflow } from '../errors.js'
import type { Problem } from '../rule/problem.js'
import type { Snapshot } from '../snapshot/snapshot.js'
import { inWords } from '../text/quote.js'

/** Input that overflows a rule's stack is a finding, since a person can waive that, and nothing gets past a refusal. */
export function unlessTooDeep(
  check: () => readonly Problem[],
  snapshot: Snapshot,
  suspects: () => readonly string[],
): readonly Problem[] {
  try {
    return check()
  } catch (error) {
    const files = isStackOverflow(error) ? suspects() : []
    const [file] = files
    if (file === undefined) throw error
    return [
      {
        file,
        // A waiver holds for these contents alone.
        key: `too deep ${files.map((path) => snapshot.entries.get(path)?.id).join()}`,
        message: `This rule could not judge ${inWords(files, 'and', 3)}: something there nests or chains too deeply.`,
        fix: 'Shorten the nesting or the chain. If it is right as it is, stop and give this finding to the maintainer.',
      },
    ]
  }
}
