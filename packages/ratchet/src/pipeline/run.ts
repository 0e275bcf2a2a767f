import { shellWord } from '@jidoka/core'
import type { Selector } from '../config/selector.js'
import type { Reader } from '../data/reader.js'
import type { Flags } from './flags.js'

/** `custom` is a command that is a check by its name alone; `unknown` is one that might run checks. */
export type Kind = 'test' | 'types' | 'lint' | 'format' | 'coverage' | 'audit' | 'gate' | 'hooks' | 'custom' | 'unknown'

export type Occasion = 'pull requests' | 'pushes' | 'the merge queue' | 'a schedule' | 'releases' | 'every call'

/** One combination of a CI matrix. */
export type Cell = Readonly<Record<string, string>>

export interface ShellOptions {
  /** `set -e` */
  errexit?: boolean
  pipefail?: boolean
}

/** Where and when a command runs. */
export interface Site {
  reader: Reader
  /** Reads a script that a command calls in its turn. */
  shell(script: string, site: Site, options?: ShellOptions): Run[]
  folder: string
  /** The files that lead to it, outermost first. */
  trail: readonly string[]
  /** The scripts and targets that lead to it, as "file name". */
  via: readonly string[]
  /** Why its failure fails nothing. */
  muted?: string
  occasions: readonly Occasion[]
  cells?: readonly Cell[]
  /** Conditions that cannot be decided. */
  conditions: readonly string[]
  /** The files whose change sets it off, where not all do. */
  watches?: Selector
  /** Variables of the environment that the pipeline sets. */
  env: Readonly<Record<string, string>>
}

/** A program that is run, with the scripts and wrappers around it resolved. */
export interface Run extends Site {
  tool: string
  kind: Kind
  /** For messages. */
  command: string
  flags: Flags
  operands: readonly string[]
}

/** What a person or a machine starts: a script, a CI job, a hook. */
export interface Entry {
  /** A check may move between the entries of one group. */
  group: 'script' | 'ci' | 'git hook' | 'agent hook'
  file: string
  name: string
  /** Such as `the job "test"`. */
  title: string
  runs: Run[]
}

/** An adapter: it turns one kind of file into entries. */
export interface Source {
  owns: RegExp
  entries(path: string, reader: Reader): Entry[]
}

/** The site inside a script or a target; undefined if that would go round in a circle. */
export function enter(site: Site, file: string, name: string, folder: string): Site | undefined {
  const step = `${file} ${name}`
  if (site.via.includes(step)) return undefined
  return { ...site, folder, trail: [...site.trail, file], via: [...site.via, step] }
}

export function mute(site: Site, reason: string | false): Site {
  return reason === false || site.muted !== undefined ? site : { ...site, muted: reason }
}

export function quote(words: readonly string[]): string {
  return words.map(shellWord).join(' ')
}
