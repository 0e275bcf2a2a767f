import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { decodeText } from '@jidoka/core/engine'
import type { TextDocument } from './library.js'
import { fileOf, pathIn } from './places.js'

/** The editor's files and folders by their real paths. It may know them by others, through a symlink. */
export class EditorFiles {
  readonly buffers = new Map<string, TextDocument>()
  /** The path by which the editor knows each. */
  readonly #folders = new Map<string, string>()

  get folders(): string[] {
    return [...this.#folders.keys()]
  }

  addFolder(uri: string): void {
    const folder = fileOf(uri)
    if (folder !== undefined) this.#folders.set(folder, fileURLToPath(uri))
  }

  removeFolder(uri: string): void {
    this.#folders.delete(fileOf(uri) ?? '')
  }

  /** Whether a file is in the editor's folders, or it has none. A visit to another repository must not run its plugins. */
  isInFolders(file: string): boolean {
    return this.#folders.size === 0 || this.folders.some((folder) => pathIn(folder, file) !== undefined)
  }

  uriOf(file: string): string {
    const known = [...this.#folders].flatMap(([folder, name]) => {
      const path = pathIn(folder, file)
      return path === undefined ? [] : join(name, path)
    })
    return this.buffers.get(file)?.uri ?? pathToFileURL(known[0] ?? file).href
  }
}

/** A file's text as rules would see it, and its line end. Undefined if it is missing or is no text. */
export function readSaved(file: string): { text: string; lineEnd: string } | undefined {
  try {
    const bytes = readFileSync(file)
    return { text: decodeText(bytes), lineEnd: bytes.includes('\r') ? '\r\n' : '\n' }
  } catch {
    // The check reports what cannot be read.
    return undefined
  }
}
