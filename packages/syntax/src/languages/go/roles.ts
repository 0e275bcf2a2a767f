import type { Role } from '../language.js'
import { isSupportPath } from '../paths.js'

export function roleOf(path: string): Role {
  if (path.endsWith('_test.go')) return /(^|\/)(testdata\/|[_.][^/]+\.go$)/.test(path) ? 'support' : 'test'
  return isSupportPath(path) ? 'support' : 'source'
}
