import { folderOf, isWithin, joinPath } from '@jidoka/core'

/** Joins parts into a route, which ends in a slash if the last part does. */
export function route(...parts: string[]): string {
  const path = joinPath('', parts.join('/')) ?? ''
  return path !== '' && parts.at(-1)?.endsWith('/') ? `/${path}/` : `/${path}`
}

/** The same for all spellings that a server answers with one page. It has no outer slashes. */
export function keyOf(address: string): string {
  return (joinPath('', address) ?? '').replace(/\.html$/, '').replace(/(?:^|\/)index$/, '')
}

/** Where a browser goes from one route by a relative address; undefined if that is above the root. */
export function follow(from: string, address: string): string | undefined {
  const path = joinPath(folderOf(from).slice(1), address)
  return path === undefined ? undefined : `/${path}`
}

/** What follows a prefix of a route; undefined if it has no such prefix. */
export function below(prefix: string, address: string): string | undefined {
  const [folder, path] = [joinPath('', prefix) ?? '', address.slice(1)]
  return isWithin(folder, path) ? route(path.slice(folder.length)) : undefined
}

/** The path of a site's full address. */
export function baseOf(url = ''): string {
  return route(url.replace(/^(?:\w+:)?\/\/[^/]*/, ''))
}

/** The patterns for a route and all below it. */
export function allBelow(prefix: string): string[] {
  return [route(prefix), route(prefix, '*')]
}

/** A route with parameters, such as `/blog/[slug]` or `/old/:splat`, as a pattern. */
export function patternOf(template: string): string {
  return route(template.replace(/[[:(*].*/, '*'))
}

export function matches(pattern: string, address: string): boolean {
  const [start = '', end] = pattern.split('*')
  if (end === undefined) return keyOf(pattern) === keyOf(address)
  return `${address}/`.startsWith(start) && `/${keyOf(address)}`.endsWith(end)
}
