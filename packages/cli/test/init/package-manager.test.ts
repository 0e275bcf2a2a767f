import { expect, it } from 'vitest'
import { init, shop } from './fixture.js'

const manifest = (more = {}) => ({ 'package.json': { private: true, devDependencies: { jidoka: '*' }, ...more } })

it.each([
  [{ 'package.json': {} }, 'jidoka', 'prepare'],
  [{ ...manifest(), 'package-lock.json': '{}' }, 'node_modules/.bin/jidoka', 'prepare'],
  [{ ...manifest(), 'pnpm-lock.yaml': '', '.yarnrc.yml': '' }, 'node_modules/.bin/jidoka', 'prepare'],
  [{ ...manifest({ packageManager: 'yarn@1.22.22' }), 'yarn.lock': '' }, 'node_modules/.bin/jidoka', 'prepare'],
  [manifest({ packageManager: 'yarn@4.9.2' }), 'yarn run jidoka', 'postinstall'],
  [{ ...manifest(), 'yarn.lock': '# Yarn\n\n__metadata:\n  version: 8\n' }, 'yarn run jidoka', 'postinstall'],
  [{ ...manifest(), '.yarnrc.yml': '' }, 'yarn run jidoka', 'postinstall'],
])('with %j, agents are told to run %s, and %s sets up the hooks', (files, command, script) => {
  const repo = shop(files)
  init(repo, ['--ci', 'none'])
  expect(repo.read('AGENTS.md')).toContain(`\`${command} check`)
  expect(Object.keys(JSON.parse(repo.read('package.json')).scripts)).toEqual([script])
})
