import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { by, githubEnv, mockApi, PERMISSIONS, pullRequest, waivedBranch } from './ci-fixtures.js'

/** Runs the step of action.yml as the runner would. */
function runAction(repo, apiUrl, given) {
  const { inputs, runs } = parse(readFileSync(join(CHECKOUT, 'action.yml'), 'utf8'))
  const expand = (text) => text.replace(/\$\{\{ inputs\.(\S+) \}\}/, (_, name) => given[name] ?? inputs[name].default)
  const [step] = runs.steps
  const env = {
    ...repo.env,
    ...githubEnv(repo, 'pull_request_review', pullRequest(repo)),
    ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, expand(value)])),
    GITHUB_ACTION_PATH: CHECKOUT,
    GITHUB_API_URL: apiUrl,
    GITHUB_REPOSITORY: 'org/repo',
  }
  const cwd = join(repo.top, expand(step['working-directory']))
  return new Promise((resolve) => {
    execFile(step.shell, ['-ec', step.run], { cwd, env }, (error, stdout) =>
      resolve({ status: error?.code ?? 0, stdout }),
    )
  })
}

it('the Action fails until a person with write access quotes the digest', async () => {
  const { repo, digest } = waivedBranch()
  const lists = { ...PERMISSIONS, 'issues/7/comments': [by('reader', digest)] }
  const apiUrl = await mockApi(lists)
  const first = await runAction(repo, apiUrl, { token: 'right' })
  expect(first).toMatchObject({ status: 1, stdout: expect.stringContaining(digest) })

  lists['issues/7/comments'].push(by('writer', `CI says:\n${first.stdout}`))
  expect((await runAction(repo, apiUrl, { token: 'right' })).status).toBe(1)

  lists['issues/7/comments'].push(by('writer', `Approved, ${digest}.`))
  const approved = await runAction(repo, apiUrl, { token: 'right', 'sarif-file': 'a b.sarif' })
  expect(approved).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/::notice .*Waived.*\nApproved by writer/),
  })
  expect(JSON.parse(repo.read('a b.sarif')).version).toBe('2.1.0')

  const refused = await runAction(repo, apiUrl, { token: 'wrong' })
  expect(refused).toMatchObject({ status: 1, stdout: expect.stringMatching(/403.*pull-requests: read/) })
})

it("the Action runs the project's own jidoka only when told to", async () => {
  const { repo } = waivedBranch()
  repo.write({
    'node_modules/jidoka/package.json': { bin: { jidoka: 'bin.cjs' } },
    'node_modules/jidoka/bin.cjs': 'console.log(process.argv.slice(2).join())',
    'app/a.txt': '',
  })
  const run = await runAction(repo, await mockApi({}), {
    token: '',
    'use-installed': 'true',
    base: 'v1',
    'working-directory': 'app',
  })
  expect(run).toEqual({ status: 0, stdout: 'ci,--base=v1\n' })
  expect((await runAction(repo, await mockApi({}), { token: '' })).status).toBe(1)
})
