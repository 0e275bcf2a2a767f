import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { scratchFolder, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { adopt, init, outcome, shop } from './fixture.js'

const words = (amount) => `# Long\n\n${'word '.repeat(amount - 1)}\n`
const json = (repo, path) => JSON.parse(repo.read(path))
const status = (repo) => repo.git('status', '--porcelain')

describe('the plan', () => {
  it.each([
    { args: ['--dry-run'], input: '', exit: 0 },
    { args: [], input: 'n\n', exit: 0 },
    { args: [], input: '', exit: 2 },
  ])('is shown and not carried out with $args and the answer $input', ({ args, input, exit }) => {
    const repo = shop()
    const run = repo.jidoka(['init', ...args], { input })
    expect(run.stdout).toMatch(/create {2}\.git\/hooks\/pre-push +the gate on pushes/)
    expect([run.status, status(repo), existsSync(join(repo.top, '.git/hooks'))]).toEqual([exit, '', false])
  })

  it('is carried out on a yes, before the first commit too', () => {
    const repo = new TestRepo()
    expect(repo.jidoka(['init'], { input: 'y\n' }).status).toBe(0)
    expect(repo.commit().git('ls-files').split('\n')).toEqual([
      '.github/workflows/jidoka-digest.yml',
      '.github/workflows/jidoka-prove.yml',
      '.github/workflows/jidoka-review.yml',
      '.github/workflows/jidoka.yml',
      'AGENTS.md',
      'jidoka.json',
    ])
  })

  it.each([
    [{ '.claude/settings.json': '{ "model": ' }, [], '.claude/settings.json: not valid JSON'],
    [{ '.claude/settings.json': '{ "hooks": [] }' }, [], '"hooks" is not an object'],
    [{ 'lefthook.yml': 'a: [' }, [], 'lefthook.yml: not valid YAML'],
    [{ 'jidoka.json': '{ "rulez": {} }' }, [], 'rules'],
    [{ 'AGENTS.md': '<!-- jidoka:begin -->\n' }, [], 'has no "<!-- jidoka:end -->"'],
    [{ '.github': 'a file' }, [], 'A file is in the way'],
    [{}, ['--agent', 'clod'], 'Unknown agent "clod"'],
  ])('writes nothing when it meets %j %j', (files, args, cause) => {
    const repo = shop(files)
    const run = repo.jidoka(['init', '--yes', ...args])
    expect(run.stderr).toContain(cause)
    expect([run.status, status(repo)]).toEqual([2, ''])
  })

  it('does not write through a symlink that leaves the repository', () => {
    const [repo, outside] = [shop(), scratchFolder()]
    symlinkSync(outside, join(repo.top, '.claude'))
    expect(init(repo)).toContain('.claude/settings.json leads outside the repository')
    expect(existsSync(join(outside, 'settings.json'))).toBe(false)
  })
})

describe('a repository full of settings', () => {
  const SETTINGS = {
    'package.json': '{\r\n\t"scripts": {\r\n\t\t"prepare": "echo built"\r\n\t}\r\n}',
    '.claude/settings.json': '\ufeff{\n    "model": "mine" // fast\n}\n',
    '.gemini/settings.json': '{"hooks":{"AfterAgent":[{"hooks":[{"type":"command","command":"mine"}]}]}}',
    '.codex/hooks.json': '{}\n',
    '.cursor/rules/a.mdc': 'Be brief.\n',
    '.gitlab-ci.yml': '# Ours\nstages: [build]\nbuild:\n  stage: build\n  script: [!reference [.a, b]]\n',
    'AGENTS.md': Buffer.from('\ufeff# Agents\r\n\r\n简洁。', 'utf16le'),
    'CLAUDE.md': '# Claude\n',
  }

  it('keeps them, and is left alone by a second run', () => {
    const repo = adopt(shop(SETTINGS))
    expect(repo.read('package.json')).toContain('\t\t"prepare": "echo built && (jidoka init --hooks || exit 0)"\r\n')
    expect(repo.read('.claude/settings.json')).toContain('\ufeff{\n    "model": "mine", // fast\n    "hooks": {\n')
    expect(json(repo, '.gemini/settings.json').hooks.AfterAgent.map(({ hooks }) => hooks[0].command)).toEqual([
      'mine',
      expect.stringMatching(/jidoka hook gemini$/),
    ])
    expect(json(repo, '.cursor/hooks.json')).toMatchObject({ version: 1, hooks: { stop: [{}] } })
    expect(readFileSync(join(repo.top, 'AGENTS.md'), 'utf16le')).toContain('简洁。\r\n\r\n<!-- jidoka:begin -->\r\n')
    expect(repo.read('CLAUDE.md')).toContain('jidoka check')
    expect(init(repo)).toContain('set up already')
    expect(status(repo)).toBe('')
  })

  it('is the same to the byte after --remove', () => {
    const repo = shop(SETTINGS)
    init(repo, ['--agent', 'claude,codex', '--agent', 'copilot', '--agent', 'gemini', '--ci', 'github'])
    init(repo, ['--ci', 'gitlab'])
    init(repo, ['--remove'])
    expect(status(repo)).toBe('')
    expect(['.git/hooks/pre-commit', '.github'].filter((path) => existsSync(join(repo.top, path)))).toEqual([])
  })

  it('loses only the named agent, and never an edited config', () => {
    const repo = adopt(shop(SETTINGS))
    init(repo, ['--remove', '--agent', 'cursor'])
    expect(status(repo)).toBe('D .cursor/hooks.json')
    repo.write({ 'jidoka.json': { ...json(repo, 'jidoka.json'), extends: ['strict'] } })
    expect(init(repo, ['--remove'])).toContain('jidoka.json differs')
    expect(json(repo, 'jidoka.json').extends).toEqual(['strict'])
  })
})

describe('the config', () => {
  it('gives each long document headroom and ignores vendored folders, in a commit without a warning', () => {
    const repo = shop({
      'docs/[old]/a.md': words(1500),
      'docs/[old]/b.md': words(1100),
      'docs/short.md': words(10),
      'DESIGN.md': words(2000),
      'AGENTS.md': '- Keep each of these rules.\n'.repeat(300),
      '.github/copilot-instructions.md': words(1500),
      'lib/third_party/x/a.md': words(5000),
      'src/vendor/invoice.js': 'export {}\n',
    })
    expect(json(adopt(repo), 'jidoka.json')).toEqual({
      $schema: './node_modules/jidoka/dist/schema.json',
      ignore: ['lib/third_party/**'],
      overrides: [
        { files: ['DESIGN.md'], rules: { 'budget/words': ['error', { max: 2200 }] } },
        { files: ['docs/\\[old\\]/a.md'], rules: { 'budget/words': ['error', { max: 1700 }] } },
        { files: ['docs/\\[old\\]/b.md'], rules: { 'budget/words': ['error', { max: 1300 }] } },
      ],
    })
    expect(repo.jidoka(['ci', '--base', 'main']).status).toBe(0)
    expect(JSON.parse(repo.jidoka(['check', '--base', 'main', '--format', 'json']).stdout)).toMatchObject({
      findings: [],
      notes: [],
    })
    expect(outcome(repo.stage({ 'docs/[old]/a.md': words(1600) }), ['commit', '-m', 'grow'])).toBe('passed')
    expect(outcome(repo.stage({ 'docs/short.md': words(1001) }), ['commit', '-m', 'grow'])).toContain('budget/words')
  })

  it('is not loosened where one stands', () => {
    const repo = adopt(shop({ 'jidoka.json': '{\n  // Ours\n  "extends": ["strict"],\n}\n', 'a.md': words(1500) }))
    expect(repo.read('jidoka.json')).toBe(
      '{\n  // Ours\n  "extends": ["strict"],\n  "$schema": "./node_modules/jidoka/dist/schema.json",\n}\n',
    )
  })
})

describe('the instructions', () => {
  it('shrink to a command where the file is at its budget', () => {
    expect(
      adopt(shop({ 'AGENTS.md': words(995), 'jidoka.json': { extends: ['strict'] } })).read('AGENTS.md'),
    ).toContain('```sh\njidoka check')
  })

  it('are written once into files that are one', () => {
    const repo = shop({ 'CLAUDE.md': '# Rules\n' })
    symlinkSync('CLAUDE.md', join(repo.top, 'AGENTS.md'))
    expect(
      adopt(repo)
        .read('CLAUDE.md')
        .match(/jidoka:begin/g),
    ).toHaveLength(1)
    expect(repo.git('ls-files', '--stage', 'AGENTS.md')).toMatch(/^120000/)
  })
})
