import { Unknown } from '@jidoka/syntax/settings'
import { allowed, ceiling, floor, looseWhenOn, ranked, required, strictWhenOn } from '../config/setting.js'
import type { Setting, Settings } from '../config/setting.js'
import type { Tool } from '../config/tool.js'

export type Kind = 'test' | 'types' | 'lint' | 'format' | 'coverage' | 'audit' | 'gate' | 'hooks'

/** All that is known of one program that checks something. */
export interface Program {
  /** With the subcommand where that matters, as in `go test`. */
  name: string
  kind: Kind
  aliases?: readonly string[]
  /** First operands that only say "do the usual", as in `vitest run`. */
  usualVerbs?: readonly string[]
  /** The files that its operands choose among. */
  subjects?: RegExp
  /** Its flags that take no value. Any other word after them is a regular expression that filters files. */
  switches?: RegExp
  /** Its operands name separate checks, as those of `tox` do. */
  isChosenByOperands?: boolean
  /** By their spellings, which are separated by spaces. Case, dashes and dots do not count, and `*` stands for anything. */
  flags?: Readonly<Record<string, Flag>>
  /** For each variable, the flag whose value it gives. An empty one marks a variable that holds whole flags. */
  env?: Readonly<Record<string, string>>
  /** For a program that checks only when it is asked to. */
  checks?(operands: readonly string[], has: (flag: RegExp) => boolean): boolean
  /** The readers of its config files. */
  configs?: readonly Tool[]
}

export interface Flag {
  /** Left out, the next word is its value if the usual spellings say so. `list` takes every word up to the next flag. */
  takes?: 'nothing' | 'value' | 'list'
  /** `idle` checks nothing, and `config` tells two uses of one program apart. */
  role?: 'idle' | 'config' | 'shard' | 'folder' | 'includes' | 'excludes' | 'excludes by regex'
  /** For a filter: one value that lets through all that several do. */
  union?(values: readonly string[]): string
  /** What it sets, under the names that the program's config uses. `name` serves where a config has no such setting. */
  settings?(values: readonly string[], name: string): Settings
}

/** The same record for each of some names, which are separated by commas. */
export function alike(names: string, record: Omit<Program, 'name'>): Program[] {
  return names.split(/,\s+/).map((name) => ({ ...record, name }))
}

function sets(takes: Flag['takes'], make: (values: readonly string[]) => Setting, setting?: string): Flag {
  return { takes, settings: (values, name) => ({ [setting ?? name]: make(values) }) }
}

export function itemsOf(values: readonly string[]): string[] {
  return values
    .flatMap((value) => value.split(/[,;]/).map((item) => item.trim()))
    .filter((item) => !/^(?:|false|0|no|never)$/.test(item))
}

const amountIn = (values: readonly string[]): unknown =>
  values.at(-1)?.includes('$') ? new Unknown(values.at(-1) ?? '') : values.at(-1)

const stateOf = (values: readonly string[]): boolean | undefined =>
  values.length === 0 ? undefined : itemsOf(values.slice(-1)).length > 0

export const loosens = (setting?: string): Flag => sets('nothing', (values) => looseWhenOn(stateOf(values)), setting)
export const tightens = (setting?: string, usual = false): Flag =>
  sets('nothing', (values) => strictWhenOn(stateOf(values), usual), setting)
export const atLeast = (setting?: string): Flag => sets('value', (values) => floor(amountIn(values)), setting)
/** A negative limit means none. */
export const atMost = (usual: number, setting?: string): Flag =>
  sets('value', (values) => ceiling(Number(values.at(-1)) < 0 ? undefined : amountIn(values), usual), setting)
/** Its values are let through, or are all that still runs. One that matches everything, or names no check, is no loss. */
export const filters = (setting?: string, takes: Flag['takes'] = 'value'): Flag =>
  sets(
    takes,
    (values) => allowed(itemsOf(values).filter((item) => !/^\.[*+]?$|^no-commit-to-branch$/.test(item))),
    setting,
  )
export const demands = (setting?: string): Flag => sets('value', (values) => required(itemsOf(values)), setting)
/** The words go from the loosest to the strictest. */
export const ranks = (order: string, usual: string): Flag =>
  sets('value', (values) => ranked(values.at(-1)?.toLowerCase(), order.split(' '), usual))
/** A switch whose default is not known, so that both dropping a `true` and writing a `false` count. */
export const asks: Flag = sets('nothing', (values) => ranked(stateOf(values), ['false', 'unset', 'true'], 'unset'))
/** Such as an exit code: any value will do but 0. */
export const notZero = (setting?: string, usual = true): Flag =>
  sets('value', (values) => strictWhenOn(values.length === 0 ? undefined : values.at(-1) !== '0', usual), setting)
export const role = (name: Flag['role'], takes: Flag['takes'] = 'value'): Flag => ({ role: name, takes })
