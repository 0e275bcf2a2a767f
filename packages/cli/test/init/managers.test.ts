import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import {
  addRemote,
  adopt,
  BARE_PATH,
  DEFECT,
  expectGatesClosed,
  init,
  installJidoka,
  LINKS_ONLY,
  outcome,
  shop,
  writeHook,
} from './fixture.js'

const ON_COMMIT = 'echo commit >> ../seen'
const ON_PUSH = 'cat >> ../seen'

const MANAGERS = [
  {
    install: ['husky'],
    files: {
      '.husky/pre-commit': `${ON_COMMIT}\n`,
      '.husky/pre-push': ON_PUSH,
      'package.json': { scripts: { prepare: 'husky' } },
    },
  },
  {
    install: ['lefthook', 'install'],
    files: {
      'lefthook.yml': `# Ours\npre-commit:\n    commands:\n        mine:\n            run: ${ON_COMMIT}   # Kept\n\n# On push\npre-push:\n    jobs:\n      - run: ${ON_PUSH}\n        use_stdin: true\n`,
    },
  },
  {
    install: ['simple-git-hooks'],
    files: { 'package.json': { 'simple-git-hooks': { 'pre-commit': ON_COMMIT, 'pre-push': ON_PUSH } } },
  },
]

describe.each(MANAGERS)('through $install.0', ({ install: [program, ...args], files }) => {
  it('the gates close, and the hooks that were there still run', () => {
    const repo = addRemote(shop(files))
    expect(repo.run(program, args).status).toBe(0)
    expectGatesClosed(adopt(repo))
    expect(repo.read('../seen')).toMatch(/^commit\n[^]*refs\/heads\/work \w+ refs\/heads\/work 0+\n/)
    expect(init(repo)).toContain('set up already')
  })

  it("a teammate's install closes all three", () => {
    const repo = adopt(shop({ ...files, ...LINKS_ONLY }))
    repo.git('clone', '-q', '.', '../teammate')
    expect(repo.run(program, args, { cwd: '../teammate' }).status).toBe(0)
    expect(repo.jidoka(['drill'], { cwd: '../teammate' })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/drift\/\w+ +blocked +blocked +blocked\n/),
    })
  })

  it('--remove leaves the files as they were, and their hooks at work', () => {
    const repo = shop(files)
    init(repo)
    init(repo, ['--remove'])
    expect(repo.git('status', '--porcelain')).toBe('')
    expect(outcome(repo.stage(DEFECT), ['commit', '-m', 'defect'])).toBe('passed')
    expect(repo.read('../seen')).toBe('commit\n')
  })
})

it('husky runs the gates in a new worktree', () => {
  const repo = adopt(shop(MANAGERS[0].files))
  repo.git('worktree', 'add', '-q', '../linked')
  repo.write({ '../linked/guide.md': null })
  expect(outcome(repo, ['commit', '-am', 'defect'], { cwd: '../linked' })).toBe('drift/link')
})

describe('lefthook', () => {
  it.each([
    ['lefthook.toml', 'source_dir = "hooks"\n[pre-commit.commands.mine]\nrun = "true"\n'],
    ['.lefthook.json', '{ "pre-commit": { "commands": { "mine": { "run": "true" } } } }\n'],
    ['lefthook.yml', '# Only comments, as `lefthook install` writes it.\n'],
  ])('takes the gates in %s', (file, text) => {
    const repo = adopt(shop({ [file]: text }))
    expect(repo.read('.git/hooks/pre-commit')).toContain('call_lefthook')
    expect(outcome(repo.stage(DEFECT), ['commit', '-m', 'defect'])).toBe('drift/link')
    init(repo, ['--remove'])
    expect(repo.read(file)).toBe(text)
  })

  it('judges the push of a branch that is not checked out', () => {
    const repo = adopt(addRemote(shop({ 'lefthook.yml': '' })))
    repo.git('push', '-qu', 'origin', 'work')
    repo.git('switch', '-qc', 'other')
    repo.stage(DEFECT).git('commit', '-qnm', 'defect')
    repo.git('switch', '-q', 'work')
    expect(outcome(repo, ['push', 'origin', 'other'])).toBe('drift/link')
  })
})

