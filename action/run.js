// The GitHub Action: `jidoka ci`, with the approvals that reviews and comments give. It needs nothing installed.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { quotedDigests } from './approvals.js'

const ACTION_ROOT = fileURLToPath(new URL('..', import.meta.url))
const BINS = ['node_modules/jidoka/dist/jidoka.cjs', 'node_modules/@jidoka/cli/bin/jidoka.js']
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
  const found = BINS.map((bin) => join(folder, bin)).find((file) => existsSync(file))
  return found ?? (dirname(folder) === folder ? undefined : installedCli(dirname(folder)))
}

function ownCli() {
  const cli = join(ACTION_ROOT, 'packages/cli/dist/jidoka.cjs')
  if (existsSync(cli)) return cli
  console.log('::group::The project has no jidoka installed, so the action builds its own')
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
const cli = installedCli(process.cwd()) ?? ownCli()
process.exitCode = spawnSync(process.execPath, [cli, 'ci', ...args], { env, stdio: 'inherit' }).status ?? 2
