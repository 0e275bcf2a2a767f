import { folderOf, groupBy, nameOf, oncePer, type Snapshot } from '@jidoka/core'
import { java as syntax } from '@jidoka/syntax/languages'
import type { Program } from '../../program/form.js'
import type { Language } from '../../program/language.js'
import { Lowering } from '../tree-sitter/lowering.js'
import { parse } from '../tree-sitter/parse.js'
import { EXPRESSIONS } from './expressions.js'
import type { State } from './state.js'
import { STATEMENTS } from './statements.js'

const { roleOf } = syntax

function lower(text: string): Program {
  const isMessageFirst =
    /\borg\.junit\.Assert\b|\bjunit\.framework\b/.test(text) && !/\bjupiter\.api\.Assertions\b/.test(text)
  const state: State = { isMessageFirst, imports: new Map(), overloads: new Map(), isInTests: false }
  return { body: new Lowering(EXPRESSIONS, STATEMENTS, state).run(parse('java', text, /@Test\b|\bassert[A-Z]/)) }
}

/** The folder as a package's path, so that a test and its source share it. */
const packageOf = (path: string): string =>
  folderOf(path).replace(/^(.*?\/)??(src\/\w+\/java|src|tests?|javatests)(\/|$)(?!\w+\/java\b)/, '')

const indexOf = oncePer((snapshot: Snapshot) => {
  const files = snapshot.files.filter((path) => path.endsWith('.java'))
  return {
    byName: groupBy(files, (path) => nameOf(path).slice(0, -'.java'.length)),
    byPackage: groupBy(files, packageOf),
  }
})

function besides(snapshot: Snapshot, from: string, title: string): string[] {
  const home = packageOf(from)
  return (indexOf(snapshot).byName.get(title) ?? []).filter((path) => packageOf(path) === home)
}

export const java: Language = {
  syntax,
  version: 5,
  extensions: ['.java'],
  roleOf,
  lower: ({ text }) => lower(text),
  spell: (specifier) => specifier.replace('./', '').replaceAll('/', '.'),
  declaringFile: (snapshot, from, name) => besides(snapshot, from, name).find((path) => roleOf(path) !== 'source'),
  implicitUsers: (snapshot, helper) =>
    snapshot.mentioning(
      [nameOf(helper).slice(0, -'.java'.length)],
      (indexOf(snapshot).byPackage.get(packageOf(helper)) ?? []).filter((path) => roleOf(path) !== 'source'),
    ),
  neighbours: (snapshot, from) =>
    (indexOf(snapshot).byPackage.get(packageOf(from)) ?? []).filter((path) => roleOf(path) === 'source'),
  drivers: /MockMvc|WebTestClient|RestTemplate|restassured|selenium|java.net.http/,
  runnerSigns: /^((org\.)?junit\b.*|surefire\..*|org\.gradle\.test\..*)$/,
}
