import { isDeepStrictEqual } from 'node:util'
import { childOf, isRecord } from '@jidoka/core'
import { AGENT_NAMES, type AgentName, hookEntries, REGISTRATIONS } from '../../agents/registrations.js'
import { type JsonPath, readJson, removeFromJson, setInJson, valueAt } from '../edit/json.js'
import type { Plan } from '../plan.js'
import type { Project } from '../project.js'
import { agentCommand, isAgentCommand } from '../shell.js'

const BARE_FLAT_FILE = { version: 1 }

/** Registers `jidoka hook` with the agents that are named, or else with those whose folders are there. */
export function addAgentHooks(plan: Plan, named: readonly AgentName[] | undefined): void {
  for (const agent of named ?? AGENT_NAMES) {
    const { title, signs, file, shape, reminder } = REGISTRATIONS[agent]
    const homes = homesOf(agent, plan.project)
    const used = homes.filter((home) => signs.some((sign) => plan.project.has(childOf(home, sign))))
    for (const home of used.length === 0 && named ? homes.slice(0, 1) : used) {
      plan.revise(childOf(home, file), `hooks for ${title}`, (original) => {
        const lacksVersion = shape === 'flat' && readJson(original).version === undefined
        let text = lacksVersion ? setInJson(original, ['version'], BARE_FLAT_FILE.version) : original
        for (const [event, entry] of hookEntries(agent, agentCommand(agent, plan.project))) {
          const isThere = ownHandlers(text, agent, plan.project).some((path) => path[1] === event)
          if (!isThere) text = setInJson(text, ['hooks', event, -1], entry)
        }
        if (reminder && text !== original) plan.notes.add(reminder)
        return text
      })
    }
  }
}

export function removeAgentHooks(plan: Plan, named: readonly AgentName[] | undefined): void {
  for (const agent of named ?? AGENT_NAMES) {
    const { title, file } = REGISTRATIONS[agent]
    for (const home of homesOf(agent, plan.project)) {
      plan.revise(childOf(home, file), `hooks for ${title}`, (original) => {
        if (!original.includes('jidoka')) return original
        const text = ownHandlers(original, agent, plan.project).reduceRight(withoutHandler, original)
        const isBare =
          !text.includes('/') && [{}, BARE_FLAT_FILE].some((bare) => isDeepStrictEqual(readJson(text), bare))
        return text !== original && isBare && !wasThereBefore(plan.project, childOf(home, file)) ? '' : text
      })
    }
  }
}

function wasThereBefore({ location }: Project, path: string): boolean {
  return location.git.attempt(['cat-file', 'blob', `HEAD:${path}`])?.includes('jidoka') === false
}

/** An agent may be started in the project or above it. GitHub reads its own folder only at the top. */
function homesOf(agent: AgentName, { homes }: Project): string[] {
  return REGISTRATIONS[agent].file.startsWith('.github/') ? [''] : homes
}

/** The paths of the handlers that call jidoka for this project. */
function ownHandlers(text: string, agent: AgentName, project: Project): JsonPath[] {
  const isOwn = (handler: unknown): boolean =>
    isAgentCommand(String(valueAt(handler, [REGISTRATIONS[agent].commandKey])), agent, project)
  const search = (list: unknown, path: JsonPath): JsonPath[] =>
    (Array.isArray(list) ? list : []).flatMap((entry, index) =>
      isOwn(entry) ? [[...path, index]] : search(valueAt(entry, ['hooks']), [...path, index, 'hooks']),
    )
  const { hooks } = readJson(text)
  return Object.entries(isRecord(hooks) ? hooks : {}).flatMap(([event, entries]) => search(entries, ['hooks', event]))
}

/** A nested entry goes with its last handler. */
function withoutHandler(text: string, path: JsonPath): string {
  const isLastOfEntry =
    path.at(-2) === 'hooks' && (valueAt(readJson(text), path.slice(0, -1)) as unknown[]).length === 1
  return removeFromJson(text, isLastOfEntry ? path.slice(0, -2) : path)
}
