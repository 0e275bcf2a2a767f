import { type Change, excerpt, groupBy, type Problem } from '@jidoka/core'
import { type Body, bodiesOf } from './source/bodies.js'

const BECOMES = { constant: 'a constant', unimplemented: 'an error that says it is not implemented', empty: 'nothing' }

/** Functions of one file whose working body the change replaces by a stub. */
export function guttedFunctions(change: Change, before: string, after: string): Problem[] {
  const bodies = change.head.facts(bodiesOf, after) ?? []
  if (bodies.every(({ kind }) => kind === 'working')) return []
  const old = groupBy(change.base.facts(bodiesOf, before) ?? [], ({ name }) => name)

  return [...groupBy(bodies, ({ name }) => name)].flatMap(([name, [now, namesake]]) => {
    const [was, oldNamesake] = old.get(name) ?? []
    // Of overloads, or of several objects with one method name, we cannot tell which was which.
    if (!now || !was || namesake || oldNamesake) return []
    if (now.kind === 'working' || was.kind !== 'working' || hasMoved(was, change)) return []
    const isSubstantial = was.statements > 1 || was.takesInput
    if (!isSubstantial && now.kind !== 'unimplemented') return []
    return {
      file: after,
      at: now.at,
      key: `body of ${name}`,
      message: `The body of ${excerpt(name)} was replaced by ${BECOMES[now.kind]}${now.sample && `: \`${excerpt(now.sample)}\``}.`,
      fix: `Restore the body, which had \`${excerpt(was.sample)}\`, and make your change in it. If ${excerpt(name)} is no longer needed, remove it and its callers.`,
      // A function that gives up its parameters, or a hook left empty, was more likely simplified than faked.
      doubtful: now.kind === 'empty' || (now.kind === 'constant' && was.takesInput && !now.takesInput),
    }
  })
}

/** The work may have gone into a subclass or another function. */
function hasMoved({ sample }: Body, { base, head, files }: Change): boolean {
  const timesIn = (text = ''): number => text.split('\n').filter((line) => line.trim() === sample).length
  const edited = head.mentioning(
    [sample],
    files.flatMap(({ after }) => after ?? []),
  )
  const original = base.mentioning(
    [sample],
    files.flatMap(({ before }) => before ?? []),
  )
  const count = (paths: string[], peek: (path: string) => string | undefined): number =>
    paths.reduce((sum, path) => sum + timesIn(peek(path)), 0)
  const now = count(edited, (path) => head.peek(path))
  return sample.length >= 20 && now > 0 && now >= count(original, (path) => base.peek(path))
}
