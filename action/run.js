// The GitHub Action: `jidoka ci`, with the approvals that reviews and comments give. It needs nothing installed.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { quotedDigests } from './approvals.js'

const ACTION_ROOT = fileURLToPath(new URL('..', import.meta.url))
const PACKAGES = ['node_modules/jidoka', 'node_modules/@jidoka/cli']
const { INPUT_TOKEN: token, ...env } = process.env

function annotate(level, message) {
  console.log(`::${level}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`)
}

async function approvals() {
  if (!token || !env.GITHUB_EVENT_PATH) return []
  try {
    const number = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8')).pull_request?.number
    if (number === undefined) return []
    const approvers = await quotedDigests({
      apiUrl: env.GITHUB_API_URL,
      repository: env.GITHUB_REPOSITORY,
      number,
      token,
    })
    for (const [digest, login] of approvers) console.log(`${login} has quoted the digest ${digest}.`)
    return [...approvers.keys()]
  } catch (error) {
    annotate(
      'warning',
      `Reviews and comments could not be read, so only a label can approve waivers: ${error.message}. Give the job the permission \`pull-requests: read\`.`,
    )
    return []
  }
}

/** The project's own version is the one that its hooks run. */
function installedCli(folder) {
  const found = PACKAGES.map((name) => join(folder, name)).find((home) => existsSync(join(home, 'package.json')))
  if (found !== undefined) return binOf(found)
  return dirname(folder) === folder ? undefined : installedCli(dirname(folder))
}

function binOf(home) {
  return join(home, JSON.parse(readFileSync(join(home, 'package.json'), 'utf8')).bin.jidoka)
}

function ownCli() {
  const home = join(ACTION_ROOT, 'packages/cli')
  const cli = binOf(home)
  if (existsSync(join(home, 'dist'))) return cli
  console.log('::group::Building jidoka')
  const options = { cwd: ACTION_ROOT, env, stdio: 'inherit', shell: true }
  const { status } = spawnSync('npm ci --include=dev --ignore-scripts && npm run build', options)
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
