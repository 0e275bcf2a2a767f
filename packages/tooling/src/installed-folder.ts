// This module runs inside the bundled CLI. See ./inline-parser.ts.
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const require = createRequire(import.meta.url)

/** Where a dependency is installed, if it is there in exactly this version. */
export function installedFolder(name: string, version: string): string | undefined {
  const folders = process.versions.pnp ? foldersAbove(require.resolve(name)) : foldersOnPath(name)
  const folder = folders.find((candidate) => existsSync(join(candidate, 'package.json')))
  if (folder === undefined) return undefined
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as { version?: string }
  return manifest.version === version ? realpathSync.native(folder) : undefined
}

function foldersOnPath(name: string): string[] {
  return require.resolve.paths(name)?.map((modules) => join(modules, name)) ?? []
}

/** Yarn's Plug'n'Play keeps packages in archives, from which Node cannot `require` an ES module. */
function foldersAbove(path: string): string[] {
  const folder = dirname(path)
  return folder === path ? [] : [folder, ...foldersAbove(folder)]
}
