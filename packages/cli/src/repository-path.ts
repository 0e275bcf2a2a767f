import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'
import { excerpt, joinPath, Refusal } from '@jidoka/core'
import { realPathOf, type Repository } from '@jidoka/core/engine'

/** A path from the command line as a path in the repository. It need not exist. */
export function repositoryPath({ top, folder }: Repository, given: string): string {
  const [start, route] =
    isAbsolute(given) && top !== undefined
      ? ['', relative(top, join(realPathOf(dirname(given)), basename(given)))]
      : [folder, given]
  const path = isAbsolute(route) ? undefined : joinPath(start, route.replaceAll(sep, '/'))
  if (path === undefined) throw new Refusal(`${excerpt(given)} is outside the repository.`)
  return path
}
