import { FALSE, type Term } from '../../model/term.js'
import type { Condition, ConditionKind } from '../../model/test.js'

/** A condition that a match in a file's text puts on tests. Without a match, it stands at the file's start. */
export function imposed(
  kind: ConditionKind,
  path: string,
  match?: RegExpExecArray | null,
  when: Term = FALSE,
): Condition {
  const start = match?.index ?? 0
  return { kind, when, site: { path, range: [start, start + (match?.[0].length ?? 0)] } }
}

/** The text with its line comments blanked, so that offsets stay. */
export const withoutComments = (text: string | undefined, opener: '#' | '//'): string =>
  (text ?? '').replace(new RegExp(`${opener}.*`, 'g'), ({ length }) => ' '.repeat(length))
