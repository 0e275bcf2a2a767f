import { excerpt, inWords } from '@jidoka/core'
import { showLines, showPath, showTitle } from '../pair/wording.js'
import { type Cell, hasChanged, type Row } from './align.js'

const VERBS = { changed: 'changed in', added: 'was added to', removed: 'was removed from', moved: 'moved in' }

/** The section by the unsuffixed side's title, and by that of the side that changed. */
export function titleOf({ cells, entry }: Row): string {
  const named = cells.find(({ section }) => section)?.section
  const changed = cells.find(hasChanged)?.section
  if (named === undefined) return `the section ${excerpt(entry?.key ?? '')}`
  const alias = changed && changed.title !== named.title ? ` ("${excerpt(changed.title, 60)}")` : ''
  return showTitle(named) + alias
}

/** "changed in a.md", or "was removed from a.md and changed in a.zh.md". */
export function whatHappened({ cells }: Row): string {
  const phrases = Object.entries(VERBS).flatMap(([state, verb]) => {
    const paths = cells.filter((cell) => cell.state === state).map(({ page }) => showPath(page.path))
    return paths.length > 0 ? [`${verb} ${inWords(paths)}`] : []
  })
  return inWords(phrases)
}

/** What the sides that did not change must do, without a full stop. */
export function whatToDo({ cells }: Row): string {
  const lagging = cells.filter((cell) => !hasChanged(cell))
  const state = cells.find(hasChanged)?.state
  if (lagging.length === 0)
    return cells.some(({ section }) => section)
      ? `Check that ${inWords(cells.map(placeOf))} say the same`
      : 'Check that no language still needs it'
  const places = inWords(lagging.map(placeOf))
  if (state === 'added') return `Add its translation to ${places}`
  if (state === 'removed') return `Remove ${places} too`
  return state === 'moved' ? `Move ${places} likewise` : `Update ${places} to say the same`
}

export function placeOf({ page, section, previous, state }: Cell): string {
  if (section) return showLines(page.path, section)
  if (state === 'removed') return showPath(page.path)
  return `${showPath(page.path)} ${previous ? `after line ${previous.endLine}` : 'at the top'}`
}
