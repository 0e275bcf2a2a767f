import { defineFacts, groupBy, oncePer, type Snapshot } from '@jidoka/core'
import { servesTests } from '@jidoka/syntax/languages'
import { isCode } from './language.js'

const DECLARING = [
  // But not `type Name` in an import.
  /\b(?:interface|type|class|enum|struct|trait|record|namespace|function\*?|func(?: \([^()\n]*\))?|fn|def) +([\w$]+)(?![\w$,]| (?:\}|from|as)\W)/g,
  // A variable at the top level, and a type in one of Go's groups.
  /\n(?:(?:export |declare |pub )*(?:const|let|var|static) |\t(?=\w+ (?:struct|interface) )|(?=\w+(?::[^=\n]+)? = ))([\w$]+)/g,
]

/** The names that follow a declaring keyword: more than a file declares, but found without a lexer. */
export function declaredNames(code: string): string[] {
  return [
    ...new Set(DECLARING.flatMap((pattern) => Array.from(`\n${code}`.matchAll(pattern), ([, name = '']) => name))),
  ]
}

export const declaredNamesOf = defineFacts({
  name: 'drift/declared',
  version: 1,
  extract: ({ text }) => declaredNames(text),
})

export function indexByName(snapshot: Snapshot, files: readonly string[]): (name: string) => string[] {
  const declared = [...snapshot.factsOfAll(declaredNamesOf, files.filter(isCode))]
  const index = groupBy(
    declared.flatMap(([file, names]) => names.map((name) => ({ name, file }))),
    ({ name }) => name,
  )
  return (name) => index.get(name)?.map(({ file }) => file) ?? []
}

export const sourcesDeclaring = oncePer((snapshot: Snapshot) =>
  indexByName(
    snapshot,
    snapshot.files.filter((path) => !servesTests(path)),
  ),
)

/** Apart from the sources, since tests are often half of the code and seldom needed. */
export const testsDeclaring = oncePer((snapshot: Snapshot) => indexByName(snapshot, snapshot.files.filter(servesTests)))
