import { memoize, oncePer } from '../memo.js'
import { normalizeText } from '../text/decode.js'
import { ignoreMatcher } from '../text/ignore.js'
import { childOf, folderOf } from '../text/paths.js'

type ReadText = (path: string) => string | undefined

/** Tests paths against a tree's .gitignore files. A folder is written with a closing slash. */
export function gitignoreMatcher(read: ReadText): (path: string) => boolean {
  const matcherOf = oncePer(ignoreMatcher)
  const linesFor = memoize((folder): readonly string[] => {
    const above = folder === '' ? [] : linesFor(folderOf(folder))
    const text = read(childOf(folder, '.gitignore'))
    if (text === undefined) return above
    const own = normalizeText(text).split('\n')
    return [...above, ...own.flatMap((line) => fromTop(folder, line))]
  })
  return (path) => matcherOf(linesFor(folderOf(path.replace(/\/$/, ''))))(path)
}

/** A line of a folder's .gitignore as the top one would spell it. A slash before its end ties it to that folder. */
function fromTop(folder: string, line: string): string[] {
  const [sign, pattern] = line.startsWith('!') ? ['!', line.slice(1)] : ['', line]
  if (pattern.trim() === '' || line.startsWith('#')) return []
  if (folder === '') return [line]
  const below = /\/\S/.test(pattern) ? pattern.replace(/^\//, '') : `**/${pattern}`
  return [`${sign}/${folder.replace(/[*?[\\]/g, '\\$&')}/${below}`]
}
