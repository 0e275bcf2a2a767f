// What a change does to the helpers that test files share.
import { groupBy } from '@jidoka/core'
import type { Block, Program, Statement } from '../program/form.js'
import { namesIn } from '../program/walk.js'
import { holds } from '../program/build.js'

const CHECKS = /"kind":"(assert|fail|skip)"/

const withoutPlaces = (key: string, value: unknown): unknown => (key === 'at' ? undefined : value)

function helpersIn(body: Block): (readonly [name: string, statement: Statement])[] {
  return body.flatMap((statement) => {
    if (statement.kind === 'suite') return helpersIn(statement.body)
    if (statement.kind !== 'let' || statement.value === undefined) return []
    const source = statement.value.kind === 'member' ? statement.value.of : statement.value
    return source.kind === 'import' ? [] : namesIn(statement.target).map((name) => [name, statement] as const)
  })
}

/** The names of the functions and constants that a file no longer has as they were, and of those that use them. */
export function changedHelpers(before: Program, after: Program | undefined): string[] {
  const textsOf = (program: Program | undefined): Map<string, string> => {
    const groups = groupBy(helpersIn(program?.body ?? []), ([name]) => name)
    return new Map([...groups].map(([name, group]) => [name, JSON.stringify(group, withoutPlaces)]))
  }
  const [olds, news] = [textsOf(before), textsOf(after)]
  const changed = new Set([...olds.keys()].filter((name) => olds.get(name) !== news.get(name)))
  const withUsers = (names: Set<string>): Set<string> => {
    for (const used of names) {
      for (const [name, text] of olds) if (text.includes(`"name":${JSON.stringify(used)}`)) names.add(name)
    }
    return names
  }
  // A file with tests keeps most helpers to itself, and to follow a common name is to parse other files in vain.
  const hasTests = holds(before.body, ({ kind }) => kind === 'test', false)
  const checking = [...olds, ...news].filter(([name, text]) => changed.has(name) && CHECKS.test(text))
  const shared = withUsers(hasTests ? new Set(checking.map(([name]) => name)) : changed)
  return [...new Set([...shared].map((name) => name.replace(/^self\.|\/\d+$/g, '')))].filter(({ length }) => length > 2)
}
