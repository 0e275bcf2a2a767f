import { delimiter, dirname, join } from 'node:path'
import { isExecutable } from '../disk.js'
import type { Project } from './project.js'

/** Finds a program as the hooks do: the project's, else the main worktree's, else the one on PATH. */
export function findProgram({ top, location, packageHomes, repository }: Project, name: string): string | undefined {
  const installs = [top, dirname(location.commonDir)].flatMap((tree) =>
    packageHomes.map((home) => join(tree, home, 'node_modules/.bin')),
  )
  // What npx puts on the PATH is gone when it ends.
  const onPath = (repository.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => folder !== '' && !folder.includes('_npx'))
  const names = process.platform === 'win32' ? [`${name}.exe`, `${name}.cmd`] : [name]
  return [...installs, ...onPath].flatMap((folder) => names.map((file) => join(folder, file))).find(isExecutable)
}
