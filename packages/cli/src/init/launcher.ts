import { shellWord } from '@jidoka/core'
import { encodeAnswer, type HookCall } from '../agents/adapters.js'
import type { AgentName } from '../agents/registrations.js'
import { COULD_NOT_CHECK } from '../agents/respond.js'
import { hashMarkers, type Markers } from './edit/block.js'
import type { Plan } from './plan.js'
import type { Project } from './project.js'
import { findJidokaLines, LOOKUP_LINES, withLines, withoutLines } from './shell.js'

// An agent gives its hook command to sh, PowerShell or cmd. One call of git reads the same in all three, and git runs
// an alias with the POSIX shell that it brings along. So the command holds no `$name`, `%`, backquote or inner `"`.

const ALIAS = 'git -c "alias.jidoka=!'
/** Claude Code runs a hook wherever the agent has gone. The quotes keep the outer shell from the variable. */
const TO_START_FOLDER = "IFS=; eval 'cd -P $'{CLAUDE_PROJECT_DIR:-.}; "
const INLINE_FORM = 'cd "./$(git rev-parse --show-cdup)"; '

/** The script that finds and starts jidoka for every agent. Its path needs no quotes. */
export function launcherOf({ label }: Project): string {
  return `.jidoka/hooks/${label.replace('jidoka', 'agent')}`
}

/** It looks upward, since the agent may stand in a submodule or another nested repository. */
export function agentCommand(agent: AgentName, project: Project): string {
  const launcher = launcherOf(project)
  const tell = `jidoka did not run: ${launcher} is missing.`
  const answer = encodeAnswer({ tell }, hookCallOf(agent, 'shell', 'preToolUse')).replaceAll('"', '\\42')
  const giveUp = `if test . -ef .. -o ! -x ..; then printf '${answer}'; exit; fi`
  const find = `until test -f ${launcher}; do ${giveUp}; cd -P ..; done`
  return `${ALIAS}${agent === 'claude' ? TO_START_FOLDER : ''}${find}; sh ${launcher}" jidoka hook ${agent}`
}

/** Whether a command runs the hook for this project, and not for another of the repository. A person may have written it. */
export function isAgentCommand(command: string, agent: AgentName, project: Project): boolean {
  const { root } = project
  if (!new RegExp(`jidoka"? hook ${agent}\\b`).test(command)) return false
  if (command.includes(ALIAS)) return command.includes(`sh ${launcherOf(project)}"`)
  return root === '' ? !/; cd '?\.\//.test(command) : command.includes(`cd ${shellWord(`./${root}`)} `)
}

/** Whether a command is as `init` wrote it, in this release or an earlier one. */
export function isGenerated(command: string, agent: AgentName): boolean {
  return [ALIAS, INLINE_FORM].some((start) => command.startsWith(start)) && command.endsWith(` jidoka hook ${agent}`)
}

export function withLauncher(script: string, plan: Plan): string {
  return withLines(script, markersOf(plan.project), launcherLines(findJidokaLines(plan)))
}

export function withoutLauncher(script: string, project: Project): string {
  return withoutLines(script, markersOf(project))
}

function markersOf({ label }: Project): Markers {
  return { ...hashMarkers(label), own: [...LOOKUP_LINES, ...launcherLines([])] }
}

function launcherLines(lookup: readonly string[]): string[] {
  const say = (hookCall: HookCall): string =>
    `printf '${encodeAnswer({ tell: '%s' }, hookCall).replaceAll('\\', '\\\\')}\\n'`
  const inCursor = (moment: HookCall['moment'], name: string): string => say(hookCallOf('cursor', moment, name))
  return [
    "# The coding agents' settings run this script, with the arguments `hook AGENT`.",
    'unset GIT_DIR GIT_WORK_TREE GIT_PREFIX',
    'payload=$(cat)',
    ...lookup,
    `answer=$(printf '%s' "$payload" | jidoka "$@") && { printf '%s\\n' "$answer"; exit; }`,
    '',
    '# Without jidoka the agent goes on, and the person is told in the way that the agent offers.',
    'case $? in',
    "  127) cause='It is not installed. Install the dependencies of this project.' ;;",
    `  *) cause='It failed to run. Install the dependencies of this project, and try \`jidoka check\`.' ;;`,
    'esac',
    `message="${COULD_NOT_CHECK}. $cause"`,
    `case $2:$(printf '%s' "$payload" | tr -d ' \\t\\r\\n') in`,
    `  *'"loop_count":0'*) ${inCursor('stop', 'stop')} "$message" "$message" ;;`,
    `  *'"hook_event_name":"beforeSubmitPrompt"'*) ${inCursor('prompt', 'beforeSubmitPrompt')} "$message" ;;`,
    `  cursor:* | claude:*'"cursor_version"'*) ${inCursor('shell', 'preToolUse')} "$message" ;;`,
    `  copilot:* | claude:*'"timestamp"'*) ${say(hookCallOf('copilot', 'other', ''))} "$message" ;;`,
    `  *) ${say(hookCallOf('claude', 'other', ''))} "$message" ;;`,
    'esac',
  ]
}

function hookCallOf(agent: AgentName, moment: HookCall['moment'], name: string): HookCall {
  return { via: agent, sender: agent, moment, name }
}
