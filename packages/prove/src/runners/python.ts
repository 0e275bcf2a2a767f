// What pytest and unittest have in common.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { childOf, type Files, folderOf, nameOf, type Snapshot, upwardFrom } from '@jidoka/core'
import type { Job } from './runner.js'

const MANIFESTS = ['pyproject.toml', 'setup.cfg', 'setup.py', 'pytest.ini', 'tox.ini']
const BINARY = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python'

export function pythonHomeOf(path: string, snapshot: Snapshot): string {
  const isHome = (folder: string): boolean => MANIFESTS.some((name) => snapshot.entries.has(childOf(folder, name)))
  return upwardFrom(folderOf(path)).find(isHome) ?? ''
}

/** pytest runs unittest's classes too, so unittest takes only a project that never mentions pytest. */
export function pythonRunnerOf(path: string, snapshot: Snapshot): 'pytest' | 'unittest' | undefined {
  if (!path.endsWith('.py')) return undefined
  const folders = upwardFrom(folderOf(path))
  const near = folders.flatMap((folder) => snapshot.children(folder).map((name) => childOf(folder, name)))
  const isSign = (file: string): boolean =>
    /^(?:conftest\.py|pytest\.ini)$/.test(nameOf(file)) ||
    ((MANIFESTS.includes(nameOf(file)) || /requirements[\w.-]*\.txt$/.test(file)) &&
      (snapshot.peek(file) ?? '').includes('pytest'))
  const text = snapshot.peek(path) ?? ''
  const needsPytest = text.includes('pytest') || !/\bunittest\b|TestCase\b/.test(text) || /^def test/m.test(text)
  return needsPytest || near.some(isSign) ? 'pytest' : 'unittest'
}

/** The active virtual environment's, else the project's, else the one on the PATH. */
export function interpreterFor({ env, installs }: Job): string {
  const homes = [env.VIRTUAL_ENV ?? [], installs.flatMap((folder) => [join(folder, '.venv'), join(folder, 'venv')])]
  const found = homes.flat().map((home) => join(home, BINARY))
  return found.find(existsSync) ?? (process.platform === 'win32' ? 'python' : 'python3')
}

/** An editable install points at the user's tree, so the copy's own packages must come first. */
export function pythonEnv({ cwd, env }: Job): NodeJS.ProcessEnv {
  const isPackage = existsSync(join(cwd, 'src/__init__.py'))
  const paths = [...(isPackage ? [] : [join(cwd, 'src')]), cwd, env.PYTHONPATH ?? []]
  return { PYTHONPATH: paths.flat().join(delimiter) }
}

export const failingPythonTest = (path: string): Files => ({
  [path]: `import os
import unittest


class TestPlanted(unittest.TestCase):
    def test_planted(self):
        open(os.environ["JIDOKA_MARKER"], "w").close()
        self.fail("planted")
`,
})
