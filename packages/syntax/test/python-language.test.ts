import { Repository } from '@jidoka/core/engine'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { python } from '../src/languages/python/index.js'

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']))
const lines = (...all) => `${all.join('\n')}\n`
const project = (name, ...dependencies) =>
  lines('[project]', `name = "${name}"`, `dependencies = ${JSON.stringify(dependencies)}`)

function snapshotOf(files) {
  const repo = new TestRepo().write(files)
  return new Repository(repo.top, { env: repo.env }).workingTree()
}

const importsIn = (text) => snapshotOf({ 'a.py': text }).facts(python.imports, 'a.py')
const brief = (one) => [one.specifier, ...one.names, one.kind, one.optional && 'optional', one.reexport && 'reexport']
const briefsIn = (text) => importsIn(text).map((one) => brief(one).filter(Boolean).join(' '))
const taking = (written) => ({ specifier: written.split(' ')[0], names: [written.split(' ')[1] ?? '*'] })

/** Each `module` or `module name` must lead to a path, or to `kind` or `kind name`. */
function expectRoutes(snapshot, from, routes) {
  const found = Object.keys(routes).map((written) => {
    const to = python.resolve(snapshot, from, taking(written))
    return [written, to.kind === 'file' ? to.path : [to.kind, to.name].filter(Boolean).join(' ')]
  })
  expect(Object.fromEntries(found)).toEqual(routes)
}

it('reads each form of import, and when it runs', () => {
  const text = `"""
import prose
"""
from __future__ import annotations
import a.b, c as d  # import comment
from .. import (e,
    f as g)
from .h import *
from i import j as j, k
if t.TYPE_CHECKING:
    x = 1
    import typed
elif x:
    import second
else:
    import untyped
if not TYPE_CHECKING:
    pass
else:
    import typed_too
class A:
    import in_class
    @decorated
    async def run(self,
):
        s = 'import \\' nothing'
        from late import one
        importlib.import_module("plug.in")
        importlib.import_module(".near", package=__package__)
        importlib.import_module(f"plug.{s}")
if __name__ == '__main__': import cli
with suppress(ImportError):
    import quiet
try:
    import strict
except KeyError:
    pass
__all__ = ['k']
try:
    import fast
    x = 1
except (OSError, ImportError):
    fast = None
`
  expect(briefsIn(text)).toEqual([
    '__future__ annotations eager',
    'a.b * eager',
    'c * eager',
    '.. e eager',
    '.. f eager',
    '.h * eager',
    'i j eager reexport',
    'i k eager reexport',
    'typed * type',
    'second * eager',
    'untyped * eager',
    'typed_too * type',
    'in_class * eager',
    'late one lazy',
    'plug.in * lazy',
    '.near * lazy',
    'cli * lazy',
    'quiet * eager optional',
    'strict * eager',
    'fast * eager optional',
  ])
})

it('keeps its places with CRLF, a byte-order mark, non-ASCII text and a syntax error', () => {
  const text =
    '\ufeffs = "é😀"; import a\r\nx = = 1\r\ndef größe():\r\n    from b import ü\r\nimport c\r\ndef broken(:\r\n'
  const snapshot = snapshotOf({ 'a.py': text })
  expect(snapshot.facts(python.imports, 'a.py').map(({ specifier, at }) => [specifier, at])).toEqual([
    ['a', { line: 1, column: 19, endLine: 1, endColumn: 20 }],
    ['b', { line: 4, column: 19, endLine: 4, endColumn: 20 }],
    ['c', { line: 5, column: 8, endLine: 5, endColumn: 9 }],
  ])
  const { range, at } = snapshot.facts(python.declarations, 'a.py').find(({ name }) => name === 'größe')
  expect(snapshot.text('a.py').slice(...range)).toBe('def größe():\n    from b import ü')
  expect(at).toEqual({ line: 3, column: 5, endLine: 3, endColumn: 10 })
})

