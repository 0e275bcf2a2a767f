import { Repository } from '@jidoka/core/engine'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { go } from '../src/languages/index.js'

function snapshotOf(files) {
  const repo = new TestRepo().write(files)
  return new Repository(repo.top, { env: repo.env }).workingTree()
}

/** Each import path must lead to some files, or to `kind` or `kind name`. */
function expectRoutes(snapshot, from, routes) {
  const found = Object.keys(routes).map((specifier) => {
    const to = go.resolve(snapshot, from, { specifier })
    return [specifier, to.kind === 'file' ? to.files.join(' ') : [to.kind, to.name ?? []].flat().join(' ')]
  })
  expect(Object.fromEntries(found)).toEqual(routes)
}

const MODULE = { 'go.mod': 'module x.io/shop\n\ngo 1.22\n' }

it('reads imports of every form, and none from comments or strings', () => {
  const snapshot = snapshotOf({
    'a.go':
      '/*\nfunc Example() {}\nimport "no"\n*/\npackage a\n// const int n;\nimport "C"\nimport (\n\t. "x.io/type"\n\t_ `embed`\n\th "net/http"\n)\nvar s = `\nimport "no"`\n',
    'gen.go': '//go:build ignore\n\npackage main\nimport "os"\n',
  })
  const found = snapshot.facts(go.imports, 'a.go')
  expect(found.map(({ specifier }) => specifier)).toEqual(['C', 'x.io/type', 'embed', 'net/http'])
  expect(found[0]).toEqual({
    specifier: 'C',
    kind: 'eager',
    names: ['*'],
    at: { line: 7, column: 8, endLine: 7, endColumn: 11 },
  })
  expect(snapshot.facts(go.imports, 'gen.go')).toMatchObject([{ specifier: 'os', optional: true }])
})

it('keeps its places after a byte-order mark, CRLF and non-ASCII text, and survives a syntax error', () => {
  const snapshot = snapshotOf({
    'a.go': '\uFEFFpackage a\r\n/* é😀 */ import "os"\r\nfunc Größe() {}\r\nfunc broken( {\r\n',
  })
  expect(snapshot.facts(go.imports, 'a.go')).toMatchObject([
    { specifier: 'os', at: { line: 2, column: 18, endColumn: 22 } },
  ])
  const [{ name, at, range }] = snapshot.facts(go.declarations, 'a.go')
  expect([name, at.line, at.column, snapshot.text('a.go').slice(...range)]).toEqual(['Größe', 3, 6, 'func Größe() {}'])
})

it('resolves within a module, and tells what lies outside it', () => {
  const snapshot = snapshotOf({
    'go.mod':
      'module "x.io/shop" // ours\nrequire (\n\ty.io/lib v1.0.0\n\ty.io/lib/v2 v2.0.0\n\tx.io/shop/api v1.0.0\n)\nreplace y.io/fork v1.0.0 => ./fork\nreplace (\n\ty.io/out => ../out\n)\n',
    '.gitignore': '/gen\n',
    ...Object.fromEntries(
      [
        'shop',
        'db/b',
        'db/a',
        'db/a_test',
        'db/_old',
        'db/internal/x/x',
        'api/api',
        'tools/t',
        'fork/p/p',
        'vendor/y.io/lib/l',
      ].map((name) => [`${name}.go`, '']),
    ),
    'api/go.mod': 'module x.io/shop/api',
    'tools/go.mod': 'module x.io/shop/tools',
    'fork/go.mod': 'module y.io/fork',
    'pb/a.proto': '',
  })
  expectRoutes(snapshot, 'cmd/main.go', {
    'x.io/shop': 'shop.go',
    'x.io/shop/db': 'db/a.go db/b.go',
    'x.io/shop/db/internal/x': 'db/internal/x/x.go',
    'x.io/shop/gone': 'missing',
    'x.io/shop/gen/a': 'unseen',
    'x.io/shop/pb': 'unseen',
    'x.io/shop/api': 'package x.io/shop/api',
    'x.io/shop/tools': 'package x.io/shop/tools',
    'x.io/shop/v2/db': 'package x.io/shop/v2/db',
    'x.io/shopping': 'package x.io/shopping',
    'y.io/lib': 'package y.io/lib',
    'y.io/lib/v2/sub': 'package y.io/lib/v2',
    'y.io/fork/p': 'fork/p/p.go',
    'y.io/out': 'unseen',
    'net/http': 'builtin net/http',
    C: 'builtin C',
  })
  expect(go.homeOf(snapshot, 'api/api.go')).toBe('api')
})

it('joins the members of a workspace, and only those', () => {
  const snapshot = snapshotOf({
    'go.work': 'go 1.22\nuse (\n\t./a\n\t./b\n)\n',
    'a/go.mod': 'module app',
    'a/ui/ui.go': '',
    'b/go.mod': 'module x.io/b/v3',
    'b/b.go': '',
    'c/go.mod': 'module x.io/c',
  })
  expectRoutes(snapshot, 'a/a.go', { 'x.io/b/v3': 'b/b.go', 'app/ui': 'a/ui/ui.go' })
  expectRoutes(snapshot, 'c/c.go', { 'x.io/b/v3': 'package x.io/b/v3' })
})

