import { childOf, folderOf, isWithin, joinPath, nameOf, oncePer, type Snapshot } from '@jidoka/core'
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

/** The repository's modules, longest path first. */
const modulesOf = oncePer((snapshot: Snapshot) => {
  const manifests = snapshot.files.filter((path) => nameOf(path) === 'go.mod')
  snapshot.preload(manifests)
  return manifests
    .map((path) => ({
      folder: folderOf(path),
      module: /^module +"?([^\s"]+)/m.exec(snapshot.peek(path) ?? '')?.[1] ?? '.',
    }))
    .sort((a, b) => b.module.length - a.module.length)
})

function resolve(snapshot: Snapshot, _from: string, specifier: string): string[] {
  const home = modulesOf(snapshot).find(({ module }) => isWithin(module, specifier))
  const folder = home && joinPath(home.folder, specifier.slice(home.module.length))
  return folder === undefined ? [] : packageIn(snapshot, folder)
}

function importsOf(text: string): string[] {
  const declarations = text.match(/^import *(\([^)]*|.*)/gm) ?? []
  return declarations.flatMap((one) => [...one.matchAll(/"([^"\n]+)"/g)].map(([, path = '']) => path))
}

const helpersOf = declarationIndex(
  (snapshot, folder) => filesIn(snapshot, folder).filter((path) => roleOf(path) !== 'source'),
  /^(?:func|var|const) (\w+)|^func \(\w+ \*?\w*Suite\) (\w+)|^\t(\w+) += /gm,
)

export const go: Language = {
  name: 'go',
  version: 3,
  extensions: ['.go'],
  roleOf,
  lower: ({ text }) => lower(text),
  importsOf: ({ text }) => importsOf(text),
  resolve,
  collection,
  declaringFile: (snapshot, from, name) => helpersOf(snapshot, folderOf(from)).get(name),
  implicitUsers: (snapshot, helper) => filesIn(snapshot, folderOf(helper)).filter((path) => roleOf(path) !== 'source'),
  neighbours: (snapshot, from) => packageIn(snapshot, folderOf(from)),
  drivers: /^(os\/exec|net\/http\/httptest)$|testscript/,
  runnerSigns: /^(Testing|-?test\.(v|run)|\.test|_test)$/,
}
