// The workspaces that a host's files are in, each opened once.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isRefusal } from '../errors.js'
import { realPathOf } from '../snapshot/disk.js'
import { Workspace } from '../workspace/workspace.js'

const workspaces = new Map<string, Workspace>()

export function workspaceOf(file: string, cwd: string): Workspace {
  const folders: string[] = []
  for (let folder = dirname(file); folders.at(-1) !== folder; folder = dirname(folder)) folders.push(folder)
  const holding = (name: string): string | undefined => folders.find((folder) => existsSync(join(folder, name)))
  const top =
    holding('.git') ??
    holding('jidoka.json') ??
    folders.find((folder) => folder === realPathOf(cwd)) ??
    holding('.') ??
    cwd
  const workspace = workspaces.get(top) ?? open(top)
  workspaces.set(top, workspace)
  return workspace
}

/** An image may lack git, or git may distrust the checkout's owner. What stands in a file can be judged all the same. */
function open(top: string): Workspace {
  try {
    return new Workspace(top)
  } catch (error) {
    if (!isRefusal(error)) throw error
    return new Workspace(top, { withoutGit: true })
  }
}
