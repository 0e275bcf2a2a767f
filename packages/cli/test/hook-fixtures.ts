import { join } from 'node:path'
import { Repository } from '@jidoka/core/engine'
import { vi } from 'vitest'

// The bundler supplies these.
for (const name of ['JIDOKA_VERSION', 'JIDOKA_BUILD']) vi.stubGlobal(name, 'test')
const { answerHook } = await import('../src/agents/respond.js')

/** The answer to a payload, from source and in this process. */
export async function send(repo, agent, payload, cwd = '.', startedAt = Date.now()) {
  const open = (folder) => new Repository(folder, { env: repo.env })
  const hook = { cwd: join(repo.top, cwd), startedAt, open }
  return JSON.parse((await answerHook(agent, Buffer.from(JSON.stringify(payload)), hook)).output)
}

/** A session of Claude Code. */
export function claudeIn(repo) {
  const event = (name, fields = {}) =>
    send(repo, 'claude', { session_id: 'one', cwd: repo.top, hook_event_name: name, ...fields })
  return {
    event,
    async start(source = 'startup') {
      await event('SessionStart', { source })
      return this
    },
    prompt: () => event('UserPromptSubmit', { prompt: 'Go on.' }),
    async edited(file) {
      const answer = await event('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: join(repo.top, file) } })
      return answer.hookSpecificOutput?.additionalContext
    },
    stop: (fields = {}) => event('Stop', fields),
    /** The files that a stop is blocked for. */
    blamed: async () => [...new Set((await event('Stop')).reason?.match(/(?<=^- ).+?(?=:\d+ )/gm))],
  }
}