describe('a manager that cannot be run', () => {
  it.each(MANAGERS)('$install.0 does not put a hook of the person out of use', ({ files }) => {
    const repo = shop(files)
    writeHook(repo, '.git/hooks/pre-commit', '#!/bin/sh\ntouch ../own\n')
    expect(outcome(adopt(repo).stage(DEFECT), ['commit', '-m', 'defect'])).toBe('drift/link')
    expect(existsSync(join(repo.home, 'own'))).toBe(true)
  })

  it('is stood in for, with a note where its config is code', () => {
    const repo = shop({ '.simple-git-hooks.cjs': "module.exports = { 'pre-commit': 'true' }\n" })
    expect(init(repo)).toContain('start its pre-commit command yourself')
    expect(outcome(repo.stage(DEFECT), ['commit', '-m', 'defect'])).toBe('drift/link')
  })
})

describe('the pre-commit framework', () => {
  const CONFIG = "repos:\n-   repo: meta   # Ours\n    hooks:\n    -   id: identity\n\nci:\n  skip: ['a']\n"
  const OTHER_STAGES = ['manual', 'commit-msg', 'prepare-commit-msg', 'pre-rebase'].concat(
    ['checkout', 'commit', 'merge', 'rewrite'].map((name) => `post-${name}`),
  )

  it('keeps the others in a stage that a job runs by name', () => {
    const repo = shop({ '.pre-commit-config.yaml': CONFIG, 'tox.ini': 'commands = pre-commit run --hook-stage push\n' })
    init(repo)
    expect(parse(repo.read('.pre-commit-config.yaml')).default_stages).toEqual([
      'pre-commit',
      'pre-push',
      ...OTHER_STAGES,
    ])
  })

  it('passes without jidoka only while there is nothing to judge, as in its own CI job', () => {
    const repo = adopt(shop({ '.pre-commit-config.yaml': CONFIG }))
    const run = (gate, env = {}) =>
      repo.run('sh', [`.jidoka/hooks/${gate}`], { env: { ...BARE_PATH, PRE_COMMIT: '1', ...env } }).status
    expect([run('pre-commit'), run('pre-push')]).toEqual([0, 0])
    repo.stage(DEFECT)
    expect([run('pre-commit'), run('pre-push', { PRE_COMMIT_REMOTE_BRANCH: 'refs/heads/work' })]).toEqual([1, 1])
  })

  it('has every ref of a push judged, by the hook that it gives its whole input', () => {
    const repo = shop({ '.pre-commit-config.yaml': CONFIG })
    writeHook(repo, '.git/hooks/pre-push', '#!/bin/sh\n# File generated by pre-commit\nexec "$0.legacy" "$@"\n')
    adopt(addRemote(repo)).git('switch', '-qc', 'zebra')
    repo.stage(DEFECT).git('commit', '-qnm', 'defect')
    expect(outcome(repo, ['push', 'origin', 'work', 'zebra'])).toBe('drift/link')
  })

  it('gets local hooks that run, and keeps the others in their stage', () => {
    const repo = shop({ '.pre-commit-config.yaml': CONFIG })
    installJidoka(repo)
    expect(repo.jidoka(['init', '--yes'], { env: BARE_PATH }).status).toBe(0)
    const config = parse(repo.read('.pre-commit-config.yaml'))
    expect(config).toMatchObject({
      default_stages: ['pre-commit', ...OTHER_STAGES],
      default_install_hook_types: ['pre-commit', 'pre-merge-commit', 'pre-push'],
      repos: [{ repo: 'meta' }, { repo: 'local', hooks: [{ always_run: true, pass_filenames: false }, {}, {}] }],
    })
    expect(repo.stage(DEFECT).run('sh', ['-c', config.repos[1].hooks[0].entry]).stdout).toContain('drift/link')
    init(repo, ['--remove'])
    expect(repo.read('.pre-commit-config.yaml')).toBe(CONFIG)
  })

  it('adds to the hook types that it installs, and takes them out again', () => {
    const text = `default_install_hook_types: [ pre-commit, commit-msg ]\n${CONFIG}`
    const repo = shop({ '.pre-commit-config.yaml': text })
    expect(repo.jidoka(['init', '--yes'], { env: BARE_PATH }).stdout).toContain('pre-commit was not run')
    expect(parse(repo.read('.pre-commit-config.yaml'))).toMatchObject({
      default_stages: ['pre-commit', ...OTHER_STAGES],
      default_install_hook_types: ['pre-commit', 'commit-msg', 'pre-merge-commit', 'pre-push'],
    })
    init(repo, ['--remove'])
    expect(repo.read('.pre-commit-config.yaml')).toBe(text)
  })
})
