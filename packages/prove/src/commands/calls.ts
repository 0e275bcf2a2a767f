// What a step calls, with package scripts followed.
import { joinPath, type Snapshot } from '@jidoka/core'
import { type Call, callsIn, requestOf } from '@jidoka/syntax/shell'
import { RUNNERS } from '../runners/index.js'
import { RUNNER_PROGRAMS } from '../runners/runner.js'
import { scriptsAt, type Step } from './steps.js'

const TASK_RUNNER = /^(?:make|just|task|turbo|nx|lerna)$/
const MAX_DEPTH = 5

export interface ReachedCall extends Call {
  /** Its folder in the repository. */
  readonly cwd: string
  /** The text of the package script that it runs. */
  readonly script?: string
}

export const ownCallsOf = ({ script }: Pick<Step, 'script'>): Call[] =>
  callsIn(script, { isKnown: (program) => RUNNER_PROGRAMS.test(program) })

/** A call, and those of the package script that it runs. */
export function follow(call: Call, from: string, snapshot: Snapshot, depth = 0): ReachedCall[] {
  const cwd = call.cd.reduce((folder, step) => joinPath(folder, step) ?? folder, from)
  const request = requestOf(call.program, call.args)
  const [name = '', ...rest] =
    request?.runner === 'npm' && request.packages.length === 0 ? [...request.names, ...request.args] : []
  const scripts = scriptsAt(snapshot, cwd)
  const script = depth < MAX_DEPTH && Object.hasOwn(scripts, name) ? scripts[name] : undefined
  const inner = script === undefined ? [] : ownCallsOf({ script })
  const passedOn = (one: Call): Call => ({
    ...one,
    env: new Map([...call.env, ...one.env]),
    args: one === inner.at(-1) ? [...one.args, ...rest] : one.args,
  })
  return [{ ...call, cwd, script }, ...inner.flatMap((one) => follow(passedOn(one), cwd, snapshot, depth + 1))]
}

export const callsOf = (step: Step, snapshot: Snapshot): ReachedCall[] =>
  ownCallsOf(step).flatMap((call) => follow(call, step.cwd, snapshot))

/** It starts a runner, or something of the project's own that is named for tests. */
export function mayRunTests(call: Call): boolean {
  const { program, args } = call
  if (RUNNERS.some((runner) => runner.flagsOf(call))) return true
  if (TASK_RUNNER.test(program)) return args.some((word) => /^tests?(?:[-_:]unit)?$/.test(word))
  const script = /^(?:(?:ba)?sh|node|python3?)$/.test(program) ? (args[0] ?? '') : program
  return /(?:^|[/_-])tests?(?:\.(?:sh|[cm]?js|py))$|^run[-_]?tests$/.test(script)
}

/** The files of the repository that some calls name, such as a script or a module that is loaded first. */
export function filesNamedBy(calls: readonly ReachedCall[], step: Step, snapshot: Snapshot): string[] {
  const wordsOf = (texts: Iterable<string>): string[] => [...texts].flatMap((text) => text.split(/[\s='"]+/))
  const named = [
    ...wordsOf([step.script, ...Object.values(step.env)]).map((word) => joinPath(step.cwd, word)),
    ...calls.flatMap(({ program, args, env, cwd }) =>
      wordsOf([program === 'make' ? 'Makefile' : '', ...args, ...env.values()]).map((word) => joinPath(cwd, word)),
    ),
  ]
  return [...new Set(named)].flatMap((path) => (path && snapshot.entries.get(path)?.kind === 'file' ? path : []))
}
