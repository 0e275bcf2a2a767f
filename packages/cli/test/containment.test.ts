import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'

const OUTSIDE = {
  'doc.md': '# Secret\n\n[a](../repo/OLD.md)\n\n<!-- covers: code.js -->\n',
  'code.js': "import '../repo/src/a.js'\nexport const secret = 1\n",
  'config.json': '{ "secret": true, "compilerOptions": { "strict": true } }\n',
  'run.sh': 'vitest run secret\n',
}

function repoBesideSecrets(files = {}) {
  const repo = new TestRepo({ 'OLD.md': '# Old\n\nSome words to follow through a rename.\n', ...files })
  const outside = join(repo.home, 'outside')
  repo.write(Object.fromEntries(Object.entries(OUTSIDE).map(([name, text]) => [`../outside/${name}`, text])))
  const contents = () =>
    Object.fromEntries(readdirSync(outside).map((name) => [name, readFileSync(join(outside, name), 'utf8')]))
  const link = (name, target) => symlinkSync(target, join(repo.top, name))
  return { repo, outside, contents, link }
}

describe.skipIf(process.platform === 'win32')('what lies outside the repository', () => {
  it('has no bearing on a report, whatever leads there', () => {
    const { repo, outside, link } = repoBesideSecrets({
      'tsconfig.json': { compilerOptions: { strict: true } },
      'package.json': { scripts: { test: 'vitest run' } },
    })
    link('linked', '../outside')
    link('absolute', outside)
    link('doc.md', '../outside/doc.md')
    link('loop', 'loop')
    const ways = ['../outside', 'linked', 'absolute', outside, 'src/../../outside', '%2e%2e/outside', 'loop']
    const each = (line) => `${ways.map(line).join('\n\n')}\n`
    repo.write({
      'a.md': each(
        (way) =>
          `[a](${way}/doc.md#secret) \`${way}/code.js\`\n\n\`\`\`js source=${way}/code.js\nwrong\n\`\`\`\n\n<!-- covers: ${way}/code.js -->`,
      ),
      'CLAUDE.md': each((way) => `@${way}/doc.md`),
      'src/a.js': each((way) => `import '${way.startsWith('/') ? '' : '../'}${way}/code.js'`),
      'tsconfig.json': { extends: ways.map((way) => `${way.startsWith('/') ? '' : './'}${way}/config.json`) },
      'package.json': { scripts: { test: ways.map((way) => `sh ${way}/run.sh`).join(' && ') } },
    })
    const reports = () =>
      [['check'], ['check', '--all']].map((args) => repo.jidoka([...args, '--format=json', '--no-cache']).stdout)
    const beside = reports()
    expect(beside[0]).toContain('drift/snippet')
    rmSync(outside, { recursive: true })
    expect(reports()).toEqual(beside)
  })

  it('is not written by --fix, confirm, waive or init', () => {
    const { repo, contents, link } = repoBesideSecrets({
      'inside.md': '[a](OLD.md)\n',
      'docs/a.md': '[a](../OLD.md)\n',
    })
    repo.git('mv', 'OLD.md', 'NEW.md')
    rmSync(join(repo.top, 'docs'), { recursive: true })
    for (const name of ['docs', '.jidoka', '.github', '.claude']) link(name, '../outside')
    for (const name of ['doc.md', 'AGENTS.md', 'page.i18n.yaml']) link(name, '../outside/doc.md')
    repo.write({ 'page.md': '# A\n', 'page.zh.md': '# 甲\n', 'broken.md': '[a](gone.md)\n' })

    expect(repo.jidoka(['check', '--fix']).status).toBe(1)
    expect(repo.read('inside.md')).toBe('[a](NEW.md)\n')
    const { findings } = JSON.parse(repo.jidoka(['check', '--format=json']).stdout)
    expect(repo.jidoka(['waive', findings[0].fingerprint, '--reason=Agreed with the team.']).stderr).toContain(
      'outside',
    )
    link('jidoka.json', '../outside/new.json')
    for (const args of [
      'confirm doc.md',
      'confirm page.md',
      'check --all --fix',
      'init --yes --ci=github --agent=claude',
    ])
      expect(repo.jidoka(args.split(' ')).stderr).not.toMatch(/Unknown|bug in jidoka/)
    expect(contents()).toEqual(OUTSIDE)
  })

  it.each(['../outside/config.json', './linked/config.json', 'ABSOLUTE/config.json', 'a/../../../outside/config.json'])(
    'is no config to extend, as %s',
    (name) => {
      const { repo, outside, link } = repoBesideSecrets()
      link('linked', '../outside')
      repo.write({ 'node_modules/a/index.js': '', 'jidoka.json': { extends: [name.replace('ABSOLUTE', outside)] } })
      const { status, stderr } = repo.jidoka(['check', '--all'])
      expect(status).toBe(2)
      expect(stderr).not.toContain('secret')
    },
  )
})

describe('a name that starts with a dash', () => {
  it('is a file to every command', () => {
    const repo = new TestRepo({ '--output=x.md': '# A\n\n[b](-b.md)\n', '-b.md': '# B\n', '-b.zh.md': '# 乙\n' })
    expect(repo.jidoka(['confirm', '--', '-b.md']).status).toBe(0)
    repo.commit().write({ '-b.md': '# B\n\nMore.\n', '--output=x.md': '[gone](--all.md)\n' })
    expect(repo.jidoka(['brief', '--', '-b.md']).stdout).toContain('More.')
    const { findings } = JSON.parse(
      repo.stage().jidoka(['check', '--staged', '--format=json', '--', '--output=x.md']).stdout,
    )
    expect(findings.map(({ rule, file }) => `${rule} ${file}`)).toEqual(['drift/link --output=x.md'])
    expect(readdirSync(repo.top)).not.toContain('x.md')
  })

  it.each([
    ['check', '--base=--output=x'],
    ['check', '--base=main', '--head=--output=x'],
    ['ci', '--base=--output=x'],
    ['replay', '--head=--output=x'],
  ])('is no option in %s %s', (...args) => {
    const repo = new TestRepo({})
    expect(repo.jidoka(args)).toMatchObject({ status: 2, stderr: expect.stringContaining('"--output=x" is not in') })
    expect(readdirSync(repo.top)).toEqual(['.git'])
  })
})
