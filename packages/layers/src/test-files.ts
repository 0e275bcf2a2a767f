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
