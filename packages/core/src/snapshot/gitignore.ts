import { memoize } from '../memo.js'
import { normalizeText } from '../text/decode.js'
import { ignoreVerdicts } from '../text/git-patterns.js'
import { childOf, folderOf, upwardFrom } from '../text/paths.js'

type ReadText = (path: string) => string | undefined

/** Tests paths against a tree's .gitignore files. A folder is written with a closing slash. */
export function gitignoreMatcher(read: ReadText): (path: string) => boolean {
  const rulesIn = memoize((folder) => {
    const text = read(childOf(folder, '.gitignore'))
    return text === undefined ? undefined : ignoreVerdicts(normalizeText(text).split('\n'))
  })

  const isIgnored = memoize((path): boolean => {
    if (path === '' || path === '/') return false
    const parent = folderOf(path.replace(/\/$/, ''))
    // Nothing below an ignored folder can be taken back.
    if (isIgnored(`${parent}/`)) return true
    for (const folder of upwardFrom(parent)) {
      const verdict = rulesIn(folder)?.(folder === '' ? path : path.slice(folder.length + 1))
      if (verdict !== undefined) return verdict
    }
    return false
  })
  return isIgnored
}
