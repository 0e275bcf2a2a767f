import { type Context, extensionOf, saysGenerated } from '@jidoka/core'
import { isScript } from '@jidoka/syntax/javascript'
import { grammarOf } from '@jidoka/syntax/tree-sitter'

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|specs?|e2e|__\w+__|testing|testkit|test[-_]\w+|\w+[-_]tests|mocks?|fakes?|bench\w*)\//i
const TEST_NAME =
  /[._-](?:test|spec|e2e|bench|mock|fake|stub|stories|test-d)\.\w+$|(?:^|\/)(?:test_[^/]*|conftest\.py|tests?\.rs)$|Tests?\.java$/
const SAMPLE_FOLDER = /(?:^|\/)(?:fixtures?|__fixtures__|testdata|test-data|snapshots?|__snapshots__|golden)\//i
const ILLUSTRATION_FOLDER = /(?:^|\/)(?:examples?|samples?|demos?|templates?|docs?|docs_src|tutorials?)\//i
const FOREIGN =
  /(?:^|\/)(?:node_modules|vendor|vendored|third[-_]party|dist|_*generated_*|\.yarn)\/|[._](?:min|bundle|gen|generated|pb|pb2)\.\w+$/i

/** A source file in one of the five languages that somebody here wrote. */
export function isOwnSource(path: string): boolean {
  return (isScript(path) || grammarOf(extensionOf(path)) !== undefined) && !isForeign(path) && !isSample(path)
}

/** Source that ships. Tests and examples use stand-ins on purpose. */
export function isProduct(path: string): boolean {
  return isOwnSource(path) && !isTest(path) && !ILLUSTRATION_FOLDER.test(path)
}

export function isTest(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_NAME.test(path)
}

/** Input for tests, which may look like anything. */
export function isSample(path: string): boolean {
  return SAMPLE_FOLDER.test(path)
}

export function isForeign(path: string): boolean {
  return FOREIGN.test(path)
}

export function isGenerated(path: string, { snapshot }: Pick<Context, 'snapshot'>): boolean {
  return saysGenerated(snapshot.peek(path) ?? '')
}
