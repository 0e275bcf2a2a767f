import { childOf } from '@jidoka/core'
import type { Project } from '../project.js'

/** Where a gate's script goes if the hook manager has no folder for scripts. */
export function sharedScriptOf({ root }: Project, hook: string): string {
  return childOf(root, `.jidoka/hooks/${hook}`)
}
