// The GitHub Action: `jidoka ci`, from a build of the Action's own source. It needs nothing installed.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const ACTION_ROOT = fileURLToPath(new URL('..', import.meta.url))
const PACKAGES = ['node_modules/jidoka', 'node_modules/@jidoka/cli']
const BUILD_CLI =
  'npm ci --include=dev --ignore-scripts && npm run build --workspace=packages/tooling && npm run bundle'
const { INPUT_TOKEN: token, ...env } = process.env

/**
 * The project's own version is the one that its hooks run, and one that a pull request can replace.
 * @param {string} folder
 * @returns {string | undefined}
 */
function installedCli(folder) {
  const found = PACKAGES.map((name) => join(folder, name)).find((home) => existsSync(join(home, 'package.json')))
  if (found !== undefined) return binOf(found)
  return dirname(folder) === folder ? undefined : installedCli(dirname(folder))
}

/** @param {string} home */
function binOf(home) {
  return join(home, JSON.parse(readFileSync(join(home, 'package.json'), 'utf8')).bin.jidoka)
}

function ownCli() {
  const home = join(ACTION_ROOT, 'packages/cli')
  const cli = binOf(home)
  if (existsSync(join(home, 'dist'))) return cli
  console.log('::group::Building jidoka')
  const { status } = spawnSync(BUILD_CLI, { cwd: ACTION_ROOT, env, stdio: 'inherit', shell: true })
  console.log('::endgroup::')
  if (status === 0) return cli
  console.log('::error::jidoka could not be built. Set up Node 20.19 or later before this step.')
  process.exit(2)
}

const installed = env.INPUT_USE_INSTALLED === 'true' ? installedCli(process.cwd()) : undefined
const args = [
  ...(installed ? [] : ['--install']),
  ...(env.INPUT_COMMENT === 'true' ? ['--comment'] : []),
  ...(env.INPUT_BASE ? [`--base=${env.INPUT_BASE}`] : []),
  ...(env.INPUT_SARIF_FILE ? [`--report=sarif=${env.INPUT_SARIF_FILE}`] : []),
]
const { status } = spawnSync(process.execPath, [installed ?? ownCli(), 'ci', ...args], {
  env: { ...env, GITHUB_TOKEN: token },
  stdio: 'inherit',
})
process.exitCode = status ?? 2
