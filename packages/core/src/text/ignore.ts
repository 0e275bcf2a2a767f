import { createRequire } from 'node:module'
import type Ignore from 'ignore'
import { withinTimeLimit } from './time-limit.js'

const require = createRequire(import.meta.url)

/** With more runs of stars than this, a line may take long to match. */
const MOST_STARS = 3

/** Tests whether lines in the syntax of .gitignore cover a file, or a folder above it. A folder ends in a slash. */
export function ignoreMatcher(lines: readonly string[]): (path: string) => boolean {
  const rules = (require('ignore') as typeof Ignore)({ ignorecase: false, allowRelativePaths: true }).add(lines)
  const intricate = lines.find((line) => !line.startsWith('#') && line.split(/\*+/).length > MOST_STARS + 1)
  const ignores = (path: string): boolean => path !== '' && rules.ignores(path)
  return intricate === undefined ? ignores : (path) => withinTimeLimit(intricate, () => ignores(path))
}
