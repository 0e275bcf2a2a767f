import { nameOf } from '@jidoka/core'
import type { Role } from '../language.js'

const TEST_FOLDER = /(^|\/)(src\/(it|test\w*|\w+Test)|tests?|javatests)\//
const TEST_NAME = /^Test|(Tests?|TestCase|TestBase|IT|ITCase|Spec|Suite|Should|Contract)\.java$/

export function roleOf(path: string): Role {
  if (/(^|\/)src\/main\//.test(path)) return 'source'
  const isInTests = TEST_FOLDER.test(path)
  if (isInTests && /\/resources\//.test(path)) return 'support'
  if (isInTests ? TEST_NAME.test(nameOf(path)) : /Tests?\.java$/.test(path)) return 'test'
  return isInTests ? 'support' : 'source'
}
