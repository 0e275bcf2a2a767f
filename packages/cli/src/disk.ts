import { statSync } from 'node:fs'
import { isAbsolute, relative, sep } from 'node:path'

/** How a path on disk is reached from a folder; undefined if it lies outside. */
export function routeWithin(folder: string, path: string): string | undefined {
  const route = relative(folder, path)
  return route.split(sep)[0] === '..' || isAbsolute(route) ? undefined : route
}

export function isExecutable(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false })
  return stats !== undefined && stats.isFile() && (process.platform === 'win32' || (stats.mode & 0o100) !== 0)
}
