import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { childOf } from '../text/paths.js'
import { entryOnDisk } from './disk.js'
import type { Listing, StoredEntry } from './entry.js'
import { gitignoreMatcher } from './gitignore.js'

/** The files of a folder outside git, less what its .gitignore files name. */
export function listFolder(top: string): Listing {
  const listing = new Map<string, StoredEntry>()
  const isIgnored = gitignoreMatcher((path) => {
    const content = entryOnDisk(join(top, path), 'sha1')?.unsaved
    return Buffer.isBuffer(content) ? content.toString() : undefined
  })
  for (const folders = ['']; folders.length > 0;) {
    const folder = folders.pop() ?? ''
    for (const child of readdirSync(join(top, folder), { withFileTypes: true })) {
      const path = childOf(folder, child.name)
      if (child.name === '.git' || child.name === 'node_modules') continue
      if (isIgnored(child.isDirectory() ? `${path}/` : path)) continue
      const entry = entryOnDisk(join(top, path), 'sha1')
      if (entry) listing.set(path, entry)
      else if (child.isDirectory()) folders.push(path)
    }
  }
  return listing
}
