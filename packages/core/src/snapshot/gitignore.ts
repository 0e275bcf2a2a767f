import ignore from 'ignore'
import { memoize } from '../memo.js'
import { childOf, folderOf, upwardFrom } from '../text/paths.js'

type ReadText = (path: string) => string | undefined

/** Tests paths against a tree's .gitignore files. A folder is written with a closing slash. */
export function gitignoreMatcher(read: ReadText): (path: string) => boolean {
  const rulesIn = memoize((folder) => {
    const text = read(childOf(folder, '.gitignore'))
    return text === undefined ? undefined : ignore({ ignoreCase: false, allowRelativePaths: true }).add(text)
  })

  const isIgnored = memoize((path): boolean => {
    if (path === '' || path === '/') return false
    const parent = folderOf(path.replace(/\/$/, ''))
    // Nothing below an ignored folder can be taken back.
    if (isIgnored(`${parent}/`)) return true
    for (const folder of upwardFrom(parent)) {
      const verdict = rulesIn(folder)?.test(folder === '' ? path : path.slice(folder.length + 1))
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored
    }
    return false
  })
  return isIgnored
}
