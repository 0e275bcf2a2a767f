// The repositories that a host's files are in, each opened once.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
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
  const repository = repositories.get(top) ?? new Repository(top)
  repositories.set(top, repository)
  return repository
}

export function forgetRepositories(): void {
  repositories.clear()
}
