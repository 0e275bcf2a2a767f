// What a path says about a file. A plugin adds what only its own subject calls for.
import { nameOf } from './paths.js'

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|e2e|__tests__|bench(?:marks?)?)\//i
const TEST_NAME =
  /[._-](?:test|spec|e2e|bench|tst|test-d)\.\w+$|(?:^|\/)(?:test_[^/]*|conftest\.py|tests?\.rs)$|Tests?\.java$/
const TEST_DATA =
  /(?:^|\/)(?:_*(?:test[-_]?)?fixtures?_*|test[-_]?data|__snapshots__)\/|\.(?:expected|snap|golden)\.\w+$/i
const VENDORED = /(?:^|\/)(?:node_modules|vendor(?:ed)?|third[-_]?party)\//i
const VENDORED_FOLDER =
  /^(?:.*?\/)??(?:_?vendor|vendored|third[-_]?party|3rd[-_]?party|node_modules|bower_components|Pods)(?=\/)/
/** Below a source folder, a name such as `vendor` is more likely a part of the business. */
const OWN_VENDOR_FOLDER = /(?:^|\/)(?:src|app|tests?|__tests__)\/(?:.+\/)?vendor$/
const CHANGELOG_NAME =
  /(?:^|[-_. ])(?:change[-_ ]?logs?|release[-_ ]?notes?)(?:[-_. ]|$)|^(?:changes|history|news|releases)\./i
const CHANGELOG_FOLDER = /(?:^|\/)[._]?(?:change[-_]?logs?(?:\.d)?|changesets?|release[-_]?notes)\//i
const ARCHIVE = /(?:^|\/)[._]?(?:archive[ds]?|attic)\//i

/** A test or a benchmark. */
export function isTestCode(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_NAME.test(path)
}

/** A test's input or expected output, which may look like anything. */
export function isTestData(path: string): boolean {
  return TEST_DATA.test(path)
}

/** A copy of another project. */
export function isVendored(path: string): boolean {
  return VENDORED.test(path)
}

/** The folder of other projects' code that a file is in, where its name leaves so little doubt that a config may ignore it. */
export function vendoredFolderOf(path: string): string | undefined {
  const folder = VENDORED_FOLDER.exec(path)?.[0]
  return folder === undefined || OWN_VENDOR_FOLDER.test(folder) ? undefined : folder
}

/** A changelog, release notes, or a part of either. */
export function isChangelog(path: string): boolean {
  return CHANGELOG_NAME.test(nameOf(path)) || CHANGELOG_FOLDER.test(path)
}

/** It is kept as it was, and nobody keeps it up. */
export function isInArchive(path: string): boolean {
  return ARCHIVE.test(path)
}
