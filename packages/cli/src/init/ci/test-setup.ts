// What a CI job must install before a project's tests can run.
import { folderOf, nameOf, relativePath, shellWord } from '@jidoka/core'
import { INSTALL_BY_LOCK, INSTALL_WITHOUT_LOCK } from '../../ci/base-install.js'
import type { Project } from '../project.js'

export interface TestSetup {
  /** For the project's folder. */
  readonly commands: readonly string[]
  readonly hasPython: boolean
  readonly hasRust: boolean
  readonly goModule: string | undefined
}

export function testSetupOf(project: Project): TestSetup {
  const python = pythonCommands(project)
  return {
    commands: [...nodeCommands(project), ...python],
    hasPython: python.length > 0,
    hasRust: project.nearest('Cargo.toml') !== undefined,
    goModule: project.nearest('go.mod'),
  }
}

function beside(file: string, command: string, { root }: Project): string {
  return folderOf(file) === root ? command : `(cd ${shellWord(relativePath(root, folderOf(file)))} && ${command})`
}

/** Install scripts are off, since they would run before jidoka has read the change. */
function nodeCommands(project: Project): string[] {
  const file = project.nearest(...Object.keys(INSTALL_BY_LOCK)) ?? project.nearest('package.json')
  if (file === undefined) return []
  const command = INSTALL_BY_LOCK[nameOf(file)] ?? INSTALL_WITHOUT_LOCK
  const settings = 'YARN_ENABLE_SCRIPTS=false YARN_NODE_LINKER=node-modules npm_config_ignore_scripts=true'
  return [
    beside(file, nameOf(file) === 'yarn.lock' ? `${settings} ${command}` : `${command} --ignore-scripts`, project),
  ]
}

/** jidoka finds `.venv` by itself. */
function pythonCommands(project: Project): string[] {
  const [lock, manifest] = [project.nearest('uv.lock'), project.nearest('pyproject.toml', 'setup.py')]
  const lists = ['requirements.txt', 'requirements-dev.txt', 'requirements-test.txt'].flatMap(
    (name) => project.nearest(name) ?? [],
  )
  const home = lock ?? manifest ?? lists[0]
  if (home === undefined) return []
  if (lock) return [beside(lock, 'pipx run uv sync --all-extras', project)]
  const wanted = [
    ...(manifest ? ["-e '.[test,tests,dev]'"] : []),
    ...lists.map((list) => `-r ${shellWord(relativePath(folderOf(home), list))}`),
  ]
  return [beside(home, `python3 -m venv .venv && .venv/bin/pip install pytest ${wanted.join(' ')}`, project)]
}
