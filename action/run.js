// The GitHub Action: `jidoka ci`, with the approvals that reviews and comments give. It needs nothing installed.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { quotedDigests } from './approvals.js'

const ACTION_ROOT = fileURLToPath(new URL('..', import.meta.url))
const PACKAGES = ['node_modules/jidoka', 'node_modules/@jidoka/cli']
const BUILD_CLI =
  'npm ci --include=dev --ignore-scripts && npm run build --workspace=packages/tooling && npm run bundle'
const { INPUT_TOKEN: token, ...env } = process.env

/**
 * @param {'warning' | 'error'} level
 * @param {string} message
 */
function annotate(level, message) {
  console.log(`::${level}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`)
}

async function approvals() {
  const { GITHUB_EVENT_PATH: eventFile, GITHUB_API_URL: apiUrl = '', GITHUB_REPOSITORY: repository = '' } = env
  if (!token || !eventFile) return []
  try {
    /** @type {number | undefined} */
    const number = JSON.parse(readFileSync(eventFile, 'utf8')).pull_request?.number
    if (number === undefined) return []
    const approvers = await quotedDigests({ apiUrl, repository, number, token })
    for (const [digest, login] of approvers) console.log(`${login} has quoted the digest ${digest}.`)
    return [...approvers.keys()]
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error)
    annotate(
      'warning',
      `Reviews and comments could not be read, so only a label can approve waivers: ${cause}. Give the job the permission \`pull-requests: read\`.`,
    )
    return []
  }
}

/**
 * The project's own version is the one that its hooks run.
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
  annotate('error', 'jidoka could not be built. Set up Node 20.19 or later, or install jidoka before this step.')
  process.exit(2)
}

const args = [
  ...(env.INPUT_BASE ? [`--base=${env.INPUT_BASE}`] : []),
  ...(env.INPUT_SARIF_FILE ? [`--report=sarif=${env.INPUT_SARIF_FILE}`] : []),
  ...(await approvals()).map((digest) => `--approve=${digest}`),
]
const cli = (env.INPUT_USE_INSTALLED !== 'false' && installedCli(process.cwd())) || ownCli()
process.exitCode = spawnSync(process.execPath, [cli, 'ci', ...args], { env, stdio: 'inherit' }).status ?? 2
