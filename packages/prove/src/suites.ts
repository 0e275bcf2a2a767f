// Which runner takes a test file, and how the project's own commands start it.
import { isDeepStrictEqual } from 'node:util'
import { type Change, folderOf, globMatcher, isWithin, joinPath, memoize, nameOf, type Snapshot } from '@jidoka/core'
import { callsOf } from './commands/calls.js'
import { ciStepsOf, isCiFile, packageStepsAt, type Step } from './commands/steps.js'
import { RUNNERS } from './runners/index.js'
import { manifestAt } from './runners/javascript.js'
import { ownRunner } from './runners/own.js'
import type { Runner } from './runners/runner.js'
import type { ProofSettings } from './settings.js'

export type Side = 'base' | 'head'

interface Invocation {
  readonly env: Readonly<Record<string, string>>
  readonly flags: readonly string[]
}

/** A runner in one folder, as one side's commands start it. */
export interface Suite extends Invocation {
  readonly runner: Runner
  readonly home: string
}

export class Suites {
  readonly #runners: readonly Runner[]
  readonly mayRun: (path: string) => boolean

  constructor(
    private readonly change: Change,
    settings: ProofSettings,
    root: string,
  ) {
    this.#runners = [...settings.runners.map((own) => ownRunner(own, root)), ...RUNNERS]
    this.mayRun = globMatcher(settings.files, root)
  }

  /** One object for each side, runner and folder. */
  of(path: string, side: Side): Suite | undefined {
    return this.#byFile(`${side}${path}`)
  }

  readonly #byFile = memoize((key): Suite | undefined => {
    const [side, path] = [key.slice(0, 4) as Side, key.slice(4)]
    for (const [index, runner] of this.mayRun(path) ? this.#runners.entries() : []) {
      const home = runner.homeOf(path, this.change[side])
      if (home !== undefined) return this.#byHome(JSON.stringify([side, index, home]))
    }
    return undefined
  })

  readonly #byHome = memoize((key): Suite => {
    const [side, index, home] = JSON.parse(key) as [Side, number, string]
    const runner = this.#runners[index] as Runner
    const own = invocationIn(packageStepsAt(this.change[side], home), this.change[side], runner, home)
    if (!this.change.files.some(({ path }) => isCiFile(path))) return { runner, home, ...own }
    // What CI sets on both sides is about CI's machine. What differs is part of the change.
    const [here, there] = [side, side === 'base' ? 'head' : 'base'].map((one) => {
      const snapshot = this.change[one as Side]
      return invocationIn(ciStepsOf(snapshot), snapshot, runner, home)
    }) as [Invocation, Invocation]
    const env = Object.fromEntries(Object.entries(here.env).filter(([name, value]) => there.env[name] !== value))
    const flags = isDeepStrictEqual(here.flags, there.flags) ? own.flags : here.flags
    return { runner, home, env: { ...env, ...own.env }, flags }
  })

  /** Whether a file sets how tests run, and so belongs to them. */
  isConfig(path: string): boolean {
    return this.#runners.some((runner) => runner.isConfig(path))
  }

  /** The changed files that set how tests run, where the part about tests changes. */
  readonly changedConfigs = (): string[] =>
    this.change.files.flatMap(({ path, before = path }) => {
      const settingsIn = (snapshot: Snapshot, file: string): unknown => {
        if (nameOf(file) === 'package.json') return manifestAt(snapshot)(folderOf(file))?.jest
        const [runner, text] = [this.#runners.find((one) => one.isConfig(file)), snapshot.peek(file) ?? '']
        return runner && (runner.settingsIn?.(file, text) ?? text)
      }
      return isDeepStrictEqual(settingsIn(this.change.base, before), settingsIn(this.change.head, path)) ? [] : path
    })

  /** Whether the change alters how a test file is run, though perhaps not the file. */
  runsDifferently(path: string, configs: readonly string[]): boolean {
    const [was, is] = [this.of(path, 'base'), this.of(path, 'head')]
    if (was === undefined || is === undefined) return false
    const isGoverning = (config: string): boolean =>
      nameOf(config) === 'conftest.py'
        ? isWithin(folderOf(config), path)
        : isWithin(is.home, config) && (is.runner.isConfig(config) || config === joinPath(is.home, 'package.json'))
    return !isDeepStrictEqual([was.env, was.flags], [is.env, is.flags]) || configs.some(isGoverning)
  }
}

/** From the first call of the runner in that folder. */
function invocationIn(steps: readonly Step[], snapshot: Snapshot, runner: Runner, home: string): Invocation {
  for (const step of steps) {
    for (const call of callsOf(step, snapshot)) {
      const flags = call.cwd === home ? runner.flagsOf(call) : undefined
      if (flags === undefined) continue
      const env = Object.entries({ ...step.env, ...Object.fromEntries(call.env) })
      const isKnown = (text: string): boolean => !text.includes('$')
      return {
        env: Object.fromEntries(env.filter(([, value]) => isKnown(value))),
        flags: flags.every(isKnown) ? flags : [],
      }
    }
  }
  return { env: {}, flags: [] }
}
