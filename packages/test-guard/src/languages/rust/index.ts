import { escapeRegExp, folderOf, isWithin, nameOf, type Snapshot, withoutExtension } from '@jidoka/core'
import { localLibrariesOf, rust as syntax } from '@jidoka/syntax/languages'
import type { Language } from '../../program/language.js'
import { declarationIndex } from '../tree-sitter/declarations.js'
import { collection } from './collection.js'
import { crateOf, filesByCrate, roleOf } from './crates.js'
import { ASSERTS_IN_DOCS } from './doc-tests.js'
import { lower, TEST_ATTRIBUTE } from './items.js'

const crateFiles = (snapshot: Snapshot, folder: string): readonly string[] =>
  filesByCrate(snapshot).get(crateOf(snapshot, folder)) ?? []

/** Macros need no import. Those that tests share are kept in files with such names. */
const MACRO_HOME = /(^|[/_])(macros?|utils?|common|helpers?|support|mod|main|tests)\.rs$/

const macrosOf = declarationIndex(
  (snapshot, folder) =>
    crateFiles(snapshot, folder).filter(
      (path) => MACRO_HOME.test(path) && (roleOf(path) !== 'mixed' || path.endsWith('macros.rs')),
    ),
  /\bmacro_rules! *(\w+)/g,
)

/** A module's name is often a common word, and only one in a path or a declaration can lead to it. */
function mayImport(snapshot: Snapshot, from: string, helper: string): boolean {
  const module = withoutExtension(helper)
  const name = escapeRegExp(nameOf(module))
  if (/^(?:mod|lib|main)$/.test(name) || isWithin(module, from)) return true
  const asModule = new RegExp(String.raw`\b${name}(?:\s*::|\.rs\b|\s*[;,}]|\s+as\b)`)
  return asModule.test(snapshot.peek(from) ?? '')
}

export const rust: Language = {
  syntax,
  extensions: ['.rs'],
  roleOf,
  lower: ({ text }) => lower(text),
  spell: (specifier) => `${specifier.replaceAll('/', '::')}::*`,
  mayImport,
  reachedBy: localLibrariesOf,
  collection,
  declaringFile(snapshot, from, name) {
    const home = macrosOf(snapshot, folderOf(from)).get(name)
    return home === from ? undefined : home
  },
  neighbours: (snapshot, from) => crateFiles(snapshot, folderOf(from)).filter((path) => roleOf(path) === 'mixed'),
  // A macro is in scope without an import.
  implicitUsers: (snapshot, helper) =>
    snapshot.peek(helper)?.includes('macro_rules!') ? crateFiles(snapshot, folderOf(helper)) : [],
  drivers: /std::process|assert_cmd|insta_cmd|trycmd|snapbox|reqwest/,
  launchers: /\bprocess::|cargo_bin|CARGO_BIN_EXE/,
  runnerSigns: /^(cfg!\(test\)|NEXTEST\w*|RUST_TEST_\w+)$/,
  mayHoldTests: (text) =>
    TEST_ATTRIBUTE.test(text) || ASSERTS_IN_DOCS.test(text) || /#!?\[cfg\([^\]]{0,80}\btest\b/.test(text),
}
