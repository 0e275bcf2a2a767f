import { join } from 'node:path'
import { childOf, folderOf, isTestData, isVendored, isWithin, MANIFEST_NAMES, nameOf, upwardFrom } from '@jidoka/core'
import { CONFIG_NAME } from '@jidoka/core/engine'
import { AGENT_NAMES, type AgentName, REGISTRATIONS } from '../../agents/registrations.js'
import { withHandlers, withoutHandlers } from '../agent-settings.js'
import { appendBlock, hashMarkers, type Markers, removeBlock } from '../edit/block.js'
import { isAgentCommand, launcherOf, withLauncher, withoutLauncher } from '../launcher.js'
import type { Plan } from '../plan.js'
import type { Project } from '../project.js'

/** The one file of settings that Claude Code reads from the top, wherever it is started. It is not committed. */
const LOCAL_SETTINGS = '.claude/settings.local.json'
const LAUNCHER_PURPOSE = "starts jidoka for the agents' hooks"
const ATTRIBUTES = '.jidoka/hooks/.gitattributes'
const LF_ONLY = '* text eol=lf\n'

/** Registers `jidoka hook` with the agents that are named, or else with those whose folders are there. Returns them. */
export function addAgentHooks(plan: Plan, named: readonly AgentName[] | undefined): AgentName[] {
  const { project } = plan
  const agents = (named ?? AGENT_NAMES).filter((agent) => {
    const { title, signs, file, reminder, readsOneFolder } = REGISTRATIONS[agent]
    const homes = homesOf(agent, project)
    const used = homes.filter((home) => signs.some((sign) => project.has(childOf(home, sign))))
    const isAbove = used.some((home) => project.homes.includes(home))
    if (!isAbove && (named || used.length > 0)) used.unshift(...homes.slice(0, 1))
    const planned = plan.steps.length
    for (const home of used)
      plan.revise(childOf(home, file), `hooks for ${title}`, (text) => withHandlers(text, agent, project))
    if (plan.steps.length === planned) return used.length > 0
    if (reminder) plan.notes.add(reminder)
    if (readsOneFolder)
      plan.notes.add(
        `${title} reads ${file} only in the folder that it starts in. To cover a subfolder, make a ${folderOf(file)} folder there and run this again.`,
      )
    return true
  })
  if (agents.length === 0) return agents
  plan.revise(launcherOf(project), LAUNCHER_PURPOSE, (text) => withLauncher(text, plan))
  plan.revise(ATTRIBUTES, 'keeps the line ends that sh needs', (text) => text || LF_ONLY)
  if (agents.includes('claude')) addLocalHooks(plan)
  return agents
}

/** In a repository of several packages, people start Claude Code in any of them. It runs equal handlers once. */
export function addLocalHooks(plan: Plan): void {
  const { project } = plan
  const { title, file } = REGISTRATIONS.claude
  const isShared = project.homes.some((home) => plan.read(childOf(home, file)).includes(`${launcherOf(project)}\\"`))
  if (!isShared) return
  if (project.root === '' && !ownFiles(project).some((path) => path.includes('/') && isManifest(path))) return
  plan.revise(LOCAL_SETTINGS, `hooks for ${title} when it starts in a subfolder`, (text) =>
    withHandlers(text, 'claude', project),
  )
  const tree = project.workingTree()
  if (!tree.entries.has(LOCAL_SETTINGS) && !tree.isGitIgnored(LOCAL_SETTINGS))
    reviseExcludes(plan, (text, markers) => appendBlock(text, markers, `/${LOCAL_SETTINGS}`))
  // It stays out of commits, so it is none of the files to add.
  Reflect.deleteProperty(plan.files, LOCAL_SETTINGS)
}

export function removeAgentHooks(plan: Plan, named: readonly AgentName[] | undefined): void {
  const { project } = plan
  for (const agent of named ?? AGENT_NAMES) {
    for (const path of filesOf(agent, project)) {
      plan.revise(path, `hooks for ${REGISTRATIONS[agent].title}`, (text, original) =>
        text.includes('jidoka') ? withoutHandlers(text, agent, project, original) : text,
      )
      if (isAgentCommand(plan.read(path), agent, project))
        plan.notes.add(`${path} has a jidoka hook that init did not write, so that stays.`)
    }
  }
  if (!plan.read(LOCAL_SETTINGS).includes('jidoka hook')) reviseExcludes(plan, removeBlock)

  const launcher = launcherOf(project)
  const settings = AGENT_NAMES.flatMap((agent) => filesOf(agent, project))
  if (settings.some((path) => plan.read(path).includes(`${launcher}\\"`))) return
  plan.revise(launcher, LAUNCHER_PURPOSE, (text) => withoutLauncher(text, project))
  const isNeeded = (path: string): boolean => path.startsWith('.jidoka/hooks/agent') && plan.read(path) !== ''
  if (!project.workingTree().files.some(isNeeded))
    plan.revise(ATTRIBUTES, 'no script needs it', (text) => (text === LF_ONLY ? '' : text))
}

function reviseExcludes(plan: Plan, revision: (text: string, markers: Markers) => string): void {
  const markers = { ...hashMarkers('jidoka'), own: [`/${LOCAL_SETTINGS}`] }
  const file = join(plan.project.location.commonDir, 'info/exclude')
  plan.reviseOnDisk(file, `keeps ${LOCAL_SETTINGS} out of commits`, (text) => revision(text, markers))
}

function filesOf(agent: AgentName, project: Project): string[] {
  const shared = homesOf(agent, project).map((home) => childOf(home, REGISTRATIONS[agent].file))
  return agent === 'claude' ? [...shared, LOCAL_SETTINGS] : shared
}

/** Where an agent may be started: the project's folder first. GitHub reads its own folder only at the top. */
function homesOf(agent: AgentName, project: Project): string[] {
  const { file, readsOneFolder } = REGISTRATIONS[agent]
  if (file.startsWith('.github/')) return ['']
  if (!readsOneFolder) return project.homes
  const folders = [...new Set(ownFiles(project).map(folderOf))].flatMap(upwardFrom)
  const below = [...new Set(folders)].filter((folder) => project.has(childOf(folder, folderOf(file))))
  return [...new Set([...project.homes, ...below])]
}

/** The project's files, less those of fixtures, of copies and of other projects inside it. */
function ownFiles(project: Project): string[] {
  const files = project.workingTree().files.filter((path) => isWithin(project.root, path))
  const others = files.filter((path) => nameOf(path) === CONFIG_NAME && folderOf(path) !== project.root).map(folderOf)
  return files.filter(
    (path) =>
      !isTestData(path) &&
      !isVendored(path) &&
      !/(?:^|\/)(?:templates?|examples?)\//.test(path.slice(project.root.length)) &&
      !others.some((folder) => isWithin(folder, path)),
  )
}

function isManifest(path: string): boolean {
  return MANIFEST_NAMES.includes(nameOf(path))
}
