// The one model behind flags, subcommands, environment variables and config keys.
import { escapeRegExp } from '@jidoka/core'
import type { Language } from '../code/language.js'
import type { Range } from '../docs/place.js'
import type { Code } from './code.js'

export type Kind = 'flag' | 'command' | 'variable' | 'key'

/** Something that a program lets its user type or set. The range is that of its declaration. */
export interface Offer extends Range {
  kind: Kind
  /** Each spelling that works, the main one first. A flag's have their dashes. */
  names: string[]
  /** The command or the type that it belongs to. One that is no subcommand's name stands for the whole program. */
  owner?: string
  default?: Value
}

/** A literal as a document would write it, or the name of a constant that holds one. */
export type Value = { literal: string; constant?: never } | { constant: string; literal?: never }

/** How one library, or one idiom, declares offers. */
export interface Reader {
  languages: readonly Language[]
  /** Tells from the raw text whether a file is worth reading. */
  clue: RegExp
  read(code: Code, path: string): Offer[]
}

export interface Placed extends Offer {
  file: string
}

export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]{1,40}(?![a-z])\d*|[A-Z]?[a-z\d]+/g) ?? []).map((word) => word.toLowerCase())
}

/** A name in any of the spellings that code gives it: `dry-run`, `dry_run`, `DryRun`. */
export const spellingsOf = (name: string): RegExp =>
  new RegExp(wordsOf(name).join('[-_.:]?') || escapeRegExp(name), 'gi')

export const kebab = (name: string): string => wordsOf(name).join('-')

export const camel = (name: string): string => kebab(name).replace(/-(.)/g, (_, first: string) => first.toUpperCase())

export const dashed = (name: string): string => (name.length === 1 ? `-${name}` : `--${name}`)

/** The flags in a text such as `-n, --dry-run <mode>` or `--color/--no-color`, long ones first. */
export function flagsIn(...texts: string[]): string[] {
  const flags = texts.flatMap((text) => (/^ ?\/?-/.test(text) ? (text.match(/(?<![\w<[-])--?\w[\w.-]*/g) ?? []) : []))
  return flags.sort((a, b) => Number(b.startsWith('--')) - Number(a.startsWith('--')))
}

/** The name in a usage line such as `add <file>`, as a list of one or none. */
export function commandIn(usage: string | undefined): string[] {
  return /^[a-z][\w:-]*(?= |$)/.exec(usage ?? '')?.slice(0, 1) ?? []
}
