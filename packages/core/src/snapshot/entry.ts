export interface Entry {
  /** The git blob hash of the content. */
  readonly id: string
  readonly kind: 'file' | 'symlink' | 'submodule'
  /** The content, where git does not have it yet. */
  readonly unsaved?: Buffer | { readonly size: number }
}

export type Listing = ReadonlyMap<string, Entry>

export const MAX_FILE_BYTES = 10 * 1024 * 1024
