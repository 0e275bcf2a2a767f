import { option, relativePath } from '@jidoka/core'
import { servesTests } from '@jidoka/syntax/languages'

/** Tests, and the mocks, fixtures and stories around them. */
export function isTestFile(path: string, root: string): boolean {
  return servesTests(relativePath(root, path))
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
