import { folderOf, joinPath, shellWord } from '@jidoka/core'
import { VERSION } from '../../version.js'
import { findDependency, LOCK_FILES } from '../package-manager.js'
import type { Plan } from '../plan.js'

/** The CI variable that says what to install, where the project does not. */
export const PACKAGE_VARIABLE = 'JIDOKA_PACKAGE'

/** Which jidoka a CI job installs. No file of the change has a say in it. */
export type Pin =
  | { kind: 'package'; spec: string; registry?: string }
  /** A tarball in the repository, by its content. */
  | { kind: 'blob'; id: string }
  | { kind: 'variable' }

const COMMIT = /\b[\da-f]{40}\b/
const GIT_URL = /^(?:git[+:@]|github:|gitlab:|bitbucket:|[\w-][\w.-]*\/[\w.-]+(?:#|$))|\.git(?:#|$)/
const EXACT_VERSION = /^\d+\.\d+\.\d[\w.+-]*$/

/** The very version that the project depends on. */
export function findPin(plan: Plan): Pin {
  const dependency = findDependency(plan)
  if (dependency === undefined) return { kind: 'variable' }
  const { name, spec, home } = dependency
  if (/\.(?:tgz|tar\.gz)$/.test(spec) && !/^https?:/.test(spec)) return tarballPin(plan, home, spec)
  if (GIT_URL.test(spec)) return gitPin(plan, spec)
  if (/^https?:/.test(spec)) return { kind: 'package', spec }
  // A workspace, a link or an alias.
  return /[:/]/.test(spec) ? { kind: 'variable' } : registryPin(plan, name, spec)
}

/** The public registry may hold another program under the same name, so the pin keeps the project's own. */
function registryPin(plan: Plan, name: string, range: string): Pin {
  const installed = plan.project.nearest(`node_modules/${name}/package.json`)
  const version = EXACT_VERSION.test(range) ? range : installed && plan.manifestIn(folderOf(installed)).version
  const tarball = lockLines(plan).flatMap((line) => /https?:[^\s"#]+\.tgz/.exec(line) ?? [])
  const locked = tarball.find((url) => url.includes(`/${name}/-/`))
  if (locked !== undefined) return { kind: 'package', spec: locked }
  const npmrc = plan.project.nearest('.npmrc')
  const [, registry] = /^ *(?:@jidoka:)?registry *= *(\S+)/m.exec(npmrc ? plan.read(npmrc) : '') ?? []
  return { kind: 'package', spec: `${name}@${version ?? VERSION}`, registry }
}

function lockLines(plan: Plan): string[] {
  const lock = plan.project.nearest(...LOCK_FILES.filter((name) => name !== 'bun.lockb'))
  return lock === undefined ? [] : plan.read(lock).split('\n')
}

function gitPin(plan: Plan, spec: string): Pin {
  const [url = '', fragment = ''] = spec.split('#')
  // Each package manager spells the URL its own way, and writes the commit on the same line.
  const repository = url
    .replace(/\.git$/, '')
    .split(/[:/]/)
    .slice(-2)
    .join('/')
  const commit = COMMIT.exec([fragment, ...lockLines(plan).filter((line) => line.includes(repository))].join('\n'))?.[0]
  return commit === undefined ? { kind: 'variable' } : { kind: 'package', spec: `${url}#${commit}` }
}

function tarballPin({ project }: Plan, home: string, spec: string): Pin {
  const path = joinPath(home, spec.replace(/^file:/, ''))
  const id = path && !spec.startsWith('file:/') ? project.workingTree().entries.get(path)?.id : undefined
  return id === undefined ? { kind: 'variable' } : { kind: 'blob', id }
}

/**
 * Shell commands that put the pinned jidoka on the PATH. A global install from a folder of its own reads neither the
 * checkout's .npmrc nor its lock file. Without `--install-links`, npm links a git package to a clone that it then deletes.
 */
export function installCommands(pin: Pin): string[] {
  const install = (source: string): string => `(cd "$jidoka_home" && npm install --global --install-links ${source})`
  const start = 'jidoka_home=$(mktemp -d)'
  if (pin.kind === 'package')
    return [
      start,
      install([...(pin.registry ? [`--registry=${pin.registry}`] : []), pin.spec].map(shellWord).join(' ')),
    ]
  if (pin.kind === 'blob')
    return [start, `git cat-file blob ${pin.id} > "$jidoka_home/jidoka.tgz"`, install('./jidoka.tgz')]
  // Never the bare name: what a registry holds under it may not be this program.
  return [
    start,
    install(`"\${${PACKAGE_VARIABLE}:?Set this CI variable to git+URL#COMMIT or a tarball URL of jidoka}"`),
  ]
}
