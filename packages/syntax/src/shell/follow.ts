// Follows a script through a repository: into package scripts, recipes and other shell scripts.
import { joinPath, nameOf } from '@jidoka/core'
import type { Call } from './call.js'
import { followPackages, quote, quoteSpaced } from './packages.js'
import { enter, fileNamed, type Follow, type Place, type ReachedCall } from './place.js'
import { requestOf } from './requests.js'
import { callsIn, SHELL } from './script.js'
import { followRecipes } from './targets.js'
import { followTaskRunner } from './tasks.js'

/** The programs that a script comes to run. It throws `Unreadable` when the place's budget is spent. */
export const follow: Follow = (script, place, options = {}) => {
  const { env, conditions, muted, isUnreachable, isCondition, budget } = place
  return callsIn(script, { ...options, budget }, { env, conditions, muted, isUnreachable, isCondition }).flatMap(
    (call) => (call.program === '' ? [] : followCall(reached(call, place))),
  )
}

function reached(call: Call, { snapshot, budget, folder: start, trail, via, task }: Place): ReachedCall {
  const folder = call.cd.reduce((from, step) => {
    const to = joinPath(from, step)
    return to !== undefined && snapshot.kindOf(to) === 'folder' ? to : from
  }, start)
  return { ...call, snapshot, budget, folder, trail, via, task }
}

function followCall(call: ReachedCall): ReachedCall[] {
  const { program, args } = call
  // Git runs an alias that starts with `!` in a shell, at the top of the working tree.
  const [, alias, script] =
    (program === 'git' && args[0] === '-c' && /^alias\.([\w-]+)=!(.*)$/s.exec(args[1] ?? '')) || []
  if (alias !== undefined && alias === args[2])
    return follow(`${script} ${quote(args.slice(3))}`, { ...call, folder: '' })
  const request = requestOf(program, args)
  const asTask = { ...call, task: call.task ?? { command: quoteSpaced([program, ...args]), depth: call.trail.length } }
  const inner =
    request && request.runner !== 'npm'
      ? followRecipes(request, request.runner === 'just' ? asTask : call, follow)
      : followPackages(call, follow)
  return inner ?? followTaskRunner(asTask, follow) ?? [{ ...call, script: shellScriptOf(call) }]
}

function shellScriptOf(call: ReachedCall): ReachedCall['script'] {
  const { program, written, args, snapshot } = call
  const isGiven = SHELL.test(program) || program === 'source' || written === '.'
  const start = args.findIndex((word) => !word.startsWith('-'))
  const [target = '', ...rest] = isGiven ? args.slice(Math.max(0, start)) : [written, ...args]
  const path = fileNamed(target, call)
  const text = path === undefined ? '' : (snapshot.peek(path) ?? '')
  // The shell runs a file itself if no first line names another program.
  const isShell = isGiven || (text.startsWith('#!') ? /^#!.*sh\b/.test(text) : /^[^.]+(?:\.sh)?$/.test(nameOf(target)))
  if (path === undefined || !isShell || /(?:gradle|mvn)w$/.test(path)) return undefined
  const inner = enter(call, path, nameOf(path), call.folder)
  const env = new Map([...call.env, ['@', rest.join(' ')], ...rest.map((word, at) => [String(at + 1), word] as const)])
  const errexit = isGiven && args.slice(0, start).some((flag) => /^-\w*e/.test(flag))
  return { path, calls: inner ? follow(text, { ...inner, env }, { errexit }) : [] }
}
