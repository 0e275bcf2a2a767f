import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import plugin from '../src/index.js'

const layers = (ui, db, more = {}) => ({
  'jidoka.json': {
    layers: [
      { name: 'ui', files: [ui].flat(), ...more.ui },
      { name: 'db', files: [db].flat(), ...more.db },
    ],
  },
})
const check = (base, head, options) => new TestRepo(base).write(head).check(plugin, options).findings
const said = (base, head, options) =>
  check(base, head, options).map(({ severity, message }) => `${severity}: ${message}`)

const PYTHON = {
  ...layers('src/shop/ui/**', 'src/shop/db/**', { db: { deny: ['sqlite3', 'httpx.auth'] } }),
  'src/shop/__init__.py': 'from shop.ui.view import VIEW\nfrom shop.db.rows import ROWS\n',
  'src/shop/ui/__init__.py': '',
  'src/shop/db/__init__.py': '',
  'src/shop/ui/view.py': 'VIEW = 1\n',
  'src/shop/db/rows.py': 'ROWS = 1\n',
}
const GO = {
  ...layers('ui/**', 'db/**', { db: { deny: ['net/http'] } }),
  'go.mod': 'module example.com/shop\n',
  'ui/a.go': 'package ui\n\nconst A = 1\n',
  'ui/view.go': 'package ui\n\nconst View = 1\n',
  'db/rows.go': 'package db\n\nconst Rows = 1\n',
}
const go = (name, path, use) => `package ${name}\n\nimport "${path}"\n\nvar X = ${use}\n`
const RUST = {
  ...layers('src/ui/**', 'src/db/**', { db: { deny: ['std::net'] } }),
  'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\n',
  'src/lib.rs': 'pub mod db;\npub mod ui;\npub use db::ROWS;\npub use ui::VIEW;\n',
  'src/ui/mod.rs': 'pub const VIEW: u8 = 1;\n',
  'src/db/mod.rs': 'pub const ROWS: u8 = 1;\n',
}
const java = (folder, name, body = '') => ({
  [`src/main/java/shop/${folder}/${name}.java`]: `package shop.${folder};\npublic class ${name} { ${body} }\n`,
})
const JAVA = {
  ...layers('**/shop/ui/**', '**/shop/db/**', { db: { deny: ['java.sql'] } }),
  ...java('ui', 'View'),
  ...java('db', 'Rows'),
}

describe('layers/direction', () => {
  it.each([
    ['imports src/shop/ui/view.py of ui', PYTHON, { 'src/shop/db/a.py': 'def f():\n    from ..ui import view\n' }],
    ['imports src/shop/ui/view.py of ui', PYTHON, { 'src/shop/db/a.py': '\ufefffrom shop import VIEW\r\n' }],
    ['imports sqlite3, which is denied', PYTHON, { 'src/shop/db/a.py': 'import sqlite3.dbapi2\n' }],
    ['imports httpx.auth, which is denied', PYTHON, { 'src/shop/db/a.py': 'from httpx.auth import Basic\n' }],
    ['imports ui of ui', GO, { 'db/a.go': go('db', 'example.com/shop/ui', 'ui.View') }],
    ['imports net/http, which is denied', GO, { 'db/a.go': go('db', 'net/http/pprof', 'pprof.Index') }],
    ['imports src/ui/mod.rs of ui', RUST, { 'src/db/mod.rs': 'pub const ROWS: u8 = crate::VIEW;\n' }],
    [
      'imports std::net, which is denied',
      RUST,
      { 'src/db/mod.rs': 'use std::{net::TcpStream};\npub const ROWS: u8 = 1;\n' },
    ],
    ['shop/ui/View.java of ui', JAVA, java('db', 'Rows', 'shop.ui.View view;')],
    ['imports java.sql, which is denied', JAVA, java('db', 'Rows', 'java.sql.Date day;')],
  ])('blocks: %s (%#)', (says, base, head) => {
    expect(said(base, head)).toEqual([expect.stringMatching(/^error/)])
    expect(said(base, head)[0]).toContain(says)
  })

  it.each([
    [
      'what the root passes on from its own layer',
      PYTHON,
      { 'src/shop/db/a.py': 'def f():\n    from shop import ROWS\n' },
    ],
    ['a test', PYTHON, { 'src/shop/db/test_rows.py': 'from shop.ui import view\n' }],
    ['a test', GO, { 'db/rows_test.go': go('db_test', 'example.com/shop/ui', 'ui.View') }],
    [
      'tests inside the file',
      RUST,
      { 'src/db/mod.rs': 'pub const ROWS: u8 = 1;\n#[cfg(test)]\nmod tests { use crate::ui::VIEW; }\n' },
    ],
    [
      'a module that is only declared',
      { ...RUST, ...layers('src/ui/**', ['src/db/**', 'src/lib.rs']), 'src/lib.rs': 'pub mod db;\n' },
      { 'src/lib.rs': 'pub mod db;\npub mod ui;\n' },
    ],
  ])('is silent on %s (%#)', (_, base, head) => {
    expect(said(base, head)).toEqual([])
  })

  it('lets an old breach stand while the package that it imports gains a first file, or moves', () => {
    const base = { ...GO, 'db/a.go': go('db', 'example.com/shop/ui', 'ui.View') }
    expect(said(base, { 'ui/0.go': 'package ui\n', 'db/a.go': `${base['db/a.go']}// More.\n` })).toEqual([])
    const moved = {
      'ui/a.go': null,
      'ui/view.go': null,
      'ui/web/a.go': GO['ui/a.go'],
      'ui/web/view.go': GO['ui/view.go'],
    }
    expect(said(base, { ...moved, 'db/a.go': go('db', 'example.com/shop/ui/web', 'ui.View') })).toEqual([])
  })

  it("judges a Go import by the file that declares what it takes, where a package's files lie in two layers", () => {
    const base = { ...GO, ...layers('ui/view.go', ['db/**', 'ui/a.go']) }
    expect(said(base, { 'db/a.go': go('db', 'example.com/shop/ui', 'ui.A') })).toEqual([])
    expect(said(base, { 'db/a.go': go('db', 'example.com/shop/ui', 'ui.View') })).toEqual([
      expect.stringContaining('ui/view.go'),
    ])
  })

  it.each([
    [
      'vite.config.ts',
      "import { fileURLToPath } from 'node:url'\nexport default { resolve: { alias: { screens: fileURLToPath(new URL('./src/ui', import.meta.url)) } } }",
    ],
    [
      'vite.config.js',
      "import path from 'path'\nexport default () => ({ resolve: { alias: [{ find: 'screens', replacement: path.resolve(__dirname, 'src/ui') }] } })",
    ],
    ['nuxt.config.ts', "export default defineNuxtConfig({ alias: { screens: './src/ui' } })"],
  ])('follows an alias that only %s knows (%#)', (name, config) => {
    const base = { ...layers('src/ui/**', 'src/db/**'), 'src/ui/view.ts': '', 'src/db/a.ts': '' }
    const upward = { 'src/db/a.ts': "import 'screens/view'\n" }
    expect(said({ ...base, [name]: config }, upward)).toEqual([expect.stringContaining('src/ui/view.ts of ui')])
    expect(said({ ...base, ...upward, [name]: 'export default {}' }, { [name]: config })).toEqual([
      expect.stringContaining('src/ui/view.ts of ui'),
    ])
  })
})

