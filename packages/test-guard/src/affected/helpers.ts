// What a change does to the helpers that test files share.
import { groupBy, oncePer } from '@jidoka/core'
import { textIn } from '../program/build.js'
import { isSameForm, searchTextOf } from '../program/deferred.js'
import type { Block, Program, Statement } from '../program/form.js'
import { namesIn, type Node, walk } from '../program/walk.js'
import { WordIndex } from '../program/words.js'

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
  const formsOf = (program: Program | undefined): Map<string, Helper[]> =>
    groupBy(program ? helpersIn(program) : [], ({ name }) => name)
  const [olds, news] = [formsOf(before), formsOf(after)]
  return [...olds.keys()].filter((name) => !isSameForm(olds.get(name), news.get(name)))
}

/** Whether a file changes in what has no name, such as a hook, and so reaches users that do not ask for it. */
export function changesUnnamed(before: Program, after: Program | undefined): boolean {
  const unnamedIn = (body: Block): Statement[] =>
    withoutSuites(body).filter(({ kind }) => kind !== 'let' && kind !== 'test')
  return !isSameForm(unnamedIn(before.body), unnamedIn(after?.body ?? []))
}

/** The helpers of some files, by the words that they have. */
export class HelperIndex {
  readonly #helpers = new WordIndex<Helper>()

  add(program: Program | undefined): this {
    for (const helper of program ? helpersIn(program) : [])
      this.#helpers.add(helper, searchTextOf(helper.statement, wordOf))
    return this
  }

  /** The names of those that have a word, or with `isMeant`, a longer one that holds it. */
  using(word: string, isMeant = (whole: string): boolean => whole === word): string[] {
    return this.#helpers.candidatesFor(word).flatMap((helper) => (wordsIn(helper).some(isMeant) ? helper.name : []))
  }
}

function wordOf(node: Node): string | undefined {
  if (node.kind === 'name' || node.kind === 'member') return asWritten(node.name)
  return node.kind === 'import' ? node.specifier : node.kind === 'literal' ? textIn(node) : undefined
}

const wordsIn = oncePer(({ statement }: Helper): string[] => {
  const words = new Set<string>()
  walk([statement], (node) => words.add(wordOf(node) ?? ''))
  return [...words]
})
