// The repositories that a host's files are in, each opened once.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isRefusal } from '../errors.js'
import { realPathOf } from '../snapshot/disk.js'
import { Repository } from '../snapshot/repository.js'

const repositories = new Map<string, Repository>()

export function repositoryOf(file: string, cwd: string): Repository {
  const folders: string[] = []
  for (let folder = dirname(file); folders.at(-1) !== folder; folder = dirname(folder)) folders.push(folder)
  const holding = (name: string): string | undefined => folders.find((folder) => existsSync(join(folder, name)))
  const top =
    holding('.git') ??
    holding('jidoka.json') ??
    folders.find((folder) => folder === realPathOf(cwd)) ??
    holding('.') ??
    cwd
  const repository = repositories.get(top) ?? open(top)
  repositories.set(top, repository)
  return repository
}

/** An image may lack git, or git may distrust the checkout's owner. What stands in a file can be judged all the same. */
function open(top: string): Repository {
  try {
    return new Repository(top)
  } catch (error) {
    if (!isRefusal(error)) throw error
    return new Repository(top, { withoutGit: true })
  }
}

export function forgetRepositories(): void {
  repositories.clear()
}
