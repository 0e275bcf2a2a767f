import type { Change } from '@jidoka/core'
import type { Cell, Reader } from '@jidoka/syntax/settings'
import { Budget, type Condition, type Place } from '@jidoka/syntax/shell'
import type { Selector } from '../config/selector.js'
import type { MuteCause, CiEvent } from '../loss.js'
import type { Arguments } from '../programs/arguments.js'
import type { Kind, Program } from '../programs/program.js'

/** Where and when a command runs. */
export interface Site extends Omit<Place, 'muted'> {
  readonly reader: Reader
  readonly muted?: MuteCause
  readonly events: readonly CiEvent[]
  readonly cells?: readonly Cell[]
  /** Its path filter, if it has one. */
  readonly watches?: Selector
  /** What its author calls the step, the job and the workflow, in that order. */
  readonly labels: readonly string[]
}

/** A program that is run, with the scripts and launchers around it resolved. */
export interface Run extends Site, Arguments {
  /** The name of the program, with its subcommand, or the path of a script. */
  tool: string
  program?: Program
  /** `custom` is a check by its name alone. `unknown` may be one. */
  kind: Kind | 'custom' | 'unknown'
  /** As it is written. */
  command: string
}

/** What a person or a machine starts: a script, a CI job, a hook. */
export interface Entry {
  /** A check may move between the entries of one group. */
  group: 'script' | 'ci' | 'git hook' | 'agent hook'
  file: string
  noun: 'script' | 'target' | 'task' | 'job' | 'pipeline' | 'hook'
  name: string
  runs: Run[]
}

/** An adapter: it turns one kind of file into entries. All of a file's sites derive from `site`. */
export interface Source {
  owns: RegExp
  entries(file: string, site: Site): Entry[]
}

export function siteIn(file: string, reader: Reader): Site {
  const place = { snapshot: reader.snapshot, budget: new Budget(), folder: '', trail: [file], via: [] }
  return { ...place, reader, env: new Map(), conditions: [], events: ['every call'], labels: [] }
}

/** Records why a failure here is ignored. A cause that is already recorded stays. */
export function mute<Some extends Site>(site: Some, muted: MuteCause | false): Some {
  return muted === false || site.muted ? site : { ...site, muted }
}

export const conditionOf = (text: string, filled = text): Condition => ({ text, filled, holds: true })

/** One entry before and after a change, with the runs that may have taken over its checks. */
export interface EntryChange {
  entry: Entry
  /** What the entry has become. */
  entryAfter: Entry | undefined
  /** The runs of all entries of its group. */
  peers: readonly Run[]
  /** The same, before the change. */
  earlier: readonly Run[]
  /** The runs that the change adds or alters. */
  fresh: ReadonlySet<Run>
  /** Those of them that CI starts. */
  inCi: readonly Run[]
  change: Change
}
