// The rules that need the whole repository.
import { definePlugin } from '@jidoka/core'
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import plugin from '../src/index.js'

const findingsOf =
  (rule) =>
  (base, head, options = {}, others = []) =>
    new TestRepo(base).write(head).check([plugin, ...others], { only: ({ id }) => id === rule, ...options }).findings

describe('code/duplicate', () => {
  const check = findingsOf('code/duplicate')
  const js = (name, n = 'round', code = 'EACCES') => `export async function ${name}(work, most) {
  for (let ${n} = 1; ; ${n} += 1) {
    try {
      return await work(${n})
    } catch (error) {
      if (${n} >= most || error.code === '${code}') throw new Error('Gave up.', { cause: error })
      await new Promise((wake) => setTimeout(wake, Math.min(100 * 2 ** ${n}, 5000) + Math.random() * 20))
      console.warn(new Date().toISOString(), process.pid, error.message.split('\\n').at(0))
    }
  }
}
`
  const py = (name, n) => `def ${name}(path, limit):
    """Its own ${n}."""
    ${n} = []
    with open(path, encoding="utf-8") as source:
        for line in source.readlines()[:limit]:
            if line.strip() and not line.startswith("#"):
                ${n}.append(tuple(part.strip().lower() for part in line.split("=", 1)))
    return dict(sorted(${n}, key=lambda pair: len(pair[0])))
`
  const go = (folder, name, n) => `package ${folder}

func ${name}(path string, limit int) ([]string, error) {
	data, err := os.ReadFile(filepath.Clean(path))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	${n} := strings.Split(strings.TrimSpace(string(data)), "\\n")
	sort.Slice(${n}, func(a, b int) bool { return len(${n}[a]) < len(${n}[b]) })
	return ${n}[:min(limit, len(${n}))], nil
}
`
  const BASE = { 'src/retry.js': js('retry') }

  it('finds an original that has a long comment on each line', () => {
    const padding = '// A note.\n'.repeat(300)
    const original = padding + js('retry').replaceAll('\n', `\n${padding}`) + padding
    expect(check({ 'retry.js': original }, { 'sync.js': js('again') })).toMatchObject([{ file: 'sync.js' }])
  })

  it.each([
    [
      BASE,
      { 'src/net/sync.js': js('again', 'attempt').replaceAll('\n', '\r\n') },
      "import { retry } from '../retry.js'",
    ],
    [{ 'shop/__init__.py': '', 'shop/a.py': py('read', 'pairs') }, { 'shop/b.py': py('load', 'rows') }, 'import read'],
    [
      { 'go.mod': 'module x.org/m\n', 'a/a.go': go('a', 'Read', 'lines') },
      { 'b/b.go': go('b', 'load', 'rows') },
      '"x.org/m/a"',
    ],
  ])('finds a function under other names, and gives the import to write (%#)', (base, head, line) => {
    expect(check(base, head)).toMatchObject([{ file: Object.keys(head)[0], fix: expect.stringContaining(line) }])
  })

  it('leaves the asynchronous twin of a function', () => {
    expect(check(BASE, { 'src/retry.js': js('retry') + js('retryAsync') })).toEqual([])
  })

  it('finds a copy that gains a statement', () => {
    const edited = js('again').replace('    try {', '    if (work.signal?.aborted) return undefined\n    try {')
    expect(check(BASE, { 'src/b.js': edited })).toMatchObject([{ message: expect.stringContaining('nearly repeats') }])
  })

  it.each([
    ['would close a cycle', { 'src/retry.js': `import './via.js'\n${js('retry')}`, 'src/via.js': "import './b.js'\n" }],
    ['would start a script', { 'src/retry.js': `${js('retry')}await retry(process.argv[2], 3)\n` }],
  ])('offers no import that %s', (_, base) => {
    expect(check({ ...base, 'src/b.js': '' }, { 'src/b.js': js('again') })).toMatchObject([
      { fix: 'Move `retry` to a file that both can import, and call it from both.' },
    ])
  })

  it('leaves functions of one shape that each work on a variable of their own file', () => {
    const using = (name, state) => `let ${state} = 0\n${js(name).replace('5000', state)}`
    expect(check({ 'src/a.js': using('retry', 'ceiling') }, { 'src/b.js': using('again', 'patience') })).toEqual([])
    expect(check({ 'src/a.js': using('retry', 'ceiling') }, { 'src/b.js': using('again', 'ceiling') })).toHaveLength(1)
  })

  it('finds a near copy, a copy in the same file, and two new copies', () => {
    expect(check(BASE, { 'src/b.js': js('again', 'round', 'EPERM') })).toMatchObject([
      { message: expect.stringContaining('nearly repeats') },
    ])
    expect(check(BASE, { 'src/retry.js': js('retry') + js('again') })).toMatchObject([
      { fix: 'Delete this copy and call `retry`.' },
    ])
    expect(check({}, { 'src/a.js': js('retry'), 'src/b.js': js('again') })).toMatchObject([{ file: 'src/b.js' }])
  })

  it.each([
    [
      'a move',
      { ...BASE, 'src/old.js': `${js('old')}export const a = 1\n` },
      { 'src/old.js': 'export const a = 1\n', 'src/new.js': js('fresh') },
    ],
    ['a rename beside an old copy', { ...BASE, 'src/b.js': js('again') }, { 'src/b.js': js('anew', 'turn') }],
    [
      'a function of one shape that calls something else',
      BASE,
      { 'src/b.js': js('again').replace('console.warn', 'logger.warn') },
    ],
    ['a migration', BASE, { 'src/migrations/1.js': js('again') }],
    ['a test', BASE, { 'src/a.test.js': js('again') }],
    ['generated code', BASE, { 'src/a.js': `// @generated\n${js('again')}` }],
    ['another package', { ...BASE, 'src/package.json': {}, 'web/package.json': {} }, { 'web/a.js': js('again') }],
    [
      'two implementations of one method',
      { 'a.js': `class A {${js('run').replace('export async function', 'async')}}` },
      { 'b.js': `class B {${js('run').replace('export async function', 'async')}}` },
    ],
  ])('is silent on %s', (_, base, head) => {
    expect(check(base, head)).toEqual([])
  })

  it('lists a standing copy once', () => {
    expect(check({ ...BASE, 'src/sync.js': js('again') }, {}, { all: true })).toMatchObject([{ file: 'src/sync.js' }])
  })

  it('asks for no import that another plugin forbids', () => {
    const walls = definePlugin({
      name: 'walls',
      prefix: 'walls',
      rules: [],
      importBar: () => 'The layer db may not import ui.',
    })
    expect(check(BASE, { 'src/b.js': js('again') }, {}, [walls])).toMatchObject([
      {
        fix: 'The layer db may not import ui. So move `retry` to a layer that both files may import, and call it from both.',
      },
    ])
  })
})

