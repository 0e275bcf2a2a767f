import { option, relativePath } from '@jidoka/core'

/** Tests, and the mocks, fixtures and stories around them. dependency-cruiser gets the same pattern. */
export const TEST_FILE =
  /(?:^|\/)(?:tests?|e2e|cypress|fixtures|__(?:tests?|mocks|fixtures|testfixtures)__)\/|[._](?:test|test-d|spec|e2e|e2e-spec|cy|bench|stories)\.[^/]+$/

export function isTestFile(path: string, root: string): boolean {
  return TEST_FILE.test(relativePath(root, path))
}

export const exemptTests = option.boolean({
  description: 'Lets tests, mocks, fixtures and stories import anything.',
  default: true,
  looser: true,
})

const SUPPORT_FILE =
  /(?:^|\/)\.|\.(?:config|setup|gen|generated)\.[^/]+$|^(?:(?!src\/)[^/]*\/)*(?:src\/)?(?:scripts|tools|bin|docs|examples?|benchmarks?|bench|public|vendor|dist|build)\//

/** Tests, tool configs, scripts and the like: code that is no part of the product. */
export function isSupportFile(path: string, root: string): boolean {
  return isTestFile(path, root) || SUPPORT_FILE.test(relativePath(root, path))
}
