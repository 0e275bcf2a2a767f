import { join } from 'node:path'
import { activeHooksFolder } from '../../git-gates/hooks-folder.js'
import { hookText } from '../hook-files.js'
import type { Plan } from '../plan.js'
import { findHusky } from './husky.js'
import { findLefthook } from './lefthook.js'
import type { Manager } from './manager.js'
import { findPreCommit } from './pre-commit.js'
import { findSimpleGitHooks } from './simple-git-hooks.js'

/** The hook managers that the repository has a config for. The one that git runs now comes first. */
export function managersOf(plan: Plan): Manager[] {
  const hook = hookText(join(activeHooksFolder(plan.project.location), 'pre-commit'))
  const isActive = ({ signature }: Manager): number => Number(signature.test(hook))
  return [findHusky, findLefthook, findSimpleGitHooks, findPreCommit]
    .flatMap((find) => find(plan) ?? [])
    .sort((a, b) => isActive(b) - isActive(a))
}