it('resolves modules in a src layout', () => {
  const snapshot = snapshotOf({
    'pyproject.toml': project('shop', 'openai'),
    '.gitignore': 'local.py\n*.so\n',
    ...empty('src/shop/__init__.py', 'src/shop/db/__init__.py', 'src/shop/db/row.py', 'src/shop/fast.pyi'),
    ...empty(
      'src/shop/ui/view.py',
      'src/shop/ui/json.py',
      'src/shop/ui/openai.py',
      'src/shop/cy.pyx',
      'alembic/env.py',
    ),
  })
  expectRoutes(snapshot, 'src/shop/ui/view.py', {
    'shop.db': 'src/shop/db/__init__.py',
    'shop.db row': 'src/shop/db/row.py',
    'shop.db Row': 'src/shop/db/__init__.py',
    '..db.row Row': 'src/shop/db/row.py',
    '. json': 'src/shop/ui/json.py',
    '.. fast': 'src/shop/fast.pyi',
    'shop.ui': 'unseen',
    'shop.cy': 'unseen',
    'shop.local': 'unseen',
    'shop._version': 'unseen',
    'shop.gone': 'missing',
    '. gone': 'missing',
    'json.decoder': 'builtin json.decoder',
    'openai.types': 'package openai',
    'ui.widgets': 'package ui',
    'alembic op': 'package alembic',
  })
})

it('resolves workspaces, namespaces, renamed packages and the siblings of scripts', () => {
  const snapshot = snapshotOf({
    'app/pyproject.toml': project('app', 'acme-core', 'requests'),
    'core/pyproject.toml': project('acme-core') + lines('[tool.setuptools.packages.find]', 'where = ["lib"]'),
    'old/setup.cfg': lines('[options]', 'package_dir =', '  legacy = code'),
    'app/tools/run.py': 'if __name__ == "__main__": pass\n',
    ...empty('core/lib/acme/core/__init__.py', 'core/lib/requests.py', 'app/acme/app/main.py', 'old/code/a.py'),
    ...empty('app/tools/helper.py', 'app/tools/random.py', 'app/tools/sys.py'),
  })
  expectRoutes(snapshot, 'app/tools/run.py', {
    'acme core': 'core/lib/acme/core/__init__.py',
    'acme.app.main': 'app/acme/app/main.py',
    helper: 'app/tools/helper.py',
    random: 'app/tools/random.py',
    sys: 'builtin sys',
    requests: 'package requests',
  })
  expectRoutes(snapshot, 'app/tools/random.py', { random: 'builtin random' })
  expectRoutes(snapshot, 'old/code/b.py', { 'legacy.a': 'old/code/a.py' })
  expect(python.homeOf(snapshot, 'app/tools/run.py')).toBe('app')
  const lineFor = (file) => python.importLine(snapshot, 'app/acme/app/main.py', file, 'f')
  expect(lineFor('core/lib/acme/core/__init__.py')).toBe('from acme.core import f')
  expect(lineFor('core/lib/requests.py')).toBeUndefined()
  expect(lineFor('app/acme/app/main.py')).toBe('')
})

it('follows re-exports through aliases, stars and cycles', () => {
  const snapshot = snapshotOf({
    'p/__init__.py': lines('from .a import A as B', 'from .q import *', 'from .run import run', 'OWN = 1'),
    'p/q/__init__.py': lines('from .c import *', 'from .d import *', 'from .. import *'),
    'p/a.py': lines('from .q.c import C', 'class A: ...'),
    'p/q/c.py': 'class C: ...\n',
    'p/q/d.py': 'class D: ...\n',
    'p/run.py': 'def run(): ...\n',
  })
  const origins = (written) => python.originsOf(snapshot, 'main.py', taking(written))
  expect(['p B', 'p D', 'p OWN', 'p run', 'p.a'].map(origins)).toEqual(
    ['p/a.py', 'p/q/d.py', 'p/__init__.py', 'p/run.py', 'p/a.py'].map((path) => [path]),
  )
})

it('lists declarations, and knows which are used without being named', () => {
  const text = `LIMIT: int = 1
if x:
    def _hidden():
        def inner(): ...
@app.get('/')
def route(): ...
class Plain:
    size = 1
    def __len__(self): ...
    @staticmethod
    def make(): ...
class Child(Base):
    def hook(self): ...
type Id = int
`
  const found = snapshotOf({ 'a.py': text }).facts(python.declarations, 'a.py')
  expect(found.map((one) => [one.name, one.kind, one.isExported, one.isImplicitlyUsed ?? false])).toEqual([
    ['LIMIT', 'value', true, false],
    ['_hidden', 'function', false, false],
    ['route', 'function', true, true],
    ['Plain', 'type', true, false],
    ['__len__', 'method', false, true],
    ['make', 'method', true, false],
    ['Child', 'type', true, true],
    ['hook', 'method', true, true],
    ['Id', 'type', true, false],
  ])
})

