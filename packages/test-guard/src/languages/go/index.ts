import { childOf, folderOf, type Snapshot } from '@jidoka/core'
import { go as syntax } from '@jidoka/syntax/languages'
import type { Language } from '../../program/language.js'
import { declarationIndex } from '../tree-sitter/declarations.js'
import { collection } from './collection.js'
import { lower } from './file.js'

const { roleOf } = syntax

const isTest = (path: string): boolean => path.endsWith('_test.go')

function filesIn(snapshot: Snapshot, folder: string): string[] {
  return snapshot.children(folder).flatMap((name) => (name.endsWith('.go') ? childOf(folder, name) : []))
}

const packageIn = (snapshot: Snapshot, folder: string): string[] =>
  filesIn(snapshot, folder).filter((path) => !isTest(path))

const helpersOf = declarationIndex(
  (snapshot, folder) => filesIn(snapshot, folder).filter((path) => roleOf(path) !== 'source'),
  /^(?:func|var|const) (\w+)|^func \(\w+ \*?\w*Suite\) (\w+)|^\t(\w+) += /gm,
)

export const go: Language = {
  syntax,
  version: 5,
  extensions: ['.go'],
  roleOf,
  lower: ({ text }) => lower(text),
  collection,
  declaringFile: (snapshot, from, name) => helpersOf(snapshot, folderOf(from)).get(name),
  implicitUsers: (snapshot, helper) => filesIn(snapshot, folderOf(helper)).filter((path) => roleOf(path) !== 'source'),
  neighbours: (snapshot, from) => packageIn(snapshot, folderOf(from)),
  drivers: /^(os\/exec|net\/http\/httptest)$|testscript/,
  runnerSigns: /^(Testing|-?test\.(v|run)|\.test|_test)$/,
}
