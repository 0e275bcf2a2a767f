import { inWords, Refusal } from '@jidoka/core'
import { AGENT_NAMES } from '../agents/registrations.js'
import { answerHook } from '../agents/respond.js'
import { defineCommand } from '../command.js'
import { isResident, openRepository } from '../open-repository.js'
import { startResident } from '../resident/start.js'
import { printJson, printToStderr, readInput } from '../terminal.js'

export const hookCommand = defineCommand({
  name: 'hook',
  operands: 'AGENT',
  summary: "Answer a coding agent's hook",
  details: `AGENT is ${inWords(AGENT_NAMES, 'or')}. It sends each event as JSON on stdin.\n\`jidoka init\` registers the hooks.`,
  flags: {},
  async run(_, [name, ...more]) {
    const agent = AGENT_NAMES.find((candidate) => candidate === name)
    if (agent === undefined || more.length > 0) throw new Refusal(`Name one agent: ${inWords(AGENT_NAMES, 'or')}.`)
    if (process.stdin.isTTY)
      throw new Refusal('A coding agent runs this command and sends it an event. `jidoka init` sets that up.')

    const { output, tell } = await answerHook(agent, await readInput(), {
      cwd: process.cwd(),
      startedAt: Date.now() - (isResident() ? 0 : process.uptime() * 1000),
      open: openRepository,
      isResident: isResident(),
      afterEdit: (tree, setup) => startResident(tree, setup, ['check', '--base', 'HEAD']),
    })
    // Not every agent shows a message to the person, but each keeps a log.
    if (tell !== undefined) printToStderr(`${tell}\n`)
    return printJson(`${output}\n`)
  },
})
