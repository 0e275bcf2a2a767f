import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { excerpt, Refusal, upwardFrom } from '@jidoka/core'
import { runProgram } from '@jidoka/core/engine'
import { COMMENT_TOKEN } from './comment/gitlab.js'

const NPM = 'npm ci --include=dev'
const BUN = 'npx --yes bun install --frozen-lockfile'
export const INSTALL_BY_LOCK: Readonly<Record<string, string>> = {
  // It switches to the version that `packageManager` names, as corepack does for Yarn.
  'pnpm-lock.yaml': 'npx --yes pnpm@10 install --frozen-lockfile',
  'yarn.lock': 'npx --yes --package corepack@0.33 corepack yarn install --frozen-lockfile',
  'bun.lock': BUN,
  'bun.lockb': BUN,
  'npm-shrinkwrap.json': NPM,
  'package-lock.json': NPM,
}
export const INSTALL_WITHOUT_LOCK = 'npm install --include=dev'

/** Installs the dependencies of the project in `folder`, as its lock file has them. */
export function installDependencies(top: string, folder: string, given: NodeJS.ProcessEnv): void {
  const [found] = [INSTALL_BY_LOCK, { 'package.json': INSTALL_WITHOUT_LOCK }].flatMap((commands) =>
    upwardFrom(folder).flatMap((home) =>
      Object.entries(commands).flatMap(([file, command]) =>
        existsSync(join(top, home, file)) ? { home, command } : [],
      ),
    ),
  )
  if (found === undefined) return
  // Install scripts have no use for the forge's tokens. Plug'n'Play would leave nothing that Node can load.
  const env = {
    ...given,
    GITHUB_TOKEN: undefined,
    GITLAB_TOKEN: undefined,
    [COMMENT_TOKEN]: undefined,
    YARN_NODE_LINKER: 'node-modules',
  }
  const options = { cwd: join(top, found.home), env, shell: true, maxBuffer: Infinity }
  const { status, stdout, stderr } = runProgram(found.command, [], options)
  if (status === 0) return
  throw new Refusal(
    `The config names plugins or presets, and \`${found.command}\` failed in the base: ${excerpt(`${stdout}${stderr}`.slice(-600), 600)}`,
  )
}
