import { entriesOf, isTable, listOf, spell, tableOf } from './value.js'

/** One combination of a CI matrix. */
export type Cell = Readonly<Record<string, string>>

const MOST_CELLS = 256

function cellOf(values: unknown, prefix = ''): Cell {
  return Object.fromEntries(
    entriesOf(values).flatMap(([key, value]) =>
      isTable(value) ? Object.entries(cellOf(value, `${prefix}${key}.`)) : [[prefix + key, spell(value)]],
    ),
  )
}

/** The combinations of a matrix, after `exclude` and `include`. Without a matrix there is one, with no values. */
export function cellsOf(matrix: unknown): Cell[] {
  const { include, exclude, ...axes } = tableOf(matrix)
  let cells: Cell[] = [{}]
  for (const [axis, values] of Object.entries(axes))
    cells = cells
      .flatMap((cell) => listOf(values).map((value) => ({ ...cell, ...cellOf({ [axis]: value }) })))
      .slice(0, MOST_CELLS)
  const excluded = listOf(exclude)
    .filter(isTable)
    .map((item) => Object.entries(cellOf(item)))
  cells = cells.filter((cell) => !excluded.some((values) => values.every(([key, value]) => cell[key] === value)))

  const extra: Cell[] = []
  const hasAxes = Object.keys(axes).length > 0
  for (const item of listOf(include)
    .filter(isTable)
    .map((entry) => cellOf(entry))) {
    const fits = (cell: Cell): boolean =>
      hasAxes && Object.entries(item).every(([key, value]) => !(key in axes) || cell[key] === value)
    if (cells.some(fits)) cells = cells.map((cell) => (fits(cell) ? { ...cell, ...item } : cell))
    else extra.push(item)
  }
  return hasAxes || extra.length === 0 ? [...cells, ...extra] : extra
}
