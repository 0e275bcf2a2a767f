import { isRecord } from '@jidoka/core'
import type { Json } from './json.js'

/** Tried after the others: they name another platform's copy, or only the types. */
const LAST_RESORT = /^(?:types|browser|deno|bun|worker|workerd|edge-light|react-native|react-server|electron)(?:@|$)/

export interface PatternMatch {
  key: string
  /** Puts what the key's `*` stood for into a target. */
  fill(target: string): string
}

/** The key of `paths`, `exports` or `imports` that a specifier falls under: the exact one, else the longest prefix. */
export function matchPattern(patterns: Json, specifier: string): PatternMatch | undefined {
  if (Object.hasOwn(patterns, specifier)) return { key: specifier, fill: (target) => target }
  let best: { key: string; star: number } | undefined
  for (const key in patterns) {
    const star = key.indexOf('*')
    if (star === -1 || key.length > specifier.length + 1) continue
    if (!specifier.startsWith(key.slice(0, star)) || !specifier.endsWith(key.slice(star + 1))) continue
    if (!best || star > best.star || (star === best.star && key.length > best.key.length)) best = { key, star }
  }
  if (best === undefined) return undefined
  const matched = specifier.slice(best.star, specifier.length - (best.key.length - best.star - 1))
  return { key: best.key, fill: (target) => target.split('*').join(matched) }
}

/** The targets of a subpath under every condition, likeliest first, since we cannot know which conditions are set. */
export function subpathTargets(map: Json, subpath: string): string[] {
  const match = matchPattern(map, subpath)
  return match ? targetsIn(map[match.key]).map(match.fill) : []
}

/** `exports` in its long form, keyed by subpath. */
export function exportMap(exports: unknown): Json {
  return isRecord(exports) && Object.keys(exports).some((key) => key.startsWith('.')) ? exports : { '.': exports }
}

function targetsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  if (Array.isArray(value)) return value.flatMap(targetsIn)
  if (!isRecord(value)) return []
  const conditions = Object.keys(value).sort((a, b) => Number(LAST_RESORT.test(a)) - Number(LAST_RESORT.test(b)))
  return conditions.flatMap((condition) => targetsIn(value[condition]))
}
