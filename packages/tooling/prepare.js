// JavaScript, since it runs before anything is built.
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'

const env = {
  ...process.env,
  TURBO_TELEMETRY_DISABLED: '1',
  npm_config_global: 'false',
  npm_config_location: 'project',
}
/** @param {string} command */
const run = (command) => execSync(command, { stdio: 'inherit', env })

// A global install from git, which the pre-commit framework does, leaves the build tools out. pnpm links no npm workspaces.
if (!existsSync('node_modules/turbo') || !existsSync('node_modules/@jidoka/core')) {
  run('npm ci --include=dev --ignore-scripts --prefix .')
}
run('npm run build')
