import type { Role } from '../language.js'
import { isSupportPath } from '../paths.js'

export function roleOf(path: string): Role {
  if (/(^|\/)(fixtures?|testdata|target)\//.test(path) && isSupportPath(path)) return 'support'
  if (/(^|\/)tests\/|(^|[/_])tests?\.rs$/.test(path)) return 'test'
  return /(^|\/)(test_?(utils?|helpers?|support)|fixtures?)(\.rs$|\/)/.test(path) ? 'test' : 'mixed'
}