describe('code/unused', () => {
  const check = findingsOf('code/unused')
  const said = (...args) => check(...args).map(({ file, message }) => `${file}: ${message}`)
  const APP = {
    'package.json': { private: true, bin: 'src/main.js' },
    'src/main.js': "import { tax, vat } from './tax.js'\nconsole.log(tax(), vat)\n",
    'src/tax.js': 'export const tax = () => 1\nexport const vat = 2\n',
  }
  const GO = {
    'go.mod': 'module x.org/m\n',
    'main.go': 'package main\n\nfunc main() { help() }\n',
    'help.go': 'package main\n\n// help helps.\nfunc help() {}\n',
  }
  const CARGO = { 'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\n' }

  it('takes source in a folder named changelog for a user, and a changelog for none', () => {
    const base = { 'package.json': '{ "private": true }\n', 'src/changelog/index.js': '', 'CHANGELOG.md': '' }
    const added = { 'src/bump.js': 'export const bump = 1\n' }
    expect(check(base, { ...added, 'src/changelog/index.js': "import { bump } from '../bump.js'\nbump()\n" })).toEqual(
      [],
    )
    expect(check(base, { ...added, 'CHANGELOG.md': 'Added `bump`.\n' })).toMatchObject([{ file: 'src/bump.js' }])
  })

  it('leaves the public modules of a typed Python library', () => {
    const base = { 'shop/__init__.py': '', 'shop/py.typed': '' }
    const text = 'def discount(net):\n    return net\n'
    expect(check(base, { 'shop/prices.py': text })).toEqual([])
    expect(check(base, { 'shop/_prices.py': text })).toMatchObject([{ file: 'shop/_prices.py' }])
  })

  it.each([
    ['src/tax.js: `fee` is new', APP, { 'src/tax.js': `${APP['src/tax.js']}export function fee() { return fee }\n` }],
    [
      'src/tax.js: `vat` loses its last user',
      APP,
      { 'src/main.js': "import { tax } from './tax.js'\nconsole.log(tax())\n" },
    ],
    ['src/tax.js: This file loses its last user', APP, { 'src/main.js': 'console.log(1)\n' }],
    ['src/Price-tag.jsx: This file is new', APP, { 'src/Price-tag.jsx': 'export default function Tag() {}\n' }],
    ['a.py: `_fee` is new', { 'a.py': 'print(1)\n' }, { 'a.py': 'def _fee():\n    pass\nprint(1)\n' }],
    ['help.go: `help` loses its last user', GO, { 'main.go': 'package main\n\nfunc main() {}\n' }],
    [
      'src/main.rs: `fee` is new',
      { ...CARGO, 'src/main.rs': 'fn main() {}\n' },
      { 'src/main.rs': 'fn main() {}\npub fn fee() {}\n' },
    ],
    [
      'A.java: `fee` is new',
      { 'A.java': 'public class A {\n}\n' },
      { 'A.java': 'public class A {\n  private int fee() { return 1; }\n}\n' },
    ],
  ])('reports %s', (says, base, head) => {
    expect(said(base, head)).toEqual([expect.stringContaining(says)])
  })

  const commands = (...names) =>
    Object.fromEntries(names.map((name) => [`src/commands/${name}.js`, `export const run_${name} = 1\n`]))
  const tools = (...names) =>
    Object.fromEntries(names.map((name) => [`app/${name}.py`, `def register_${name}_tools():\n    pass\n`]))
  it.each([
    [
      'an export that was unused before',
      { ...APP, 'src/tax.js': `${APP['src/tax.js']}export const old = 1\n` },
      { 'src/tax.js': `${APP['src/tax.js']}export const old = 2\n` },
    ],
    [
      'a name that a test uses',
      APP,
      { 'src/tax.js': `${APP['src/tax.js']}export const fee = 1\n`, 'test/a.js': 'fee\n' },
    ],
    [
      'what an entry re-exports whole',
      { 'package.json': { exports: './dist/index.js' }, 'src/index.ts': "export * from './a.js'\n", 'src/a.ts': '' },
      { 'src/a.ts': 'export const fee = 1\n' },
    ],
    [
      'a call on a line that starts with a star',
      GO,
      { 'uri.go': 'package main\n\nfunc parse() {}\n\nfunc (u *U) Set() {\n\t*u = parse()\n}\n' },
    ],
    ['a route', APP, { 'app/cart/route.js': 'export function GET() {}\n' }],
    ['a folder of commands', { ...APP, ...commands('aa', 'bb') }, commands('cc')],
    ['a function that is found by its pattern', tools('aa', 'bb'), tools('cc')],
    ['a decorated function', {}, { 'a.py': '@app.get("/")\ndef home():\n    pass\n' }],
    ["a Go library's exported function", GO, { 'tax/tax.go': 'package tax\n\nfunc Fee() {}\n' }],
    ["a crate's public function", { ...CARGO, 'src/lib.rs': '\n' }, { 'src/lib.rs': 'pub fn fee() {}\n' }],
  ])('is silent on %s', (_, base, head) => {
    expect(said(base, head)).toEqual([])
  })

  it('lists what stands', () => {
    expect(said({ ...APP, 'src/tax.js': `${APP['src/tax.js']}export const old = 1\n` }, {}, { all: true })).toEqual([
      'src/tax.js: `old` has no user.',
    ])
  })
})

