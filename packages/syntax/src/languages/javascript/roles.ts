import { nameOf } from '@jidoka/core'
import type { Role } from '../language.js'
import { isSupportPath } from '../paths.js'

const TEST_NAME = /[._-](test|spec|e2e|e2e-spec|cy|test-d|spec-d|tst)\.[^.]+$|^test\.[^.]+$/
/** node:test collects these too, but under `src` they are nearly always about testing, and not tests. */
const TEST_PREFIX = /^(?!(.*\/)?src\/)(.*\/)?test-[^./]+\.[^./]+$/
const TEST_FOLDER = /(^|\/)(__tests__|tests?|spec|e2e)\//
const NOT_COLLECTED = /(^|\/)_*(fixtures?|mocks|snapshots|testdata|node_modules)_*\//
const SHELVED = /\.(skip(ped)?|disabled?|ignored?|off|old|bak|broken|todo|wip)\.[^.]+$/
const HELPER_NAME = /^(tests?[-_.]?)?(helpers?|utils?|support|setup|harness|common)\.|\.d\.[cm]?ts$/

export function roleOf(path: string): Role {
  const name = nameOf(path)
  if (NOT_COLLECTED.test(path)) return isSupportPath(path) ? 'support' : 'source'
  const isHelper = HELPER_NAME.test(name) && !/\.(test|spec)\./.test(name)
  if (!isHelper && !SHELVED.test(name) && (TEST_NAME.test(name) || TEST_PREFIX.test(path) || TEST_FOLDER.test(path)))
    return 'test'
  // A package of testing tools has a `src` that is under test itself.
  return isSupportPath(TEST_FOLDER.test(path) ? path : path.slice(path.lastIndexOf('/src/') + 1)) ? 'support' : 'source'
}
