import { relativePath, shellWord } from '@jidoka/core'
import type { AgentName } from '../agents/registrations.js'
import type { Gate } from '../git-gates/gates.js'
import { hashMarkers, removeBlock, setBlock } from './edit/block.js'
import type { Project } from './project.js'

// The shell that hooks run. It stands alone, so that it works on a branch from before `init` too.

const SHEBANG = '#!/bin/sh\n'
/** A script's first lines, which must stay first: its interpreter, and the line with which husky 8 starts it anew. */
const PREAMBLE = /^(?:#!.*\n)?(?:(?:[ \t]*\n|#.*\n)*\. .*\/_\/husky\.sh.*\n)?/
const MISSING = 'jidoka is not in node_modules/.bin or on the PATH. Install the dependencies of this project.'

/** A hook script with the gate in it. The gate comes first, because what is there may end in `exit` or `exec`. */
export function withGate(script: string, gate: Gate, project: Project): string {
  const text = script === '' ? SHEBANG : /^#!.*$/.test(script) ? `${script}\n` : script
  return setBlock(text, hashMarkers(project.label), gateLines(gate, project), PREAMBLE.exec(text)?.[0].length ?? 0)
}

/** Undoes `withGate`; '' if the script holds nothing else. */
export function withoutGate(script: string, project: Project): string {
  const rest = removeBlock(script, hashMarkers(project.label))
  return rest !== script && rest === SHEBANG ? '' : rest
}

/** What an agent runs. A missing install must not trap the agent, so it is no failure. */
export function agentCommand(agent: AgentName, project: Project): string {
  return ['cd "./$(git rev-parse --show-cdup)"', ...findJidokaLines(project, 0), `jidoka hook ${agent}`].join('; ')
}

/** Also true of a command that a person wrote, and false of the one for another project of the repository. */
export function isAgentCommand(command: string, agent: AgentName, { root }: Project): boolean {
  const isForProject = root === '' ? !/; cd '?\.\//.test(command) : command.includes(enter(root))
  return isForProject && new RegExp(`jidoka"? hook ${agent}\\b`).test(command)
}

/** An older branch or a sparse checkout may lack the folder. */
function enter(root: string): string {
  return `cd ${shellWord(`./${root}`)} 2>/dev/null || exit 0`
}

function gateLines(gate: Gate, project: Project): string {
  const call = gate === 'pre-push' ? `printf '%s\\n' "$jidoka_refs" | jidoka pre-push "$@"` : 'jidoka check --staged'
  const run = ['(', ...[...findJidokaLines(project, 1), call].map((line) => `  ${line}`), ') || exit']
  if (gate !== 'pre-push') return run.join('\n')
  const handOn = [
    '# The rest of this hook gets the same input.',
    '[ -z "$jidoka_refs" ] || exec <<JIDOKA',
    '$jidoka_refs',
    'JIDOKA',
  ]
  return ['jidoka_refs=$(cat)', ...run, ...handOn].join('\n')
}

/** From the top of the working tree: enters the project and finds its jidoka, else the main worktree's, else any. */
function findJidokaLines({ root, packageHomes }: Project, exitIfMissing: number): string[] {
  const binOf = (folder: string): string => `${folder.replace(/["$`\\]/g, '\\$&')}/node_modules/.bin`
  const own = packageHomes.map((home) => binOf(relativePath(root, home)))
  const main = packageHomes.map(
    (home) => `$(git rev-parse --git-common-dir)/${binOf(home === '' ? '..' : `../${home}`)}`,
  )
  return [
    ...(root === '' ? [] : [enter(root)]),
    `PATH="${[...own, ...main].join(':')}:$PATH"`,
    `command -v jidoka >/dev/null || { echo '${MISSING}' >&2; exit ${exitIfMissing}; }`,
  ]
}
