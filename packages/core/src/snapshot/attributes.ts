import { memoize, oncePer } from '../memo.js'
import { ignoreMatcher } from '../text/ignore.js'
import { childOf, folderOf, upwardFrom } from '../text/paths.js'
import type { Snapshot } from './snapshot.js'

const ATTRIBUTES = ['linguist-generated', 'linguist-vendored']
/** git passes over such a line too. */
const IGNORED_LINE_LENGTH = 2048

interface Assignment {
  attribute: string
  isSet: boolean
  matches(relative: string): boolean
}

/** Tests whether a snapshot's .gitattributes mark a path as generated or vendored. */
export const foreignFileMatcher = oncePer((snapshot: Snapshot): ((path: string) => boolean) => {
  // Nearest folder first and last line first, so that the first match decides.
  const assignmentsFor = memoize((folder) =>
    upwardFrom(folder).flatMap((home) => assignmentsIn(home).map((assignment) => ({ home, ...assignment }))),
  )
  const assignmentsIn = memoize((folder) => {
    const path = childOf(folder, '.gitattributes')
    const text = snapshot.entries.has(path) ? snapshot.text(path) : undefined
    return (text ?? '').split('\n').flatMap(parseLine).reverse()
  })
  return (path) => {
    const assignments = assignmentsFor(folderOf(path))
    return ATTRIBUTES.some(
      (wanted) =>
        assignments.find(
          ({ attribute, home, matches }) =>
            attribute === wanted && matches(home === '' ? path : path.slice(home.length + 1)),
        )?.isSet,
    )
  }
})

function parseLine(line: string): Assignment[] {
  if (line.length >= IGNORED_LINE_LENGTH || !line.includes('linguist-')) return []
  const [, quoted, bare, rest = ''] = /^\s*(?:"([^"]+)"|([^#\s]\S*))(.*)/.exec(line) ?? []
  const glob = (quoted ?? bare)?.replace(/^\/$/, '')
  if (!glob) return []
  // Unlike in .gitignore, a pattern that names a folder does not cover what is in it.
  const matches = ignoreMatcher([glob, '!*/'])
  return rest.split(/\s+/).flatMap((word) => {
    const [, unset, attribute = '', value] = /^([-!])?([\w-]+)(?:=(.*))?$/.exec(word) ?? []
    return ATTRIBUTES.includes(attribute) ? [{ attribute, isSet: !unset && value !== 'false', matches }] : []
  })
}
