const DEEPEST = 150

const lazyTables = new WeakSet<object>()

/** Marks a table whose values are worked out, and measured, only on first use. */
export function asLazy<Table extends object>(table: Table): Table {
  lazyTables.add(table)
  return table
}

/**
 * A value's parts and characters, with a shared part counted wherever it stands. Infinity past `largest`, which a few
 * lines reach if each doubles the one before, and for a value that is nested too deeply or holds itself.
 */
export function sizeOf(value: unknown, largest: number): number {
  let size = 0
  function fits(part: unknown, depth: number): boolean {
    size += typeof part === 'string' ? part.length + 1 : 1
    if (size > largest || depth > DEEPEST) return false
    if (typeof part !== 'object' || part === null || lazyTables.has(part)) return true
    if (Array.isArray(part)) return part.every((inner) => fits(inner, depth + 1))
    return Object.entries(part).every(([key, inner]) => fits(key, depth + 1) && fits(inner, depth + 1))
  }
  return fits(value, 0) ? size : Infinity
}
