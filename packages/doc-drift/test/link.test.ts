import { brief, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import plugin from '../src/index.js'
import { brokenAmong as brokenIn, changed, fixed, verdictOf } from './helpers.js'

const MANUAL =
  '# Manual\n\nIt tells how.\n\n## Setup & use\n\n## 配置\n\n## Notes\n\n## Notes\n\n<h2>In HTML</h2>\n<span id="Spot"></span>\n'
const FILES = {
  'docs/manual.md': MANUAL,
  'docs/two words.md': '# Two\n',
  'tool/README.md': '# Tool\n\n## Flags\n',
  'tool/main.py': 'one = 1\ntwo = 2\n',
  '.gitignore': 'site/\n',
}

const brokenAmong = (lines) => brokenIn(lines, FILES, 'README.md')

describe('drift/link on GitHub', () => {
  it('follows what GitHub follows, and leaves alone what it cannot know', () => {
    expect(
      brokenAmong([
        '[a](docs/manual.md#setup--use) [b](/docs/manual.md#notes-1) [c](./docs/manual.md#in-html)',
        '[a](docs/manual.md#配置) [b](docs/manual.md#%E9%85%8D%E7%BD%AE) [c](docs/manual.md#Notes) [d](docs/manual.md#Spot)',
        '[a](docs/two%20words.md) [b](<docs/two words.md>) [c](tool#flags) [d](tool/) [e](#top) [f](#)',
        '[a](tool/main.py#L1-L2) [b](tool/main.py?raw=true) [c](docs/manual.md?plain=1#L3) [d](docs/manual.md#:~:text=how)',
        '[a](../../issues) [b](../../releases/latest) [c](/../../wiki/Home) [d](../../../other-repo)',
        '[a](https://example.invalid/x) [b]({{url}}) [c]($DOCS/x.md) [d](site/index.html) `[e](no.md)` <!-- [f](no.md) -->',
        '$$\ny = F[u](t) + a[i][j]\n$$ and $g[x](y)$, 设$h[x](y)$为',
        'grid[0][1], [a-z][0-9], [optional], \\[not][one] and [Step 1][Step 2]',
      ]),
    ).toEqual([])
  })

  it('reports each kind of dead link', () => {
    const lines = [
      '[a](docs/Manual.md)',
      '[a](docs/manual)',
      '[a](docs/manual.md#setup-use)',
      '[a](docs/manual.md#notes-2)',
      '[a](tool#options)',
      '[a](tool/main.py#L2-L3)',
      '[a](../outside.md)',
      '![a](logo.png)',
      '<a href="gone.md">a</a>',
      '> <source srcset="tool/main.py 1x, dark.png 2x">',
      'From $5 in [a](gone.md) to $6',
      '[label]: gone.md',
      '[`text`][nowhere]',
    ]
    expect(brokenAmong(lines)).toEqual(lines)
  })

  it('names the nearest path or anchor', () => {
    const fixes = changed(FILES, { 'a.md': '[a](docs/manul.md) [b](tool/README.md#flag) [c](main.py)\n' }).map(
      ({ fix }) => fix,
    )
    expect(fixes).toEqual([
      expect.stringContaining('to docs/manual.md if'),
      expect.stringContaining('to tool/README.md#flags if'),
      expect.stringContaining('to tool/main.py if'),
    ])
  })

  it('follows symlinks, and does not look into submodules, fixtures or templates', () => {
    const dead = '[a](gone.md)\n'
    const repo = new TestRepo({ ...FILES, 'test/fixtures/a.md': dead, '.github/pull_request_template.md': dead })
    repo.run('ln', ['-s', 'docs', 'pages'])
    repo.stage({ 'a.md': '[a](pages/manual.md#notes) [b](lib/x.md#y)\n\n[c](pages/manual.md#no)\n' })
    repo.git('update-index', '--add', '--cacheinfo', `160000,${repo.git('rev-parse', 'HEAD')},lib`)
    repo.run('mkdir', ['lib'])
    expect(brief(repo.check(plugin, { all: true }).findings)).toEqual(['error drift/link a.md:3'])
  })
})

describe('drift/link in a change', () => {
  const after = (text, head, doc = 'a.md') => fixed(new TestRepo({ ...FILES, [doc]: text }).write(head), doc)

  it('follows a renamed file or folder and a retitled heading in untouched docs', () => {
    const text = '[docs/manual.md](./docs/manual.md#notes "docs/manual.md") <a href="docs/manual.md">b</a>\n'
    expect(after(text, { 'docs/manual.md': null, 'docs/user guide.md': MANUAL })).toBe(
      '[docs/manual.md](./docs/user%20guide.md#notes "docs/manual.md") <a href="docs/user%20guide.md">b</a>\n',
    )
    const moved = { tool: null, 'cli/README.md': FILES['tool/README.md'], 'cli/main.py': FILES['tool/main.py'] }
    expect(after('[a]: tool/\n', moved)).toBe('[a]: cli/\n')
    const retitled = { 'docs/manual.md': MANUAL.replace('配置', 'Options') }
    expect(after('[a](docs/manual.md#%E9%85%8D%E7%BD%AE)\n', retitled)).toBe('[a](docs/manual.md#options)\n')
  })

  it('adjusts the links of a doc that moves', () => {
    const text = '# Start\n\nRead [the manual](docs/manual.md).\n'
    const repo = new TestRepo({ ...FILES, 'a.md': text }).write({ 'a.md': null, 'tool/a.md': text })
    expect(fixed(repo, 'tool/a.md')).toContain('(../docs/manual.md)')
  })

  it('blames a shortened file, and a definition that is taken away', () => {
    expect(verdictOf({ ...FILES, 'a.md': '[a](tool/main.py#L2)\n' }, { 'tool/main.py': 'one = 1\n' })).toEqual([
      'error drift/link a.md:1',
    ])
    expect(verdictOf({ 'a.md': 'See [spec].\n\n[spec]: https://example.com\n' }, { 'a.md': 'See [spec].\n' })).toEqual([
      'error drift/link a.md:1',
    ])
  })

  it('does not block on old damage when its doc moves, but on a second link like it', () => {
    const text = (link) => `# Start\n\nA first line that stays.\n\nAnd a second that stays.\n\n[a](${link}) [b](#no)\n`
    for (const link of ['gone.md', '../gone.md'])
      expect(verdictOf({ 'a.md': text('gone.md') }, { 'a.md': null, 'docs/a.md': `\n${text(link)}` })).toEqual([])
    expect(verdictOf({ 'a.md': text('gone.md') }, { 'a.md': `${text('gone.md')}\n[c](gone.md)\n` })).toEqual([
      'error drift/link a.md:9',
    ])
  })

  it('lets a changelog link to what is gone, warns it of a rename, and spares an archive', () => {
    const text = '[a](/tool/main.py)\n'
    const base = { ...FILES, 'CHANGELOG.md': text, 'archive/a.md': text }
    expect(verdictOf(base, { 'tool/main.py': null })).toEqual([])
    expect(verdictOf(base, { 'tool/main.py': null, 'main.py': FILES['tool/main.py'] })).toEqual([
      'warning drift/link CHANGELOG.md:1',
    ])
    expect(verdictOf(base, { 'CHANGELOG.md': '[a](no.md)\n' })).toEqual(['error drift/link CHANGELOG.md:1'])
  })
})
