/** Computes a value on first use. */
export function once<Value>(compute: () => Value): () => Value {
  let known: { value: Value } | undefined
  return () => (known ??= { value: compute() }).value
}

/** Computes a value once for each object, such as a snapshot or a change, and keeps it as long as the object lives. */
export function oncePer<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>()
  return (key) => lookUp(known, key, compute)
}

/** Computes a value once for each string. */
export function memoize<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>()
  return (key) => lookUp(known, key, compute)
}

function lookUp<Key, Value>(known: Store<Key, Value>, key: Key, compute: (key: Key) => Value): Value {
  const found = known.get(key)
  if (found !== undefined || known.has(key)) return found as Value
  const value = compute(key)
  known.set(key, value)
  return value
}

interface Store<Key, Value> {
  get(key: Key): Value | undefined
  has(key: Key): boolean
  set(key: Key, value: Value): unknown
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}
