import { existsSync, readdirSync, readlinkSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { scratchFolder } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import {
  addRemote,
  adopt,
  BARE_PATH,
  DEFECT,
  DOCS,
  expectGatesClosed,
  inFolder,
  init,
  installJidoka,
  outcome,
  shop,
  writeHook,
} from './fixture.js'

describe('plain git hooks', () => {
  it('close the gates on commits and pushes', () => {
    expectGatesClosed(adopt(addRemote(shop())))
  })

  it('stop a clean merge of two branches that are broken together', () => {
    const repo = adopt(shop({ 'faq.md': '# FAQ\n' }))
    repo.commit({ 'help.md': 'See [the FAQ](faq.md).\n' }).git('switch', '-q', 'main')
    expect(outcome(repo.commit({ 'faq.md': null }), ['merge', '--no-edit', 'work'])).toBe('drift/link')
  })

  it("use the main worktree's jidoka in another, and say so when there is none", () => {
    const repo = adopt(shop())
    repo.git('worktree', 'add', '-q', '../linked')
    const options = { cwd: '../linked', env: BARE_PATH }
    repo.run('git', ['rm', 'guide.md'], options)
    expect(outcome(repo, ['commit', '-m', 'defect'], options)).toContain('jidoka is not in node_modules/.bin')
    installJidoka(repo)
    expect(outcome(repo, ['commit', '-m', 'defect'], options)).toBe('drift/link')
  })

  it("come with a teammate's install, which also works without jidoka", () => {
    const repo = adopt(shop({ 'package.json': { name: 'shop' } }))
    repo.git('clone', '-q', '.', '../teammate')
    const options = { cwd: '../teammate' }
    const prepare = ['-c', JSON.parse(repo.read('package.json')).scripts.prepare]
    expect(repo.run('sh', prepare, { ...options, env: BARE_PATH }).status).toBe(0)
    expect(repo.run('sh', prepare, options)).toMatchObject({ status: 0, stdout: '' })
    expect(repo.run('git', ['status', '--porcelain'], options).stdout).toBe('')
    repo.run('git', ['rm', 'guide.md'], options)
    expect(outcome(repo, ['commit', '-m', 'defect'], options)).toBe('drift/link')
  })

  it('serve two projects in subfolders, one of which an older branch lacks', () => {
    const odd = "the shop's $web"
    const repo = addRemote(shop(inFolder('api', { ...DOCS, 'go.mod': 'module api\n' })))
    repo.commit(inFolder(odd, { ...DOCS, 'package.json': {}, 'src/a.txt': '' }))
    adopt(adopt(repo, [], `${odd}/src`), ['--agent', 'claude'], 'api')
    expect(repo.git('ls-files', '*jidoka.json').split('\n')).toEqual(['api/jidoka.json', `${odd}/jidoka.json`])
    expect(readdirSync(join(repo.top, '.github/workflows'))).toHaveLength(8)
    expectGatesClosed(repo, inFolder(odd, DEFECT))
    expectGatesClosed(repo, inFolder('api', DEFECT))
    repo.git('switch', '-q', 'main')
    expect(outcome(repo.stage({ 'a.txt': '' }), ['commit', '-m', 'clean'])).toBe('passed')
  })

  it('judge a subfolder in another worktree, with `commit -a`', () => {
    const repo = adopt(shop(inFolder('web', { ...DOCS, 'package.json': {} })), [], 'web')
    repo.git('worktree', 'add', '-q', '../linked')
    repo.write({ '../linked/web/guide.md': null })
    expect(outcome(repo, ['commit', '-am', 'defect'], { cwd: '../linked' })).toBe('drift/link')
  })

  it('load no parser for files that no rule reads', () => {
    const repo = adopt(shop({ 'src/a.js': 'export {}\n', 'a.py': 'pass\n' }))
    const spy = `const { dlopen } = process
      process.dlopen = (module, file, ...rest) => (console.error('loaded', file), dlopen(module, file, ...rest))`
    const env = { NODE_OPTIONS: `--require ${join(repo.write({ '../spy.cjs': spy }).home, 'spy.cjs')}` }
    const commit = (files) => repo.stage(files).run('git', ['commit', '-qm', 'change'], { env })
    expect(commit({ 'logo.svg': '<svg/>', 'data.csv': 'a,b\n' })).toMatchObject({
      status: 0,
      stderr: expect.not.stringContaining('loaded'),
    })
    expect(commit({ 'new.md': '# New\n' }).stderr).toContain('loaded')
  })

  it('go into the folder that core.hooksPath names, unless it is outside', () => {
    const [inside, outside, shared] = [shop(), shop(), scratchFolder()]
    inside.git('config', 'core.hooksPath', '.githooks')
    expect(outcome(adopt(inside).stage(DEFECT), ['commit', '-m', 'defect'])).toBe('drift/link')
    outside.git('config', '--global', 'core.hooksPath', shared)
    expect(init(outside)).toContain('The gates stay open')
    expect(readdirSync(shared)).toEqual([])
  })
})

describe('a hook that was there', () => {
  it('still runs, with its arguments and input, and can still refuse', () => {
    const repo = addRemote(shop())
    const mine = '#!/bin/sh -eu\n{ echo "$1"; cat; } > ../seen\n[ ! -e ../refuse ]\nexit\n'
    writeHook(repo, '.git/hooks/pre-push', mine)
    expectGatesClosed(adopt(repo))
    expect(repo.read('../seen')).toMatch(/^origin\nrefs\/heads\/work \w+ refs\/heads\/work 0+\n$/)
    expect(outcome(repo.write({ '../refuse': '' }), ['push', 'origin', 'work:other'])).not.toBe('passed')
    init(repo, ['--remove'])
    expect(repo.read('.git/hooks/pre-push')).toBe(mine)
  })

  it('still runs if it is in another language', () => {
    const repo = shop()
    const mine = "#!/usr/bin/env node\nrequire('fs').writeFileSync('../seen', 'yes')\n"
    writeHook(repo, '.git/hooks/pre-commit', mine)
    expect(adopt(repo).read('../seen')).toBe('yes')
    expect(outcome(repo.stage(DEFECT), ['commit', '-m', 'defect'])).toBe('drift/link')
    init(repo, ['--remove'])
    expect([readdirSync(join(repo.top, '.git/hooks')), repo.read('.git/hooks/pre-commit')]).toEqual([
      ['pre-commit'],
      mine,
    ])
  })

  it('keeps its name if it is a symlink to a dispatcher', () => {
    const repo = shop()
    writeHook(repo, 'scripts/dispatch', '#!/bin/sh\nbasename "$0" > ../seen\n')
    repo.write({ '.git/hooks/README': '' }).commit()
    symlinkSync('../../scripts/dispatch', join(repo.top, '.git/hooks/pre-commit'))
    expect(adopt(repo).read('../seen')).toBe('pre-commit\n')
    init(repo, ['--remove'])
    expect(readlinkSync(join(repo.top, '.git/hooks/pre-commit'))).toBe('../../scripts/dispatch')
  })

  it('stays off if it was off', () => {
    const repo = shop()
    writeHook(repo, '.git/hooks/pre-commit', '#!/bin/sh\ntouch ../seen\n', 0o644)
    expect(outcome(adopt(repo).stage(DEFECT), ['commit', '-m', 'defect'])).toBe('drift/link')
    expect(existsSync(join(repo.home, 'seen'))).toBe(false)
  })
})
