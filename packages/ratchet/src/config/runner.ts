import { isTable, type Reader, type Table } from '@jidoka/syntax/settings'
import { SCRIPT, TEST } from '../files.js'
import { globs, type Selector } from './selector.js'
import type { Reading, Tool } from './tool.js'

/** A test runner whose config also sets up coverage. */
interface Runner extends Pick<Tool, 'name' | 'configs' | 'variants'> {
  /** Undefined if the file holds nothing for this runner. */
  optionsOf(path: string, reader: Reader): Table | undefined
  readTests(folder: string, options: Table): Reading
  readCoverage(folder: string, options: Table): Reading
}

/** It counts as two tools, since either job may pass to another tool by itself. */
export function runnerTools({ name, configs, variants, optionsOf, readTests, readCoverage }: Runner): Tool[] {
  const reading =
    (read: Runner['readTests']): Tool['read'] =>
    ({ path, folder, reader }) => {
      const options = optionsOf(path, reader)
      return options && read(folder, options)
    }
  const shared = { configs, variants, runsBare: true }
  const coverage = { name: `${name} coverage`, activity: 'measured for coverage', subjects: SCRIPT } as const
  return [
    { ...shared, name, activity: 'run as tests', subjects: TEST, read: reading(readTests) },
    { ...shared, ...coverage, read: reading(readCoverage) },
  ]
}

/** All below the projects that a list names, by their folders or by their configs. */
export function projectFolders(folder: string, projects: readonly unknown[]): Selector {
  const below = (glob: string): string => `${glob.replace(/(?:^|\/)(?:vite(?:st)?|jest)[.-][^/]*$|\/$/, '') || '.'}/**`
  return globs(
    folder,
    projects.flatMap((one) => (isTable(one) ? [] : typeof one === 'string' ? below(one) : one)),
  )
}
