import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { excerpt, inWords, Refusal } from '@jidoka/core'
import { runProgram } from '@jidoka/core/engine'
import { type Gate, GATES } from '../../git-gates/gates.js'
import { activeHooksFolder } from '../../git-gates/hooks-folder.js'
import { GATE_PURPOSE, hookText } from '../hook-files.js'
import type { Manager } from '../managers/manager.js'
import { blamingFile, type Plan } from '../plan.js'
import { findProgram } from '../programs.js'
import { withGate, withoutGate } from '../shell.js'

/** Puts the gates into a hook manager. Returns those that git would still not reach, and that need a plain hook. */
export function addManagedHooks(plan: Plan, manager: Manager): Gate[] {
  const { project } = plan
  const folder = activeHooksFolder(project.location)
  const isRunByGit = (hook: string): boolean => join(folder, hook) === join(project.top, manager.scriptOf(hook))
  const isManagers = (hook: string): boolean => isRunByGit(hook) || manager.signature.test(hookText(join(folder, hook)))
  const isOnlyOurs = (hook: string): boolean =>
    blamingFile(hook, () => withoutGate(hookText(join(folder, hook)), hook as Gate, project)) === ''
  const hooks = existsSync(folder) ? readdirSync(folder).filter((name) => !name.includes('.')) : []
  const foreign = hooks.filter((hook) => !isManagers(hook) && !isOnlyOurs(hook))

  const managed = GATES.filter((gate) => {
    if (manager.displaces === 'same' && foreign.includes(gate)) {
      plan.notes.add(`${manager.name} would replace your own ${gate} hook, so that gate is set up for this clone only.`)
      return false
    }
    const script = manager.scriptOf(gate)
    const executable = isRunByGit(gate) || !project.has(script)
    plan.revise(script, GATE_PURPOSE[gate], (text) => withGate(text, gate, plan), { executable })
    return manager.register(gate)
  })
  manager.coverWorktrees?.(true)
  const isReached = (gate: Gate): boolean =>
    isManagers(gate) && (!manager.copiesConfig || hookText(join(folder, gate)).includes(manager.scriptOf(gate)))
  const reached =
    managed.every(isReached) || planInstaller(plan, manager, foreign) ? managed : managed.filter(isReached)
  return GATES.filter((gate) => !reached.includes(gate))
}

/** False where the manager cannot be run, or would put one of the person's own hooks out of use. */
function planInstaller(plan: Plan, manager: Manager, foreign: readonly string[]): boolean {
  const { name, installer } = manager
  const { top, repository, location } = plan.project
  const decline = (reason: string): false => {
    plan.notes.add(`${name} was not run, because ${reason}. Plain git hooks close the gates in this clone.`)
    return false
  }
  const program = findProgram(plan.project, name)
  if (program === undefined) return decline('it is not installed')
  if (manager.displaces === 'all' && foreign.length > 0)
    return decline(`it would switch off your own ${inWords(foreign)}`)
  if (!manager.setsHooksPath && activeHooksFolder(location) !== join(location.commonDir, 'hooks'))
    return decline('core.hooksPath is set')

  const subject = [name, ...installer.args].join(' ')
  plan.steps.push({
    action: 'run',
    subject,
    purpose: 'so that git calls the gates',
    apply() {
      const options = { cwd: join(top, installer.folder), env: repository.env, shell: program.endsWith('.cmd') }
      const { status, stdout, stderr, error } = runProgram(program, installer.args, options)
      if (status === 0) return
      throw new Refusal(
        `\`${subject}\` failed: ${excerpt(error?.message ?? `${stderr}${stdout}`, 400)}\nRepair that, and run this again.`,
      )
    },
  })
  return true
}
