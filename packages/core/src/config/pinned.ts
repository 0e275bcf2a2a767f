// A pinned preset is a copy in the repository, named with the hash of its content: `./policy.json#sha256-…`.
import { hash } from 'node:crypto'
import type { ConfigFile } from './schema.js'

/** It hashes the parsed value, so that a formatter, comments and line ends leave it as it is. */
export function pinOf(content: ConfigFile): string {
  return `sha256-${hash('sha256', JSON.stringify(content))}`
}

/** An entry of `extends`, apart from its pin. */
export function splitPin(entry: string): { name: string; pin?: string } {
  const [, name = entry, pin] = /^(.+)#(sha256-.*)$/.exec(entry) ?? []
  return { name, pin }
}
