/** Takes one from each group in turn. */
export function interleave<Item>(groups: Iterable<readonly Item[]>): Item[] {
  const ranked = [...groups].flatMap((group) => group.map((item, rank) => ({ item, rank })))
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item)
}
