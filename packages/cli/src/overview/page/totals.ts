import type { Counts, Point, RepositoryOverview } from '../data.js'

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)

export const total = (counts: Counts): number => sum(Object.values(counts))

/** The largest first. */
export function tally<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
  weightOf: (item: Item) => number = () => 1,
): [Key, number][] {
  const sums = new Map<Key, number>()
  for (const item of items) sums.set(keyOf(item), (sums.get(keyOf(item)) ?? 0) + weightOf(item))
  return [...sums].sort(([, a], [, b]) => b - a)
}

/** The point since which every rise and fall on the page is counted. */
export const baselineOf = ({ history, comparedWith }: RepositoryOverview): Point | undefined =>
  history.find(({ commit }) => commit !== undefined && commit === comparedWith)
