import type { Line } from '../docs/code.js'
import type { Range } from '../docs/place.js'

/** The range is that of its name. */
export interface TreeEntry extends Range {
  /** From the top of the tree. */
  path: string
}

const BRANCH = /[├└┣┗╰][─━]|(?:^|\s)[|`+\\]--/
const ENTRY = /^((?:[\s│┃├└┣┗╰─━┬|]|[`+\\]?--+|[-*] |📁|📂|📄)*)(\S+)/u
const LOOKS_LIKE_PATH = /\/$|\.[a-z]\w*$|^\.\w|^\.$/i

/** The entries of a directory tree that is drawn with branches or by indentation; none if the lines are no tree. */
export function entriesOfTree(lines: readonly Line[]): TreeEntry[] {
  const rows = lines.flatMap(({ text, start }) => {
    const [, prefix = '', name = ''] = ENTRY.exec(text.slice(0, 400)) ?? []
    if (!/[\p{L}\p{N}.]/u.test(name) || /^(?:#|\/\/)/.test(name)) return []
    // Beside a trunk and far from it, a description runs on.
    if (/[│┃] {12,}$/.test(prefix)) return []
    return { name, column: prefix.length, start: start + prefix.length, isDrawn: BRANCH.test(prefix) }
  })
  const named = rows.filter(({ name }) => LOOKS_LIKE_PATH.test(name))
  // Patterns to ignore, and routes, start with a slash.
  if (rows.slice(1).some(({ name }) => name.startsWith('/')) || (/^\/./.test(rows[0]?.name ?? '') && !rows[1]?.isDrawn))
    return []
  const isIndented = named.length >= 2 && named.length * 2 > rows.length && named.some(({ name }) => name.includes('/'))
  if (!isIndented && !rows.some(({ isDrawn }) => isDrawn)) return []

  const parents: { column: number; path: string }[] = []
  return rows.flatMap(({ name, column, start, isDrawn }, index) => {
    // A description may run on in the next line.
    const isRoot = rows[index + 1]?.isDrawn && column === rows[0]?.column
    if (!isDrawn && !isRoot && !LOOKS_LIKE_PATH.test(name)) return []
    while (column <= (parents.at(-1)?.column ?? -1)) parents.pop()
    const path = (parents.at(-1)?.path ?? '') + name
    parents.push({ column, path: path.endsWith('/') ? path : `${path}/` })
    return { path, start, end: start + name.length }
  })
}
