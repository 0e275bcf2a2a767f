import { extensionOf, isTestData, isVendored, vendoredFolderOf } from '@jidoka/core'
import { isScript } from '@jidoka/syntax/javascript'
import { servesTests } from '@jidoka/syntax/languages'
import { grammarOf } from '@jidoka/syntax/tree-sitter'

/** Code that ships, but is made of stand-ins on purpose. */
const STAND_INS = /(?:^|\/)(?:__\w+__|testing|test[-_]\w+|mock|fakes?|bench\w*)\//i
const RECORDED_OUTPUT = /(?:^|\/)(?:snapshots?|golden)\//i
const ILLUSTRATION_FOLDER = /(?:^|\/)(?:examples?|samples?|demos?|templates?|docs?|docs_src|tutorials?)\//i
const BUILT = /(?:^|\/)(?:dist|_*generated_*|\.yarn)\/|[._](?:min|bundle|gen|generated|pb|pb2)\.\w+$/i

/** A source file in one of the five languages that somebody here wrote. */
export function isOwnSource(path: string): boolean {
  return (isScript(path) || grammarOf(extensionOf(path)) !== undefined) && !isForeign(path) && !isSample(path)
}

/** Source that ships. Tests and examples use stand-ins on purpose. */
export function isProduct(path: string): boolean {
  return isOwnSource(path) && !isTest(path) && !isIllustration(path)
}

export function isIllustration(path: string): boolean {
  return ILLUSTRATION_FOLDER.test(path)
}

export function isTest(path: string): boolean {
  return servesTests(path) || STAND_INS.test(path)
}

/** Input for tests, which may look like anything. */
export function isSample(path: string): boolean {
  return isTestData(path) || RECORDED_OUTPUT.test(path)
}

export function isForeign(path: string): boolean {
  return isVendored(path) || vendoredFolderOf(path) !== undefined || BUILT.test(path)
}

/** A script that somebody starts, and nothing imports. */
export function runsOnLoad(text: string): boolean {
  return text.startsWith('#!') || /process\.argv|import\.meta\.main|require\.main|^if __name__ ?==/m.test(text)
}
