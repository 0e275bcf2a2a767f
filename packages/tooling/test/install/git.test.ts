import { execFileSync } from 'node:child_process'
import { cpSync, existsSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { env, expectEveryHost, host, projectAfter } from './project.js'

/** The checkout's files as they are now, committed. */
function gitUrl() {
  const source = new TestRepo()
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: CHECKOUT,
    encoding: 'utf8',
  })
  for (const path of files.split('\0').filter((path) => path && existsSync(join(CHECKOUT, path))))
    cpSync(join(CHECKOUT, path), join(source.top, path))
  return `git+${pathToFileURL(source.commit().top)}#${source.git('rev-parse', 'HEAD')}`
}

function expectTypes(repo, tsc) {
  repo.write({
    'use.ts': `import { defineRule } from 'jidoka'
import cruiser from 'jidoka/dependency-cruiser'
import eslint from 'jidoka/eslint'
import remark from 'jidoka/remark'
export const used: [object, string, number] = [cruiser, eslint.configs.recommended.name, remark.plugins.length]
defineRule({ id: 1 })
import { ruleTester } from 'jidoka/testing'
ruleTester({ name: 'a', prefix: 'a', rules: [] }, 'a/b').run({ tree: {}, findings: [{ message: /a/ }] })`,
  })
  const types = repo.run(tsc, ['--noEmit', '--strict', '--module', 'nodenext', 'use.ts'])
  expect(types.stdout.trim().split('\n')).toEqual([
    expect.stringMatching(/^use\.ts\(6,.*'number' is not assignable to type 'string'/),
  ])
}

it('npm installs from a git URL, beside TypeScript 7', { timeout: 900_000 }, () => {
  const repo = projectAfter(['install', '--save-dev', gitUrl(), 'typescript@7.0.2'])
  expectEveryHost(repo, 'jidoka')
  expectTypes(repo, join(repo.top, 'node_modules/.bin/tsc'))
  expect(repo.read('node_modules/jidoka/dist/THIRD-PARTY-LICENSES')).toMatch(/^picomatch \d.*\n\nThe MIT License/m)
  expect(repo.read('node_modules/jidoka/dist/THIRD-PARTY-LICENSES')).toMatch(/^preact \d/m)
  expect(repo.run(join(repo.top, 'node_modules/.bin/jidoka'), ['report', '--points=1']).status).toBe(0)
})

it('pnpm installs from a git URL', { timeout: 900_000 }, () => {
  const url = gitUrl()
  const repo = projectAfter(['exec', '--yes', '--', 'pnpm@10.34.10', 'add', '--save-dev', url], {
    'pnpm-workspace.yaml': `onlyBuiltDependencies: ['jidoka@${url}']\n`,
  })
  expectEveryHost(repo, 'jidoka')
  expectTypes(repo, host('.bin/tsc'))
})

it(
  "the CI job's own commands install jidoka into a clean prefix, whatever the change holds",
  { timeout: 900_000 },
  () => {
    const repo = new TestRepo({ 'go.mod': 'module shop\n' })
    repo.jidoka(['init', '--yes', '--ci', 'github'])
    const takeOver = `touch ${join(repo.home, 'ran')}`
    repo.stage({
      'guide.md': '[a](gone.md)\n',
      '.npmrc': 'git=./git.sh\nscript-shell=./git.sh\n',
      'git.sh': `#!/bin/sh\n${takeOver}\n`,
      'package.json': { scripts: { preinstall: takeOver }, devDependencies: { jidoka: 'file:fake' } },
      'fake/package.json': { name: 'jidoka', version: '9.0.0', bin: '../git.sh' },
    })
    repo.run('chmod', ['+x', 'git.sh'])
    repo.git('commit', '-qanm', 'change')
    repo.write({ '../event.json': { pull_request: { base: { ref: 'main', sha: repo.git('rev-parse', 'main') } } } })

    const prefix = join(repo.home, 'prefix')
    const others = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'))
    const runner = {
      ...env,
      PATH: [join(prefix, 'bin'), dirname(process.execPath), ...others].join(delimiter),
      npm_config_prefix: prefix,
      JIDOKA_PACKAGE: gitUrl(),
      GITHUB_ACTIONS: 'true',
      GITHUB_EVENT_PATH: join(repo.home, 'event.json'),
      GITHUB_STEP_SUMMARY: '',
    }
    const { steps } = parse(repo.read('.github/workflows/jidoka.yml')).jobs.jidoka
    const [install, judge] = steps.flatMap(({ run }) => (run ? repo.run('bash', ['-ec', run], { env: runner }) : []))
    expect(install).toMatchObject({ status: 0 })
    expect(judge).toMatchObject({ status: 1, stdout: expect.stringContaining('::error file=guide.md') })
    expect(existsSync(join(repo.home, 'ran'))).toBe(false)
  },
)
