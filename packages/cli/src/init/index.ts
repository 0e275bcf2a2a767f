import { excerpt } from '@jidoka/core'
import type { AgentName } from '../agents/registrations.js'
import { GATES } from '../git-gates/gates.js'
import { managersOf } from './managers/index.js'
import { addAgentHooks, addLocalHooks, removeAgentHooks } from './parts/agents.js'
import { addCi, type CiChoice, removeCi } from './parts/ci.js'
import { addConfig, addReportOnly, removeConfig } from './parts/config.js'
import { addFullInputHook, addGitHooks, addPlainHooks, removeGitHooks } from './parts/git-hooks.js'
import { addInstructions, removeInstructions } from './parts/instructions.js'
import { addLayers } from './parts/layers.js'
import { addPreset } from './parts/preset.js'
import { yarnCommand } from './package-manager.js'
import { Plan } from './plan.js'
import { findProgram } from './programs.js'
import type { Project } from './project.js'
import { errorsIfWritten } from './preview.js'

export interface Choices {
  agents?: readonly AgentName[]
  ci?: CiChoice
  layers?: boolean
  /** A package or file to pin. */
  preset?: string
  reportOnlyUntil?: string
}

export function planSetup(project: Project, { agents, ci, layers, preset, reportOnlyUntil }: Choices): Plan {
  const plan = new Plan(project)
  // A shared preset sets the budgets, so none are recorded beside it.
  addConfig(plan, preset === undefined)
  if (preset !== undefined) addPreset(plan, preset)
  if (reportOnlyUntil !== undefined) addReportOnly(plan, reportOnlyUntil)
  if (layers) addLayers(plan)
  addGitHooks(plan)
  addCi(plan, ci)
  addInstructions(plan, addAgentHooks(plan, agents))

  const isPlugAndPlay = yarnCommand(plan) !== undefined && project.nearest('.pnp.cjs') !== undefined
  if (findProgram(project, isPlugAndPlay ? 'yarn' : 'jidoka') === undefined)
    plan.notes.add(
      isPlugAndPlay
        ? "Under Plug'n'Play the hooks start jidoka through Yarn. Put `yarn` on the PATH, or they block every commit."
        : 'The hooks will find no jidoka, and so block every commit. Install it in the project, or on the PATH.',
    )
  const tree = project.workingTree()
  for (const path of Object.keys(plan.files))
    if (!tree.entries.has(path) && tree.isGitIgnored(path))
      plan.notes.add(`Git ignores ${path}, so your teammates will not get it.`)
  for (const { rule, file, message } of errorsIfWritten(project, plan.files))
    plan.notes.add(
      rule === 'ratchet/policy'
        ? `${excerpt(message, 200)} Before you commit, confirm it with \`jidoka waive --file ${file} --reason TEXT\`.`
        : `Before you commit, repair ${file} (${rule}): ${excerpt(message, 200)}`,
    )
  return plan
}

/** The hooks of this clone alone. No file that is committed changes. */
export function planHooks(project: Project): Plan {
  const plan = new Plan(project)
  // As someone's dependency, the project runs its install script inside their repository.
  if (project.root.split('/').includes('node_modules')) return plan
  const [manager] = managersOf(plan)
  if (manager === undefined) addPlainHooks(plan, GATES)
  else if (plan.read(manager.scriptOf('pre-push')).includes(project.label)) addFullInputHook(plan, manager)
  else plan.notes.add('A hook manager owns the git hooks here. Run `jidoka init` to put the gates into it.')
  addLocalHooks(plan)
  return plan
}

/** With `agents`, only their hooks go. */
export function planRemoval(project: Project, { agents }: Choices): Plan {
  const plan = new Plan(project, true)
  removeAgentHooks(plan, agents)
  if (agents) return plan
  removeConfig(plan)
  removeGitHooks(plan)
  removeCi(plan)
  removeInstructions(plan)
  return plan
}
