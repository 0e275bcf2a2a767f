import { resolve } from 'node:path'
import type { Location } from '@jidoka/core/engine'

/** The folder on disk from which git runs hooks now, with `core.hooksPath` honoured. */
export function activeHooksFolder({ git, workTree, gitDir }: Location): string {
  return resolve(workTree ?? gitDir, git.text(['rev-parse', '--git-path', 'hooks']).replace(/\n$/, ''))
}
