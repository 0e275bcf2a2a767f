import { lstatSync, readdirSync } from 'node:fs'
import { pathsFromBytes } from '../text/file-names.js'
import { childOf } from '../text/paths.js'
import { entryOnDisk, fileAt } from './disk.js'
import type { Listing, StoredEntry } from './entry.js'
import { gitignoreMatcher } from './gitignore.js'

/** The files of a folder outside git, less what its .gitignore files name. */
export function listFolder(top: string): Listing {
  const listing = new Map<string, StoredEntry>()
  const isIgnored = gitignoreMatcher((path) => {
    const content = entryOnDisk(fileAt(top, path), 'sha1')?.unsaved
    return Buffer.isBuffer(content) ? content.toString() : undefined
  })
  for (const folders = ['']; folders.length > 0;) {
    const folder = folders.pop() ?? ''
    for (const name of readdirSync(fileAt(top, folder), 'buffer').map(pathsFromBytes)) {
      if (name === '.git' || name === 'node_modules') continue
      const path = childOf(folder, name)
      const isFolder = lstatSync(fileAt(top, path), { throwIfNoEntry: false })?.isDirectory()
      if (isIgnored(isFolder ? `${path}/` : path)) continue
      const entry = entryOnDisk(fileAt(top, path), 'sha1')
      if (entry) listing.set(path, entry)
      else if (isFolder) folders.push(path)
    }
  }
  return listing
}
