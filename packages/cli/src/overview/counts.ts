import { compareText, groupBy } from '@jidoka/core'
import type { Counts } from './data.js'

export function countsOf(names: Iterable<string>): Counts {
  const groups = [...groupBy(names, (name) => name)].sort(([a], [b]) => compareText(a, b))
  return Object.fromEntries(groups.map(([name, alike]) => [name, alike.length]))
}
