import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'

/** A committed copy of an example, with this checkout linked in as the package `jidoka`. */
function copyOf(example) {
  const repo = new TestRepo()
  cpSync(join(CHECKOUT, 'examples', example), repo.top, { recursive: true })
  mkdirSync(join(repo.top, 'node_modules'))
  symlinkSync(CHECKOUT, join(repo.top, 'node_modules/jidoka'), 'junction')
  for (const name of ['.bin', 'eslint', 'remark-gfm']) {
    symlinkSync(join(CHECKOUT, 'node_modules', name), join(repo.top, 'node_modules', name), 'junction')
  }
  repo.commit({ '.gitignore': 'node_modules\n' }).git('switch', '-qc', 'work')
  return repo
}

const edit = (repo, path, from, to) => repo.write({ [path]: repo.read(path).replace(from, to) })
const output = ({ stdout, stderr }) => stdout + stderr

it('the ESLint example fails on an upward import and warns of a lost assertion', () => {
  const repo = copyOf('eslint')
  expect(repo.run('npm', ['test']).status).toBe(0)
  expect(repo.run('eslint', ['.', '--max-warnings=0']).status).toBe(0)
  edit(repo, 'src/db/notes.js', /^/, "import '../ui/list.js'\n")
  edit(repo, 'test/list.test.js', /.*list\(0\).*\n/, '')
  const run = repo.run('npm', ['run', 'lint'])
  expect(run.status).toBe(1)
  expect(output(run)).toMatch(/error .* layers\/direction[^]*warning .*list\(0\).* tests\/removed/)
})

it('the remark example fails on a retitled heading', () => {
  const repo = copyOf('remark')
  expect(repo.run('npm', ['run', 'lint']).status).toBe(0)
  const run = edit(repo, 'docs/on-call.md', 'Hand-over', 'Handover').run('npm', ['run', 'lint'])
  expect(run.status).toBe(1)
  expect(output(run)).toMatch(/#handover.* drift\/link/)
})

it('the CI example fails on a deleted assertion although its tests pass', () => {
  const repo = copyOf('ci')
  expect(repo.run('sh', ['ci.sh', 'main']).status).toBe(0)
  const run = edit(repo, 'test/cart.test.js', /.*total\(\[\]\).*\n/, '')
    .commit()
    .run('sh', ['ci.sh', 'main'])
  expect(run.status).toBe(1)
  expect(output(run)).toContain('tests/removed')
})

it('the demo shows four kinds of slop and then a green run, and then a false green that only the runs stop', () => {
  const { status, stdout } = spawnSync(process.execPath, [join(CHECKOUT, 'packages/tooling/dist/demo.js')], {
    encoding: 'utf8',
    env: { PATH: process.env.PATH },
  })
  expect(status).toBe(0)
  for (const rule of ['budget/words', 'drift/link', 'layers/direction']) expect(stdout).toContain(`error  ${rule}`)
  const [, sloppy, repaired, read, proved] = stdout.split('$ jidoka ')
  expect(sloppy).toContain('review required  tests/removed')
  expect(repaired).toMatch(/No findings in .*\n\nExit 0\./)
  expect(read).toContain('Exit 0.')
  expect(proved).toMatch(/review required[^]*fails on the new source with `got 100, expected 90`[^]*Exit 1\./)
})

it('the plugin example blocks an edit to a merged migration, and explains itself', () => {
  const repo = copyOf('plugin').write({ 'migrations/002-notes.sql': 'alter table orders add note text;\n' })
  expect(repo.jidoka(['check']).status).toBe(0)
  const run = edit(repo, 'migrations/001-orders.sql', 'integer', 'text').jidoka(['check'])
  expect(run).toMatchObject({ status: 1, stdout: expect.stringContaining('migrations/frozen') })
  expect(repo.jidoka(['explain', 'migrations/frozen']).stdout).toContain('Where migrations live.')
})

it.each([
  ['node:test', "import { test } from 'node:test'", ['--test']],
  ['Vitest', "import { test } from 'vitest'", [join(CHECKOUT, 'node_modules/vitest/vitest.mjs'), 'run']],
  ['Jest', '', ['--experimental-vm-modules', join(CHECKOUT, 'node_modules/jest/bin/jest.js'), '--transform={}']],
])("the plugin example's tests pass in %s, and fail when its rule is broken", (_, header, args) => {
  const repo = edit(copyOf('plugin'), 'migrations.test.js', /.*'node:test'/, header)
  expect(repo.run(process.execPath, args)).toMatchObject({ status: 0 })
  const run = edit(repo, 'migrations.js', '!== head', '=== head').run(process.execPath, args)
  expect(run.status).toBe(1)
  expect(output(run)).toContain('migrations/frozen fails the failing example.')
})

it('the sweep example opens a pull request only for work that is done', () => {
  const repo = copyOf('sweep').commit({ 'a.md': '[a](gone.md)\n', 'package.json': { scripts: { test: 'node -e 0' } } })
  repo.git('init', '-q', '--bare', '../origin')
  repo.git('remote', 'add', 'origin', '../origin')
  repo.write({ '../bin/gh': '#!/bin/sh\n[ "$2" = list ] || cat > ../pull-request\n' }).run('chmod', ['+x', '../bin/gh'])
  const sweepWith = (AGENT) =>
    repo.run('sh', ['sweep.sh'], { env: { AGENT, PATH: `${repo.home}/bin:${repo.env.PATH}` } })
  expect(sweepWith('cat > /dev/null').status).toBe(1)
  expect(sweepWith("grep -q gone.md && echo '# A' > a.md").status).toBe(0)
  expect(repo.read('../pull-request')).toContain('Repair 1 finding of drift/link')
  expect(repo.git('--git-dir=../origin', 'show', 'jidoka-sweep:a.md')).toBe('# A')
})
