import { extensionOf, isTestCode, isTestData, isVendored } from '@jidoka/core'
import { isScript } from '@jidoka/syntax/javascript'
import { grammarOf } from '@jidoka/syntax/tree-sitter'

const TEST_SUPPORT_FOLDER = /(?:^|\/)(?:__\w+__|testing|testkit|test[-_]\w+|\w+[-_]tests|mocks?|fakes?|bench\w*)\//i
const TEST_SUPPORT_NAME = /[._-](?:mock|fake|stub|stories)\.\w+$/
const RECORDED_OUTPUT = /(?:^|\/)(?:snapshots?|golden)\//i
const ILLUSTRATION_FOLDER = /(?:^|\/)(?:examples?|samples?|demos?|templates?|docs?|docs_src|tutorials?)\//i
const BUILT = /(?:^|\/)(?:dist|_*generated_*|\.yarn)\/|[._](?:min|bundle|gen|generated|pb|pb2)\.\w+$/i

/** A source file in one of the five languages that somebody here wrote. */
export function isOwnSource(path: string): boolean {
  return (isScript(path) || grammarOf(extensionOf(path)) !== undefined) && !isForeign(path) && !isSample(path)
}

/** Source that ships. Tests and examples use stand-ins on purpose. */
export function isProduct(path: string): boolean {
  return isOwnSource(path) && !isTest(path) && !ILLUSTRATION_FOLDER.test(path)
}

export function isTest(path: string): boolean {
  return isTestCode(path) || TEST_SUPPORT_FOLDER.test(path) || TEST_SUPPORT_NAME.test(path)
}

/** Input for tests, which may look like anything. */
export function isSample(path: string): boolean {
  return isTestData(path) || RECORDED_OUTPUT.test(path)
}

export function isForeign(path: string): boolean {
  return isVendored(path) || BUILT.test(path)
}
