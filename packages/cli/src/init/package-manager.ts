import { childOf, folderOf, isWithin, nameOf, relativePath, shellWord } from '@jidoka/core'
import { valueAt } from './edit/json.js'
import type { Plan } from './plan.js'

export const LOCK_FILES = [
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'bun.lockb',
  'package-lock.json',
  'npm-shrinkwrap.json',
]

/** Whether Yarn 2 or later installs the project. It runs no `prepare` script, and by default makes no node_modules. */
export function usesModernYarn(plan: Plan): boolean {
  const { project } = plan
  const pinned = project.packageHomes
    .map((home) => plan.manifestIn(home).packageManager)
    .find((name) => typeof name === 'string')
  if (pinned !== undefined) return /^yarn@(?![01]\.)/.test(pinned)
  const lock = project.nearest(...LOCK_FILES)
  if (lock === undefined) return project.nearest('.yarnrc.yml') !== undefined
  if (nameOf(lock) !== 'yarn.lock') return false
  return /^__metadata:/m.test(plan.read(lock)) || project.nearest('.yarnrc.yml') !== undefined
}

/** How Yarn 2 or later starts the project's jidoka; undefined where it does not install one. */
export function yarnCommand(plan: Plan): string | undefined {
  const home = findDependency(plan)?.home
  if (home === undefined || !usesModernYarn(plan)) return undefined
  return `yarn run ${home === plan.project.root ? '' : '--top-level '}jidoka`
}

/** The command that starts jidoka in the project's folder. */
export function jidokaCommand(plan: Plan): string {
  const { project } = plan
  const [home, yarn] = [findDependency(plan)?.home, yarnCommand(plan)]
  if (home === undefined || yarn !== undefined) return yarn ?? 'jidoka'

  // npm, Yarn 1 and Bun move a workspace's programs up to the lock file.
  const lock = project.nearest(...LOCK_FILES)
  const isHoisted = lock !== undefined && nameOf(lock) !== 'pnpm-lock.yaml' && isWithin(folderOf(lock), home)
  return shellWord(relativePath(project.root, childOf(isHoisted ? folderOf(lock) : home, 'node_modules/.bin/jidoka')))
}

/** The nearest package.json that depends on jidoka: its folder, and the dependency's name and specifier. */
export function findDependency(plan: Plan): { home: string; name: string; spec: string } | undefined {
  return plan.project.packageHomes.flatMap((home) =>
    ['devDependencies', 'dependencies'].flatMap((group) =>
      ['jidoka', '@jidoka/cli'].flatMap((name) => {
        const spec = valueAt(plan.manifestIn(home), [group, name])
        return typeof spec === 'string' ? { home, name, spec } : []
      }),
    ),
  )[0]
}
