// What a change does to the helpers that test files share.
import { groupBy, oncePer } from '@jidoka/core'
import { hashOfForm } from '../model/hash.js'
import type { Block, Program, Statement } from '../program/form.js'
import { namesIn, walk } from '../program/walk.js'

interface Helper {
  readonly name: string
  readonly statement: Statement
}

const withoutSuites = (body: Block): Statement[] =>
  body.flatMap((statement) => (statement.kind === 'suite' ? withoutSuites(statement.body) : statement))

/** A file's functions, constants and imports. */
const helpersIn = oncePer(({ body }: Program): Helper[] =>
  withoutSuites(body).flatMap((statement) =>
    statement.kind === 'let' && statement.value !== undefined
      ? namesIn(statement.target).map((name) => ({ name: asWritten(name), statement }))
      : [],
  ),
)

/** Front ends mark methods and overloads. */
const asWritten = (name: string): string => name.replace(/^self\.|\/\d+$/g, '')

/** The names of the functions and constants that a file no longer has as they were. */
export function changedHelpers(before: Program, after: Program | undefined): string[] {
  const formsOf = (helpers: readonly Helper[]): Map<string, number> =>
    new Map(
      [...groupBy(helpers, ({ name }) => name)].map(([name, group]) => [
        name,
        hashOfForm(group.map(({ statement }) => statement)),
      ]),
    )
  const [olds, news] = [formsOf(helpersIn(before)), formsOf(after ? helpersIn(after) : [])]
  return [...olds.keys()].filter((name) => olds.get(name) !== news.get(name))
}

/** Whether a file changes in what has no name, such as a hook, and so reaches users that do not ask for it. */
export function changesUnnamed(before: Program, after: Program | undefined): boolean {
  const unnamedIn = (body: Block): number =>
    hashOfForm(withoutSuites(body).filter(({ kind }) => kind !== 'let' && kind !== 'test'))
  return unnamedIn(before.body) !== unnamedIn(after?.body ?? [])
}

/** By each word in a file's helpers, the names of those that have it. */
export const helpersByWord = oncePer((program: Program): Map<string, string[]> => {
  const uses = helpersIn(program).flatMap(({ name, statement }) => {
    const words = new Set<string>()
    walk([statement], (node) => {
      if (node.kind === 'name' || node.kind === 'member') words.add(asWritten(node.name))
      else if (node.kind === 'import') words.add(node.specifier)
      else if (node.kind === 'literal' && typeof node.value === 'string') words.add(node.value)
    })
    return [...words].map((word) => ({ word, name }))
  })
  return new Map([...groupBy(uses, ({ word }) => word)].map(([word, group]) => [word, group.map(({ name }) => name)]))
})
