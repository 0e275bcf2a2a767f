import { childOf, folderOf, isWithin, nameOf, relativePath } from '@jidoka/core'
import { valueAt } from './edit/json.js'
import type { Plan } from './plan.js'

/** How a CI job gets jidoka. */
export interface Install {
  /** The folder of the repository in which the commands run. */
  folder: string
  commands: string[]
  /** What then starts jidoka in the project's folder. */
  bin: string
}

const LOCK_FILES = ['pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb', 'package-lock.json', 'npm-shrinkwrap.json']

/** The CI variable that says what to install, for a project that does not depend on jidoka. */
export const PACKAGE_VARIABLE = 'JIDOKA_PACKAGE'

/** The project's own install; undefined if no package.json of it names jidoka. */
export function installOf(plan: Plan): Install | undefined {
  const { project } = plan
  const home = project.packageHomes.find((folder) =>
    ['devDependencies', 'dependencies'].some((group) =>
      ['jidoka', '@jidoka/cli'].some((name) => valueAt(plan.manifestIn(folder), [group, name])),
    ),
  )
  if (home === undefined) return undefined

  const tree = project.workingTree()
  const locks = project.homes.flatMap((folder) => LOCK_FILES.map((name) => childOf(folder, name)))
  const lock = locks.find((path) => tree.entries.has(path))
  const folder = lock === undefined ? home : folderOf(lock)
  const isPinned = valueAt(plan.manifestIn(folder), ['packageManager']) !== undefined
  const isNewYarn = project.nearest('.yarnrc.yml') !== undefined
  const commands = commandsFor(lock && nameOf(lock), isPinned, isNewYarn)
  // Yarn 2 and later may make no node_modules.
  if (isNewYarn) return { folder, commands, bin: `yarn run ${home === project.root ? '' : '--top-level '}jidoka` }
  // npm and Yarn move a workspace's programs up to the lock file.
  const isHoisted = lock !== undefined && nameOf(lock) !== 'pnpm-lock.yaml' && isWithin(folder, home)
  return {
    folder,
    commands,
    bin: relativePath(project.root, childOf(isHoisted ? folder : home, 'node_modules/.bin/jidoka')),
  }
}

function commandsFor(lockFile: string | undefined, isPinned: boolean, isNewYarn: boolean): string[] {
  if (lockFile === undefined) return ['npm install']
  if (lockFile.startsWith('pnpm'))
    return [isPinned ? 'corepack enable' : 'npm install --global pnpm', 'pnpm install --frozen-lockfile']
  if (lockFile.startsWith('yarn'))
    return ['corepack enable', `yarn install --${isNewYarn ? 'immutable' : 'frozen-lockfile'}`]
  if (lockFile.startsWith('bun')) return ['npm install --global bun', 'bun install --frozen-lockfile']
  return ['npm ci']
}

/** Never the bare name: what a registry holds under it may not be this program. */
export function installFromVariable(): Install {
  const source = `"\${${PACKAGE_VARIABLE}:?Set this CI variable to the git or tarball URL of jidoka}"`
  return { folder: '', commands: [`npm install --global ${source}`], bin: 'jidoka' }
}
