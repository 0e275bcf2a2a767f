import { nameOf } from '@jidoka/core'
import type { Role } from '../language.js'
import { isSupportPath } from '../paths.js'

export function roleOf(path: string): Role {
  const name = nameOf(path)
  const isData = /(^|\/)(fixtures?|testdata|site-packages)\//.test(path)
  // Libraries keep their aids for testing under this name.
  if (name === 'test.py' && path !== name && !isSupportPath(path)) return 'mixed'
  if (/^(test_.*|.*_test|tests?)\.py$/.test(name) && !isData) return 'test'
  return name === 'conftest.py' || isSupportPath(path) ? 'support' : 'source'
}