describe('code/dependency', () => {
  const said = (...args) => findingsOf('code/dependency')(...args).map(({ message }) => message)
  const npm = (dependencies, more) => ({ 'package.json': { dependencies, ...more } })
  const project = (...names) => ({
    'pyproject.toml': `[project]\nname = "shop"\ndependencies = ${JSON.stringify(names)}\n`,
  })
  const USE = { 'a.js': "import 'zod'\n" }
  const PY = { ...project('httpx>=0.27'), 'shop/__init__.py': '', 'shop/a.py': 'import httpx\n' }
  const CARGO = { 'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\n', 'src/lib.rs': '\n' }

  it.each([
    ['left-pad is used by nothing', npm({}), npm({ 'left-pad': '^1' })],
    ['zod accepts any version', { ...USE, ...npm({ zod: '^4' }) }, npm({ zod: 'latest' })],
    [
      'zod is missing from pnpm-lock.yaml',
      { ...npm({}), 'pnpm-lock.yaml': 'packages:\n  zod-form@1.0.0: {}\n' },
      { ...USE, ...npm({ zod: '^4' }) },
    ],
    ['provides fast_retry', PY, { 'shop/b.py': 'import json\nfrom fast_retry import again\n' }],
    ['provides httpx', PY, project()],
    [
      'provides github.com/a/retry',
      { 'go.mod': 'module x.org/m\n\ngo 1.22\n' },
      { 'a.go': 'package m\n\nimport (\n\t"fmt"\n\t"github.com/a/retry"\n)\n' },
    ],
    ['provides fast_retry', CARGO, { 'src/lib.rs': 'use fast_retry::again;\n' }],
  ])('reports: %s (%#)', (says, base, head) => {
    expect(said(base, head)).toEqual([expect.stringContaining(says)])
  })

  it.each([
    ['an old fault', npm({ 'left-pad': '*' }), { ...USE, ...npm({ 'left-pad': '*', zod: '^4' }) }],
    ['a tool', npm({}), npm({}, { devDependencies: { prettier: '^3' } })],
    ['what a script runs', npm({}), npm({ serve: '^14' }, { scripts: { start: 'serve out' } })],
    [
      "another package's peer",
      npm({}),
      {
        ...npm({ preact: '^10' }),
        'package-lock.json': {
          packages: { 'node_modules/preact': {}, 'node_modules/a': { peerDependencies: { preact: '*' } } },
        },
      },
    ],
    [
      'a package that is imported under another name',
      PY,
      { ...project('httpx>=0.27', 'PyYAML>=6'), 'shop/b.py': 'import yaml\n' },
    ],
    [
      'a bound on what another package needs',
      PY,
      {
        ...project('httpx>=0.27', 'anyio>=4'),
        'uv.lock': 'name = "anyio"\n    { name = "anyio" },\nname = "httpx"\n    { name = "anyio" },\n',
      },
    ],
    [
      "a member's stale lock file",
      { 'yarn.lock': 'zod@^4:\n', 'a/yarn.lock': '\n', 'a/package.json': {} },
      { 'a/package.json': { dependencies: { zod: '^4' } }, 'a/a.js': "import 'zod'\n" },
    ],
    ['a package that is asked for first', PY, { 'shop/b.py': 'if find_spec("ujson"):\n    import ujson\n' }],
    [
      "a plugin's own requirement",
      PY,
      { 'shop/slack/plugin.py': 'REQUIRES = ["slack-sdk>=3"]\n', 'shop/slack/run.py': 'import slack_sdk\n' },
    ],
    [
      'what a bundled member of the workspace needs',
      {
        'package.json': { workspaces: ['*'] },
        'core/package.json': { name: 'core', dependencies: { zod: '^4' } },
        'cli/package.json': { devDependencies: { core: 'workspace:*' } },
      },
      { 'cli/package.json': { dependencies: { zod: '^4' }, devDependencies: { core: 'workspace:*' } } },
    ],
    ['an optional import', PY, { 'shop/b.py': 'try:\n    import ujson\nexcept ImportError:\n    pass\n' }],
  ])('is silent on %s', (_, base, head) => {
    expect(said(base, head)).toEqual([])
  })
})
