import { joinPath, type Snapshot } from '@jidoka/core'
import type { Budget } from './budget.js'
import type { Call, Context, ShellOptions } from './call.js'

/** Where in a repository a script runs, and how it was reached. */
export interface Place extends Context {
  readonly snapshot: Snapshot
  readonly budget: Budget
  readonly folder: string
  /** The files that lead to it, outermost first. */
  readonly trail: readonly string[]
  /** The scripts and targets that lead to it, as "file name". */
  readonly via: readonly string[]
  /** The outermost call of just or of a task runner on the way, and how much of the trail leads to it. */
  readonly task?: { readonly command: string; readonly depth: number }
}

/** A call at the end of package scripts, targets and task runners. */
export interface ReachedCall extends Place, Pick<Call, 'program' | 'written' | 'args' | 'launchers' | 'appends'> {
  /** For a shell script of the repository: its path, and what it calls. */
  readonly script?: { readonly path: string; readonly calls: readonly ReachedCall[] }
}

export type Follow = (script: string, place: Place, options?: ShellOptions) => ReachedCall[]

/** The place inside a script or a target; undefined if that would go round in a circle. */
export function enter<Some extends Place>(place: Some, file: string, name: string, folder: string): Some | undefined {
  const step = `${file} ${name}`
  if (place.via.includes(step)) return undefined
  return { ...place, folder, trail: [...place.trail, file], via: [...place.via, step] }
}

/** The file of the repository that a word names. */
export function fileNamed(word: string, { folder, snapshot }: Place): string | undefined {
  const fromTop = /^\$\{?\w*(?:PROJECT_DIR|WORKSPACE|ROOT)\}?\/|^\$\(git rev-parse[^)]*\)\//.exec(word)?.[0]
  const path = fromTop ? joinPath('', word.slice(fromTop.length)) : joinPath(folder, word)
  return path !== undefined && /[/.]/.test(word) && snapshot.kindOf(path) === 'file' ? path : undefined
}
