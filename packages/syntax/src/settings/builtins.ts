import { dig, isTable, listOf, merge, SPREAD, spell, tableOf, textOf, Unknown } from './value.js'

export type Callable = (...args: unknown[]) => unknown

export function isCallable(value: unknown): value is Callable {
  return typeof value === 'function'
}

/** A config may be a function that returns the config. */
export function settle(value: unknown): unknown {
  return isCallable(value) ? value(new Unknown('arguments')) : value
}

export function memberOf(object: unknown, key: string): unknown {
  // Of all the places where a config is loaded, the one that guards the branch is CI.
  if (object instanceof Unknown && /^(?:process\.env\.CI|\S*\.isCI)$/.test(`${object.name}.${key}`)) return true
  if (object instanceof Unknown && key === 'default') return object
  if (Array.isArray(object)) return key === 'length' ? object.length : (object[Number(key)] as unknown)
  const value = dig(object, key)
  const [source] = listOf(tableOf(object)[SPREAD])
  return value === undefined && source !== undefined ? dig(source, key) : value
}

export function setMember(object: unknown, key: string, value: unknown): void {
  // A table that held itself could never be compared.
  if (isTable(object) && !holds(value, object))
    Reflect.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true })
}

function holds(value: unknown, part: object): boolean {
  return value === part || (typeof value === 'object' && Object.values(value ?? {}).some((item) => holds(item, part)))
}

export function spreadAll(parts: readonly unknown[]): unknown {
  const unknowns = parts.flatMap((part) => (part instanceof Unknown ? [part] : listOf(tableOf(part)[SPREAD])))
  const entries = parts.flatMap((part) => Object.entries(tableOf(part)))
  return Object.fromEntries(unknowns.length > 0 ? [...entries, [SPREAD, unknowns]] : entries)
}

/** What `...rest` gets of a table. */
export function without(table: unknown, keys: readonly string[]): unknown {
  return isTable(table) ? Object.fromEntries(Object.entries(table).filter(([key]) => !keys.includes(key))) : table
}

/** The result of a condition that cannot be decided. Lists and tables count with all that either branch holds. */
export function either(condition: Unknown, a: unknown, b: unknown): unknown {
  if (spell(a) === spell(b)) return a
  if (Array.isArray(a) || Array.isArray(b)) return [...listOf(a), ...listOf(b)]
  if (isTable(a) || isTable(b)) return merge([b, a], 'join')
  return new Unknown(`${spell(condition)} ? ${spell(a)} : ${spell(b)}`)
}

/** Calls a function of the language or of an installed package, where its result is well known. */
export function callUnknown({ name, args: earlier = [] }: Unknown, args: unknown[]): unknown {
  const [first] = args
  if (/(?:^|\.)define(?:Config|Project|Workspace|FlatConfig)$|^typescript-eslint\.config$/.test(name))
    return args.length === 1 ? settle(first) : args
  if (name.endsWith('.mergeConfig')) return merge(args.map(settle), 'join')
  if (name.endsWith('.globalIgnores')) return { ignores: first }
  if (/^Object\.freeze$|^Array\.from$|^Set$|\.fixupConfigRules$/.test(name)) return first
  if (name === 'Object.assign') {
    const merged = spreadAll(args)
    for (const [key, value] of Object.entries(tableOf(merged))) setMember(first, key, value)
    return merged
  }
  if (name === 'Boolean' && !(first instanceof Unknown)) return Boolean(first)
  if (name === 'Object.keys' && isTable(first)) return Object.keys(first)
  if (name === 'Object.values' && isTable(first)) return Object.values(first)
  if (name === 'Object.entries' && isTable(first)) return Object.entries(first)
  if (name === 'Object.fromEntries' && Array.isArray(first) && first.every(Array.isArray))
    return Object.fromEntries(first.map(([key, value]: unknown[]) => [spell(key), value]))
  if (/^path\.(?:posix\.)?(?:join|resolve)$/.test(name)) {
    const parts = args.filter((part) => !/dirname|process\.cwd/.test(part instanceof Unknown ? part.name : ''))
    if (parts.every((part) => typeof part === 'string')) return parts.join('/') || '.'
  }
  return new Unknown(name, [...earlier, ...args])
}

/** Calls a method of a list; undefined for one that is not modelled. */
export function callOnList(list: unknown[], method: string, args: unknown[]): unknown {
  const [first] = args
  const apply = (item: unknown): unknown => (isCallable(first) ? first(item) : item)
  if (method === 'push') return list.push(...args)
  if (method === 'unshift') return list.unshift(...args)
  if (method === 'pop' || method === 'shift') return list[method]()
  if (method === 'concat') return list.concat(...args)
  if (method === 'flat') return list.flat()
  if (method === 'map') return list.map(apply)
  if (method === 'flatMap' || method === 'forEach') return list.flatMap(apply)
  if (method === 'filter') return list.filter(apply)
  if (method === 'sort' || method === 'toSorted') return list
  if ([...list, ...args].some((item) => textOf(item) === undefined)) return undefined
  if (method === 'includes') return list.includes(first)
  return method === 'join' && spell(first).length < 100 ? list.join(textOf(first)) : undefined
}

export function operate(operator: string, left: unknown, right: unknown): unknown {
  if (!(left instanceof Unknown || right instanceof Unknown)) {
    if (/^[=!]==?$/.test(operator)) return (spell(left) === spell(right)) === operator.startsWith('=')
    if (typeof left === 'number' && typeof right === 'number') {
      const result = { '+': left + right, '-': left - right, '*': left * right, '/': left / right }[operator]
      if (result !== undefined) return result
    } else if (operator === '+') return spell(left) + spell(right)
  }
  return new Unknown(`${spell(left)} ${operator} ${spell(right)}`)
}
