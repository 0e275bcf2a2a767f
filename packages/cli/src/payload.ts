import { isRecord } from '@jidoka/core'

/** What lies at a dotted path in another program's JSON. */
export function valueAt(payload: unknown, path: string): unknown {
  return path.split('.').reduce((value, key) => (isRecord(value) ? value[key] : undefined), payload)
}

/** The first of the paths that holds some text. */
export function textAt(payload: unknown, ...paths: string[]): string | undefined {
  return paths
    .map((path) => valueAt(payload, path))
    .find((value): value is string => typeof value === 'string' && value !== '')
}

export function listAt(payload: unknown, path: string): unknown[] {
  const value = valueAt(payload, path)
  return Array.isArray(value) ? value : []
}
