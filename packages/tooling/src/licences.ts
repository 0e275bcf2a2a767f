import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { manifestOf, ROOT } from './workspace.js'

/** esbuild heads each module with its path. */
const MODULE_HEADING = /^ {0,2}\/\/ ((?:packages\/[\w-]+\/)?(?:node_modules\/(?:@[\w.-]+\/)?[\w.-]+\/)+)/gm

/** The notices of the libraries inside a folder's bundles, which their licences ask to travel with them. */
export function licencesOfBundled(folder: string): string {
  const bundles = readdirSync(folder).filter((name) => /\.c?js$/.test(name))
  return licencesOf(bundles.map((name) => readFileSync(join(folder, name), 'utf8')))
}

export function licencesOf(bundles: readonly string[]): string {
  const headings = bundles.flatMap((code) => [...code.matchAll(MODULE_HEADING)])
  const libraries = new Set(headings.map(([, home = '']) => home))
  return [...libraries].sort().map(noticeOf).join('\n\n\n')
}

function noticeOf(home: string): string {
  const { name, version, license } = manifestOf(home)
  const file = readdirSync(join(ROOT, home)).find((entry) => /^licen[cs]e/i.test(entry))
  const text = file === undefined ? `Licence: ${license}` : readFileSync(join(ROOT, home, file), 'utf8').trim()
  return `${name} ${version}\n\n${text}`
}
