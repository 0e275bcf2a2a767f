export interface Entry {
  /** The git blob hash of the content. */
  readonly id: string
  readonly kind: 'file' | 'symlink' | 'submodule'
}

export interface StoredEntry extends Entry {
  /** The content, where git does not have it yet; of a file too large to read, only the size. */
  readonly unsaved?: Uint8Array | { readonly size: number }
}

export type Listing = ReadonlyMap<string, StoredEntry>

export const MAX_FILE_BYTES = 10 * 1024 * 1024
