import { nameOf } from '@jidoka/core'
import { dig, type Reader } from '@jidoka/syntax/settings'
import type { Activity } from '../loss.js'
import type { Selector } from './selector.js'
import type { Settings } from './setting.js'

/** Settings for some files, or without `files` for all. Later blocks win. */
export interface Block {
  files?: Selector
  settings: Settings
}

/** What a config makes its tool do. */
export interface Reading {
  /** The files that the tool looks at. */
  scope?: Selector
  blocks: Block[]
  /** The folder that it governs, where that is not its own. */
  home?: string
  /** It starts the configs below it, which do not run by themselves. */
  isParent?: boolean
  /** Flags that it adds to every call. */
  args?: readonly string[]
}

/** An adapter: it turns one tool's config into a `Reading`, and the comparison does the rest. */
export interface Tool {
  name: string
  /** What it does to a file. A file may pass from one tool to another of the same activity. */
  activity: Activity
  /** The files that it can look at. */
  subjects: RegExp
  /** The names under which it finds its config in a folder, the preferred one first. */
  configs: readonly string[]
  /** For those of them that hold other things too, the keys that lead to its part. */
  sections?: Sections
  /** The names of further configs, which are chosen on the command line. */
  variants?: RegExp
  /** Files beside the config that it reads too. */
  companions?: readonly string[]
  /** A config in a subfolder takes over from the one above. */
  nests?: boolean
  /** It does its work without a config too. */
  runsBare?: boolean
  /** Set where settings are told by their names alone. It gives the program that reads a config. */
  guessedFor?(variant?: string): string
  /** Undefined if the file holds nothing for this tool. For a file that does not exist, the tool's defaults. */
  read(file: ConfigFile): Reading | undefined
}

export type Sections = Readonly<Record<string, readonly string[]>>

export interface ConfigFile {
  path: string
  folder: string
  /** The tool's part of it, parsed on first use. A file that does not exist has empty settings. */
  readonly content: unknown
  reader: Reader
}

export function sectionOf(path: string, reader: Reader, sections: Sections = {}): unknown {
  if (!reader.has(path)) return {}
  const keys = sections[nameOf(path)] ?? []
  // Most manifests hold nothing for a tool, which their text shows without a parser.
  return keys.every((key) => reader.text(path)?.includes(key)) ? dig(reader.data(path), ...keys) : undefined
}

export function withExtensions(stem: string, extensions = 'js mjs cjs ts mts cts'): string[] {
  return extensions.split(' ').map((extension) => `${stem}.${extension}`)
}