it.each([
  ['"x.io/shop/go-db"\nvar r db.Row', ['row']],
  ['d "x.io/shop/go-db"\nvar r = d.Open().Row', ['open']],
  ['. "x.io/shop/go-db"\nvar r = Open()', ['open']],
  ['_ "x.io/shop/go-db"', ['open', 'row']],
])('finds the files behind import %s', (code, names) => {
  const snapshot = snapshotOf({
    ...MODULE,
    'a.go': `package a\nimport ${code}\n`,
    'go-db/gen.go': '//go:build ignore\n\npackage main\ntype Row int\n',
    'go-db/open.go': 'package db\nfunc Open() Row { return 0 }\n',
    'go-db/row.go': 'package db\ntype Row int\nfunc (Row) Open() {}\n',
  })
  const [one] = snapshot.facts(go.imports, 'a.go')
  expect(go.originsOf(snapshot, 'a.go', one)).toEqual(names.map((name) => `go-db/${name}.go`))
})

it('lists declarations, and marks those that are used without a name', () => {
  const snapshot = snapshotOf({
    'a.go':
      'package a\nvar (\n\ta, B = 1, 2\n\t_ = 3\n)\nconst (\n\tc = iota\n\td\n)\nconst e, f = 1, 2\ntype (\n\tT struct{}\n\tU = T\n)\nfunc (T) m() {}\nfunc init() { var local int }\n//export cb\nfunc cb() {}\nfunc TestA() {}\nfunc Testify() {}\n',
  })
  const found = snapshot.facts(go.declarations, 'a.go')
  expect(
    found.map(({ kind, name, isImplicitlyUsed }) => `${kind} ${name}${isImplicitlyUsed ? '!' : ''}`).join(', '),
  ).toBe(
    'value a, value B, value c!, value d!, value e, value f, type T, type U, method m!, function init!, function cb!, function TestA!, function Testify',
  )
  expect(found.every(({ isExported }) => isExported)).toBe(true)
})

it('knows who may use a name, and offers no import that would not compile', () => {
  const snapshot = snapshotOf({
    ...MODULE,
    'cmd/main.go': 'package main\n',
    'db/db.go': 'package db\n',
    'db/more.go': 'package db\n',
    'db/db_test.go': 'package db_test\n',
    'db/internal/x/x.go': 'package x\n',
    'ui/ui.go': 'package ui\nimport "x.io/shop/mid"\n',
    'mid/mid.go': 'package mid\nimport "x.io/shop/db"\n',
  })
  expect(['db/db.go', 'cmd/main.go', 'db/internal/x/x.go'].filter((file) => go.isPublic(snapshot, file, 'A'))).toEqual([
    'db/db.go',
  ])
  expect(go.isPublic(snapshot, 'db/db.go', 'a')).toBe(false)
  const line = (from, file, name = 'A') => go.importLine(snapshot, from, file, name)
  expect(line('db/more.go', 'db/db.go', 'a')).toBe('')
  expect(line('db/db_test.go', 'db/db.go')).toBe('import "x.io/shop/db"')
  expect(line('db/db.go', 'db/internal/x/x.go')).toBe('import "x.io/shop/db/internal/x"')
  expect(line('ui/ui.go', 'db/internal/x/x.go')).toBeUndefined()
  expect(line('ui/ui.go', 'db/db.go', 'a')).toBeUndefined()
  expect(line('db/db.go', 'ui/ui.go')).toBeUndefined()
})

it('holds go.mod against go.sum and against imports', () => {
  const snapshot = snapshotOf({
    'go.mod':
      'module x.io/shop\r\ngo 1.24.0\r\ntool y.io/tool/cmd\r\nrequire (\r\n\ty.io/a v1.0.0\r\n\ty.io/b v1.1.0 // indirect\r\n\ty.io/tool v1.0.0\r\n\ty.io/own v0.0.0\r\n\ty.io/old v1.0.0\r\n)\r\nreplace y.io/own => ./own\r\nreplace y.io/old => y.io/new v1.0.0\r\n',
    'go.sum': 'y.io/a v1.0.0 h1:x\ny.io/b v1.0.0/go.mod h1:x\ny.io/tool v1.0.0/go.mod h1:x\n',
    'a.go': 'package a\n',
    'gen.go': '//go:build ignore\n\npackage main\n',
    'testdata/a.go': 'package a\n',
  })
  const { dependenciesOf, lockWithout, manifestWithout } = go.packages
  expect(
    dependenciesOf(snapshot, 'go.mod').map((one) => [one.name, one.isIndirect, lockWithout(snapshot, 'go.mod', one)]),
  ).toEqual([
    ['y.io/a', false, undefined],
    ['y.io/b', true, 'go.sum'],
    ['y.io/tool', true, undefined],
    ['y.io/old', false, undefined],
  ])
  expect(manifestWithout(snapshot, 'a.go', 'y.io/a')).toBeUndefined()
  expect(['a.go', 'gen.go', 'testdata/a.go'].map((file) => manifestWithout(snapshot, file, 'y.io/c'))).toEqual([
    'go.mod',
    undefined,
    undefined,
  ])
})