it('holds Python to the entry of a layer', () => {
  const base = {
    ...PYTHON,
    ...layers('src/shop/ui/**', 'src/shop/db/**', { db: { entry: ['src/shop/db/__init__.py'] } }),
    'src/shop/__init__.py': '',
    'src/shop/db/__init__.py': 'from .rows import ROWS\n',
  }
  expect(check(base, { 'src/shop/ui/a.py': 'from shop.db import ROWS\n' })).toEqual([])
  expect(check(base, { 'src/shop/ui/a.py': 'from shop.db.rows import ROWS\n' })).toMatchObject([
    { rule: 'layers/entry', fix: expect.stringContaining('src/shop/db/__init__.py') },
  ])
})

describe('layers/cycle', () => {
  const base = { 'shop/__init__.py': '', 'shop/a.py': 'from shop.b import B\nA = 1\n', 'shop/b.py': 'B = 1\n' }
  it.each([
    ['from shop.a import A', ['error']],
    ['import shop.a', ['warning']],
    ['from shop import a', ['warning']],
    ['def f():\n    from shop.a import A', []],
    ['from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from shop.a import A', []],
  ])('weighs %j in Python', (line, severities) => {
    const head = { 'shop/b.py': `${line}\nB = 1\n` }
    expect(check(base, head).map(({ severity }) => severity)).toEqual(severities)
    expect(check(base, head, { all: true }).map(({ severity }) => severity)).toEqual(severities)
  })

  it('blocks a cycle of Go packages, but not one through an external test', () => {
    const free = { ...GO, 'jidoka.json': {}, 'ui/page.go': go('ui', 'example.com/shop/db', 'db.Rows') }
    const back = { 'db/a.go': go('db', 'example.com/shop/ui', 'ui.View') }
    expect(said(free, back)).toEqual([expect.stringMatching(/^error.*db -> ui -> db/)])
    expect(said(free, back, { all: true })).toEqual([expect.stringContaining('is part of a cycle')])
    expect(said(free, { 'db/a_test.go': go('db_test', 'example.com/shop/ui', 'ui.View') })).toEqual([])
  })

  it('warns of a new cycle of Java packages, only within layers', () => {
    const whole = { 'jidoka.json': { layers: [{ name: 'all', files: ['src/**'] }] } }
    const files = { ...java('ui', 'View', 'shop.db.Rows rows;'), ...java('db', 'Rows') }
    const back = java('db', 'Rows', 'shop.ui.View view;')
    expect(said({ ...files, ...whole }, back)).toEqual([expect.stringMatching(/^warning.*new cycle of packages/)])
    expect(said({ ...files, ...whole, ...back }, java('db', 'More', 'shop.ui.View view;'))).toEqual([])
    expect(said(files, back)).toEqual([])
  })
})

describe('layers/coverage', () => {
  it('names a layer whose imports cannot be read, once', () => {
    const base = { ...layers('ui/**', 'db/**'), 'ui/view.ts': '', 'db/schema.sql': '' }
    expect(said(base, { 'db/rows.rb': '' })).toEqual([expect.stringContaining('The layer db is mostly .rb files')])
    expect(said({ ...base, 'db/rows.rb': '' }, { 'db/more.rb': '' })).toEqual([])
  })

  it('asks no layer of a root that only gathers modules, nor of another language', () => {
    expect(said(RUST, { 'src/tool.py': 'def run(): pass\n' }, { all: true })).toEqual([])
    expect(said(RUST, { 'src/tax.rs': 'pub fn tax() {}\n' })).toEqual([expect.stringContaining('belongs to none')])
  })
})
