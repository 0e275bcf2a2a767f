// This module runs inside the bundled CLI. See ./inline-parser.ts.
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'

const require = createRequire(import.meta.url)

/** Where a dependency is installed, if it is there in exactly this version. */
export function installedFolder(name: string, version: string): string | undefined {
  const folders = require.resolve.paths(name)?.map((modules) => join(modules, name))
  const folder = folders?.find((candidate) => existsSync(join(candidate, 'package.json')))
  if (folder === undefined) return undefined
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as { version?: string }
  return manifest.version === version ? realpathSync.native(folder) : undefined
}
