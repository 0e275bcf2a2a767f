import { relativePath, shellWord } from '@jidoka/core'
import type { Gate } from '../git-gates/gates.js'
import { hashMarkers, type Markers, removeBlock, setBlock } from './edit/block.js'
import { yarnCommand } from './package-manager.js'
import type { Plan } from './plan.js'
import type { Project } from './project.js'

// The shell that git hooks run. It stands alone, so that it works on a branch from before `init` too.

export const SHEBANG = '#!/bin/sh\n'
/** A script's first lines, which must stay first: its interpreter, and the line with which husky 8 starts it anew. */
const PREAMBLE = /^(?:#!.*\n)?(?:(?:[ \t]*\n|#.*\n)*\. .*\/_\/husky\.sh.*\n)?/
const MISSING = 'jidoka is not in node_modules/.bin or on the PATH. Install the dependencies of this project.'

/** The lines that vary with the project, or that an earlier release wrote. */
export const LOOKUP_LINES: readonly RegExp[] = [
  /^ *cd '?\.\/.* 2>\/dev\/null \|\| .*$/gm,
  /^ *PATH=".*--git-common-dir.*\/node_modules\/\.bin:\$PATH"$/gm,
  /^ *if \[ -f .*\.pnp\.cjs'? \]; then jidoka\(\) .*; fi$/gm,
  /^ *command -v jidoka >\/dev\/null \|\| \{ echo 'jidoka is not in .*; \}$/gm,
]

/** A hook script with the gate in it. The gate comes first, because what is there may end in `exit` or `exec`. */
export function withGate(script: string, gate: Gate, plan: Plan): string {
  return withLines(script, gateMarkers(gate, plan.project), gateLines(gate, findJidokaLines(plan)))
}

/** Undoes `withGate`; '' if the script holds nothing else. */
export function withoutGate(script: string, gate: Gate, project: Project): string {
  return withoutLines(script, gateMarkers(gate, project))
}

export function withLines(script: string, markers: Markers, lines: readonly string[]): string {
  const text = script === '' ? SHEBANG : /^#!.*$/.test(script) ? `${script}\n` : script
  return setBlock(text, markers, lines.join('\n'), PREAMBLE.exec(text)?.[0].length ?? 0)
}

export function withoutLines(script: string, markers: Markers): string {
  const rest = removeBlock(script, markers)
  return rest !== script && rest === SHEBANG ? '' : rest
}

function gateMarkers(gate: Gate, { label }: Project): Markers {
  return { ...hashMarkers(label), own: [...LOOKUP_LINES, ...gateLines(gate, [])] }
}

function gateLines(gate: Gate, lookup: readonly string[]): string[] {
  const isPush = gate === 'pre-push'
  const isIdle = isPush ? '[ -z "$jidoka_refs${PRE_COMMIT_REMOTE_BRANCH-}" ]' : 'git diff --cached --quiet'
  const inner = [
    ...lookup,
    '# A lint job in CI may run this without jidoka. That passes only when there is nothing to judge.',
    `command -v jidoka >/dev/null || { echo '${MISSING}' >&2; [ -n "\${CI-}\${PRE_COMMIT-}" ] && ${isIdle}; exit; }`,
    isPush ? `printf '%s\\n' "$jidoka_refs" | jidoka pre-push "$@"` : 'jidoka check --staged',
  ]
  const run = ['(', ...inner.map((line) => `  ${line}`), ') || exit']
  if (!isPush) return run
  const handOn = [
    '# The rest of this hook gets the same input.',
    '[ -z "$jidoka_refs" ] || exec <<JIDOKA',
    '$jidoka_refs',
    'JIDOKA',
  ]
  return ['jidoka_refs=$(cat)', ...run, ...handOn]
}

/**
 * From the top of the working tree: enters the project and finds its jidoka, else the main worktree's, else any.
 * An older branch or a sparse checkout may lack the project's folder.
 */
export function findJidokaLines(plan: Plan): string[] {
  const { root, packageHomes } = plan.project
  const binOf = (folder: string): string => `${folder.replace(/["$`\\]/g, '\\$&')}/node_modules/.bin`
  const own = packageHomes.map((home) => binOf(relativePath(root, home)))
  const main = packageHomes.map(
    (home) => `$(git rev-parse --git-common-dir)/${binOf(home === '' ? '..' : `../${home}`)}`,
  )
  const yarn = yarnCommand(plan)
  const isPlugAndPlay = packageHomes.map((home) => `[ -f ${shellWord(`${relativePath(root, home)}/.pnp.cjs`)} ]`)
  return [
    ...(root === '' ? [] : [`cd ${shellWord(`./${root}`)} 2>/dev/null || exit 0`]),
    `PATH="${[...own, ...main].join(':')}:$PATH"`,
    ...(yarn === undefined ? [] : [`if ${isPlugAndPlay.join(' || ')}; then jidoka() { ${yarn} "$@"; }; fi`]),
  ]
}
