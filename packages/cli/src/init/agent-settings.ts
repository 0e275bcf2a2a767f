import { isRecord } from '@jidoka/core'
import { type AgentName, hookEntries, REGISTRATIONS } from '../agents/registrations.js'
import { type JsonPath, readJson, removeFromJson, setInJson, valueAt } from './edit/json.js'
import { agentCommand, isAgentCommand, isGenerated } from './launcher.js'
import type { Project } from './project.js'

// The edits to one file of an agent's settings.

const FLAT_VERSION = 1

/** Adds the handlers that are missing, and brings those that `init` wrote up to date. */
export function withHandlers(settings: string, agent: AgentName, project: Project): string {
  const { shape, commandKeys } = REGISTRATIONS[agent]
  const command = agentCommand(agent, project)
  let text = settings
  const set = (path: JsonPath, value: unknown): void => {
    if (valueAt(readJson(text), path) !== value) text = setInJson(text, path, value)
  }
  if (shape === 'flat' && readJson(text).version === undefined) set(['version'], FLAT_VERSION)

  for (const [event, entry] of hookEntries(agent, command)) {
    const handlers = handlersIn(text, agent, project).filter(({ path }) => path[1] === event)
    if (handlers.length === 0) text = setInJson(text, ['hooks', event, -1], entry)
    for (const { path, isOurs, isAlone } of handlers) {
      if (!isOurs) continue
      const isWider = String(valueAt(entry, ['matcher'])).startsWith(`${matcherOf(text, path)}|`)
      const isOutdated = valueAt(readJson(text), [...path, commandKeys[0] ?? '']) !== command
      for (const key of commandKeys) set([...path, key], command)
      if (!isOutdated || !isWider) continue
      if (isAlone) set([...path.slice(0, 3), 'matcher'], valueAt(entry, ['matcher']))
      // A wider matcher would also widen the handlers that share the entry.
      else text = setInJson(removeFromJson(text, path), ['hooks', event, -1], entry)
    }
  }
  return text
}

/** Undoes `withHandlers`; '' if the file holds nothing else, and is not from before. */
export function withoutHandlers(
  settings: string,
  agent: AgentName,
  project: Project,
  original: () => string | undefined,
): string {
  const ours = handlersIn(settings, agent, project).filter(({ isOurs }) => isOurs)
  if (ours.length === 0) return settings
  const before = original() ?? ''
  let text = ours.reduceRight(
    (rest, { path, isAlone }) => removeFromJson(rest, isAlone ? path.slice(0, 3) : path, before),
    settings,
  )
  const isVersionOurs = REGISTRATIONS[agent].shape === 'flat' && !('version' in readJson(before))
  // Hooks that were added since may need it.
  if (isVersionOurs && countEntries(text) <= countEntries(before)) text = removeFromJson(text, ['version'], before)
  return text.trim() === '{}' && !before.includes('{') ? '' : text
}

function countEntries(settings: string): number {
  const { hooks } = readJson(settings)
  return Object.values(isRecord(hooks) ? hooks : {}).flat().length
}

interface Handler {
  /** It starts with `hooks`, the event and the index of the entry. */
  path: JsonPath
  /** False if a person wrote or changed its command. */
  isOurs: boolean
  /** Its entry holds no other handler. */
  isAlone: boolean
}

/** The handlers that call jidoka for this project. */
function handlersIn(text: string, agent: AgentName, project: Project): Handler[] {
  const search = (list: unknown, path: JsonPath): Handler[] =>
    (Array.isArray(list) ? list : []).flatMap((entry, index, entries) => {
      const command = String(valueAt(entry, ['bash']) ?? valueAt(entry, ['command']))
      if (!isAgentCommand(command, agent, project)) return search(valueAt(entry, ['hooks']), [...path, index, 'hooks'])
      const isAlone = path.length === 2 || entries.length === 1
      return { path: [...path, index], isOurs: isGenerated(command, agent), isAlone }
    })
  const { hooks } = readJson(text)
  return Object.entries(isRecord(hooks) ? hooks : {}).flatMap(([event, entries]) => search(entries, ['hooks', event]))
}

function matcherOf(text: string, handler: JsonPath): string {
  return String(valueAt(readJson(text), [...handler.slice(0, 3), 'matcher']))
}
