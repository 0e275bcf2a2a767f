import { createRequire } from 'node:module'
import type * as Readline from 'node:readline'
import { excerpt, inWords, printable, Refusal } from '@jidoka/core'
import { isRefusal, messageOf } from '@jidoka/core/engine'
import { AGENT_NAMES } from '../agents/registrations.js'
import { defineCommand } from '../command.js'
import { table } from '../help.js'
import { planHooks, planRemoval, planSetup } from '../init/index.js'
import { CI_CHOICES } from '../init/parts/ci.js'
import type { Plan } from '../init/plan.js'
import { Project } from '../init/project.js'
import { openRepository } from '../open-repository.js'
import { showPath } from '../report/summary.js'
import { print, printToStderr, terminalColors } from '../terminal.js'
import { parseExpiry } from '../waivers/expiry.js'
import { trackingChanges } from '../write.js'

const require = createRequire(import.meta.url)

const ADDING_FLAGS = ['ci', 'layers', 'preset', 'report-only'] as const

const NEXT = `Done. Next:
  1. Commit these files.
  2. Run \`jidoka drill\` to see the git hooks catch a defect.
  3. Make the CI job a required check of the default branch.
`

export const initCommand = defineCommand({
  name: 'init',
  summary: "Put the check on commits, pushes, CI and the coding agents' hooks",
  details: 'Shows its plan and asks. It merges into the files that are there, and a second run changes nothing.',
  flags: {
    yes: { type: 'boolean', short: 'y', description: 'Carry out the plan without asking' },
    'dry-run': { type: 'boolean', description: 'Only show the plan' },
    agent: {
      type: 'string',
      value: 'NAME',
      multiple: true,
      description: `Hooks for this agent instead of those found: ${inWords(AGENT_NAMES, 'or')}`,
    },
    ci: {
      type: 'string',
      value: 'NAME',
      description: `The CI system instead of the one found: ${inWords(CI_CHOICES, 'or')}`,
    },
    hooks: {
      type: 'boolean',
      description: 'Only write the hooks that git does not clone, without asking, as an install script does',
    },
    layers: { type: 'boolean', description: 'Also propose layers, in the order that the present imports follow' },
    'report-only': {
      type: 'string',
      value: 'DAY',
      description: 'Report findings without blocking, until a day such as 2030-01-31 or for a span such as 4w',
    },
    preset: {
      type: 'string',
      value: 'PACKAGE_OR_FILE',
      description: 'Copy a shared preset into the repository and pin it, or move its pin',
    },
    remove: { type: 'boolean', description: "Undo it. With --agent, only that agent's hooks" },
  },
  async run(flags) {
    const agents = flags.agent?.flatMap((names) => names.split(',')).map((name) => oneOf(AGENT_NAMES, name, 'agent'))
    const ci = flags.ci === undefined ? undefined : oneOf(CI_CHOICES, flags.ci, 'CI system')
    const { layers, preset, 'report-only': stage } = flags
    const adding = ADDING_FLAGS.find((name) => flags[name] !== undefined)
    if (flags.hooks && (flags.remove || agents)) throw new Refusal('--hooks does not go with --remove or --agent.')
    if ((flags.hooks || flags.remove) && adding)
      throw new Refusal(`--${flags.hooks ? 'hooks' : 'remove'} does not go with --${adding}.`)
    const reportOnlyUntil =
      stage === undefined ? undefined : parseExpiry(stage, new Date(), '--report-only').toISOString().slice(0, 10)
    const project = new Project(openRepository())

    const plan = flags.hooks
      ? planHooks(project)
      : (flags.remove ? planRemoval : planSetup)(project, { agents, ci, layers, preset, reportOnlyUntil })
    // An install script shares its standard output with `npm pack --json`.
    const say = flags.hooks ? printToStderr : print
    const nothing = flags.hooks ? '' : flags.remove ? 'Nothing to remove.\n' : 'Everything is set up already.\n'
    say((plan.steps.length === 0 ? nothing : stepsOf(plan)) + notesOf(plan))
    if (plan.steps.length === 0) return 0
    if (flags['dry-run']) return say('\nNothing was changed.\n')
    if (!flags.yes && !flags.hooks && !(await isAgreed())) return say('Nothing was changed.\n')
    trackingChanges((changed) => carryOut(plan, changed))
    return flags.hooks ? 0 : say(`\n${flags.remove ? 'Done.\n' : NEXT}`)
  },
})

function oneOf<Name extends string>(names: readonly Name[], given: string, kind: string): Name {
  const name = names.find((candidate) => candidate === given.trim())
  if (name === undefined) throw new Refusal(`Unknown ${kind} "${excerpt(given)}". Use ${inWords(names, 'or')}.`)
  return name
}

function stepsOf({ steps, project }: Plan): string {
  const rows = steps.map(
    ({ action, subject, purpose }) => [`${action.padEnd(6)}  ${showPath(subject)}`, showPath(purpose)] as const,
  )
  return `${terminalColors().bold(`The plan for ${showPath(project.root) || 'this repository'}:`)}\n${table(rows)}\n`
}

function notesOf({ notes }: Plan): string {
  return [...notes].map((note) => `\n${terminalColors().yellow('Note:')} ${printable(note)}\n`).join('')
}

async function isAgreed(): Promise<boolean> {
  const { createInterface } = require('node:readline') as typeof Readline
  print('\nGo ahead? [y/N] ')
  for await (const answer of createInterface({ input: process.stdin })) {
    process.stdin.destroy()
    return /^y(?:es)?$/i.test(answer.trim())
  }
  print('\n')
  throw new Refusal('Nobody answered, so nothing was changed. Pass --yes to accept the plan.')
}

function carryOut({ steps, originals }: Plan, changed: Set<string>): void {
  for (const { action, subject, apply } of steps) {
    try {
      apply()
      changed.add(subject)
    } catch (error) {
      originals.save()
      if (isRefusal(error)) throw error
      throw new Refusal(`Could not ${action} ${subject}: ${messageOf(error)}. Repair that, and run this again.`, {
        cause: error,
      })
    }
  }
  originals.save()
}