it('knows what is public', () => {
  const snapshot = snapshotOf({
    'pyproject.toml': project('shop') + lines('[project.scripts]', 'shop = "shop.cli:run"'),
    'src/shop/api.py': lines('def a(): ...', '__all__ = ["a"]', '__all__ += ["b"]'),
    'src/shop/admin.py': 'from django.contrib import admin\n',
    ...empty('src/shop/cli.py', 'src/shop/models.py', 'src/shop/conftest.py'),
  })
  const isPublic = (pair) => python.isPublic(snapshot, `src/shop/${pair.split(' ')[0]}.py`, pair.split(' ')[1])
  const all = ['api a', 'api b', 'api c', 'cli run', 'cli other', 'admin A', 'models A', 'conftest a']
  expect(all.filter(isPublic)).toEqual(['api a', 'api b', 'cli run', 'admin A', 'conftest a'])
})

it('reads dependencies from each kind of manifest', () => {
  const snapshot = snapshotOf({
    'pyproject.toml':
      project('shop', 'PyYAML>=6', "httpx[http2] ; python_version > '3'", 'member') +
      lines('[dependency-groups]', 'dev = ["rich", { include-group = "x" }]'),
    'uv.lock': lines('[[package]]', 'name = "pyyaml"', '[[package]]', 'name = "rich"'),
    'm/pyproject.toml': lines(
      '[tool.poetry]',
      'name = "member"',
      '[tool.poetry.dependencies]',
      'python = "*"',
      'x = "*"',
    ),
    'r/requirements.txt': lines('# note', '-e .', 'flask==3 # why', 'git+https://example.com/a.git', 'gunicorn'),
    's/setup.cfg': lines('[options]', 'install_requires =', '  attrs>=1'),
  })
  const read = (path) => python.packages.dependenciesOf(snapshot, path)
  const flagsIn = (path) => read(path).map((one) => `${one.name} ${one.isUnbounded} ${one.isIndirect}`)
  expect(flagsIn('pyproject.toml')).toEqual(['PyYAML false false', 'httpx true false', 'rich true true'])
  expect(flagsIn('m/pyproject.toml')).toEqual(['x true false'])
  expect(flagsIn('r/requirements.txt')).toEqual(['flask false false', 'gunicorn true true'])
  expect(flagsIn('s/setup.cfg')).toEqual(['attrs false false'])
  expect(read('pyproject.toml')[0].needles).toContain('yaml')
  const locksOf = (path) => read(path).map((one) => python.packages.lockWithout(snapshot, path, one))
  expect(locksOf('pyproject.toml')).toEqual([undefined, 'uv.lock', undefined])
  expect(locksOf('m/pyproject.toml')).toEqual([undefined])
})

it('names the manifest that lacks a package, only where it can tell', () => {
  const snapshot = snapshotOf({
    'a/pyproject.toml': project('a', 'Pillow', 'python-dotenv', 'google-cloud-storage'),
    'a/poetry.lock': lines('[[package]]', 'name = "anyio"'),
    'a/inline.py': lines('# /// script', '# dependencies = ["numpy"]', '# ///'),
    'b/pyproject.toml': lines('[project]', 'name = "b"', 'dynamic = ["dependencies"]'),
    'c/requirements.txt': 'flask\n',
    ...empty('a/x.py', 'a/examples/x.py', 'b/x.py', 'c/x.py', 'c/setup.py'),
  })
  const lacking = (file, name) => python.packages.manifestWithout(snapshot, file, name)
  expect(['PIL', 'dotenv', 'google', 'anyio', 'numpy'].filter((name) => lacking('a/x.py', name))).toEqual(['numpy'])
  expect(lacking('a/x.py', 'numpy')).toBe('a/pyproject.toml')
  expect(['a/inline.py', 'a/examples/x.py', 'b/x.py', 'c/x.py'].filter((file) => lacking(file, 'numpy'))).toEqual([])
})
