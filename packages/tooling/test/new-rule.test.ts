import { spawnSync } from 'node:child_process'
import { cpSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, scratchFolder } from '@jidoka/testkit'
import { expect, it } from 'vitest'

it('scaffolds a registered rule whose test passes, and overwrites nothing', () => {
  const root = scratchFolder()
  for (const path of ['packages/code-slop/src', 'vitest.config.js', 'package.json'])
    cpSync(join(CHECKOUT, path), join(root, path), { recursive: true })
  symlinkSync(join(CHECKOUT, 'node_modules'), join(root, 'node_modules'), 'junction')
  const node = (script, ...args) =>
    spawnSync(process.execPath, [join(CHECKOUT, script), ...args], {
      cwd: root,
      encoding: 'utf8',
      env: { PATH: process.env.PATH, NO_COLOR: '1' },
    })
  const scaffold = () => node('packages/tooling/dist/new-rule.js', 'code/marker-word', root)

  expect(scaffold().status).toBe(0)
  expect(node('node_modules/vitest/vitest.mjs', 'run')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Tests +1 passed/),
  })
  expect(scaffold()).toMatchObject({ status: 2, stderr: expect.stringContaining('exists already') })
})
