import { join } from 'node:path'
import { routeWithin } from '../../disk.js'
import { type Gate, GATES } from '../../git-gates/gates.js'
import { activeHooksFolder } from '../../git-gates/hooks-folder.js'
import { addHookFile, GATE_PURPOSE, hookText, removeHookFile } from '../hook-files.js'
import { managersOf } from '../managers/index.js'
import type { Manager } from '../managers/manager.js'
import type { Plan } from '../plan.js'
import { withoutGate } from '../shell.js'
import { addManagedHooks } from './managed-hooks.js'
import { addPrepareScript, removePrepareScript } from './prepare.js'

/** The three git gates, through the repository's hook manager if it has one. */
export function addGitHooks(plan: Plan): void {
  const [manager] = managersOf(plan)
  if (manager === undefined) {
    addPlainHooks(plan, GATES)
    addPrepareScript(plan)
    return
  }
  addFullInputHook(plan, manager)
  addPlainHooks(plan, addManagedHooks(plan, manager))
}

/** Must come before the manager's installer, which moves a hook that it does not know to that very place. */
export function addFullInputHook(plan: Plan, { fullInputHook, signature }: Manager): void {
  if (fullInputHook === undefined) return
  const { gate, name } = fullInputHook
  const folder = ownHooksFolder(plan)
  const present = hookText(join(folder, gate))
  addHookFile(plan, join(folder, signature.test(present) ? name : gate), gate)
}

/** Only what a clone does not bring along: the hook files that git runs. */
export function addPlainHooks(plan: Plan, gates: readonly Gate[]): void {
  const active = activeHooksFolder(plan.project.location)
  const folder = ownHooksFolder(plan)
  if (gates.length > 0 && folder !== active) {
    plan.notes.add(
      `core.hooksPath makes git run the hooks in ${active}, which is outside this repository and was left alone. The gates stay open unless those call the hooks in ${plan.show(folder)}, or you run \`git config core.hooksPath ${folder}\`.`,
    )
  }
  for (const gate of gates) addHookFile(plan, join(folder, gate), gate)
}

export function removeGitHooks(plan: Plan): void {
  const { project } = plan
  const managers = managersOf(plan)
  for (const manager of managers) {
    for (const gate of GATES) {
      plan.revise(manager.scriptOf(gate), GATE_PURPOSE[gate], (text) => withoutGate(text, gate, project))
      manager.unregister(gate)
    }
    manager.coverWorktrees?.(false)
  }
  const scripts = managers.flatMap((manager) => GATES.map((gate) => join(project.top, manager.scriptOf(gate))))
  for (const folder of new Set([ownHooksFolder(plan), join(project.location.commonDir, 'hooks')]))
    for (const gate of GATES) {
      // The pre-commit framework keeps a hook that was there under the second name.
      for (const file of [gate, `${gate}.legacy`].map((name) => join(folder, name)))
        if (!scripts.includes(file)) removeHookFile(plan, file, gate)
    }
  removePrepareScript(plan)
}

/** A folder outside the repository may serve others too, and is not ours to write to. */
function ownHooksFolder({ project: { top, location } }: Plan): string {
  const active = activeHooksFolder(location)
  const isInside = [top, location.commonDir].some((home) => routeWithin(home, active) !== undefined)
  return isInside ? active : join(location.commonDir, 'hooks')
}
