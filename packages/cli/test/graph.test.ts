import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'

const from = (...specifiers) => specifiers.map((specifier) => `export * from '${specifier}'\n`).join('')
const CODE = {
  'src/main.ts': from('./ui/page'),
  'src/log.ts': '',
  'src/ui/page.ts': from('../db/rows', '../db/pool'),
  'src/ui/theme.ts': '',
  'src/db/rows.ts': from('../log'),
  'src/db/pool.ts': from('../ui/theme'),
  'src/db/rows.test.ts': from('../ui/page', '../ui/theme'),
}
const LAYERS = { 'jidoka.json': { layers: ['ui', 'db'].map((name) => ({ name, files: [`src/${name}/**`] })) } }

it('draws counts, breaches and the layers that a change touches', () => {
  const repo = new TestRepo({ ...CODE, ...LAYERS }).write({ 'src/db/new.ts': '' })
  expect(repo.jidoka(['graph', '--base', 'main']).stdout.split('\n')).toEqual([
    'flowchart TD',
    '  ui["ui<br>2 files"]',
    '  db["db<br>3 files"]',
    '  ui -->|"2"| db',
    '  db -.->|"1 breach"| ui',
    expect.stringMatching(/^ {2}linkStyle 1 stroke:#d1242f/),
    expect.stringMatching(/^ {2}classDef touched /),
    '  class db touched',
    '',
  ])
})

it('suggests a config under which exactly the imports that it counted are breaches', () => {
  const repo = new TestRepo(CODE)
  const { stdout, stderr } = repo.jidoka(['graph', '--suggest'])
  expect(JSON.parse(stdout).layers.map(({ name }) => name)).toEqual(['main', 'ui', 'db', 'common'])
  expect(stderr).toContain('1 of 5 imports')
  const report = repo
    .write({ 'jidoka.json': stdout })
    .jidoka(['check', '--all', '--rule', 'layers/', '--format', 'json'])
  expect(JSON.parse(report.stdout).findings.map(({ file }) => file)).toEqual(['src/db/pool.ts'])
})

it('suggests the packages of a monorepo', () => {
  const repo = new TestRepo({
    'package.json': { workspaces: ['packages/*'] },
    'packages/api/package.json': { name: 'api' },
    'packages/api/src/index.ts': '',
    'packages/web/package.json': { name: 'web' },
    'packages/web/src/index.ts': from('api'),
  })
  expect(JSON.parse(repo.jidoka(['graph', '--suggest']).stdout).layers).toEqual([
    { name: 'web', files: ['packages/web/**'] },
    { name: 'api', files: ['packages/api/**'] },
  ])
})

it('redraws a marked block under --fix', () => {
  const repo = new TestRepo({ ...CODE, ...LAYERS }).write({
    'architecture.md': '# Layers\r\n\r\n<!-- jidoka:layers -->\r\n',
  })
  expect(repo.jidoka(['check', '--rule', 'layers/', '--fix']).status).toBe(0)
  expect(repo.read('architecture.md')).toContain('  ui --> db\r\n  db -.->|"breach"| ui\r\n')
})

it.each([
  [[], 'no "layers"'],
  [['--suggest', 'nowhere'], 'not a folder'],
  [['--suggest', 'src/ui'], 'does not divide'],
  [['src'], 'Only --suggest'],
])('refuses %j', (args, cause) => {
  expect(new TestRepo(CODE).jidoka(['graph', ...args])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  })
})

it.each([
  [
    'Python',
    { 'shop/__init__.py': '', 'shop/db/rows.py': 'ROWS = 1\n', 'shop/ui/page.py': 'from shop.db.rows import ROWS\n' },
    'shop/ui/**',
  ],
  [
    'Go',
    {
      'go.mod': 'module x.org/m\n',
      'internal/db/a.go': 'package db\n',
      'internal/ui/a.go': 'package ui\n\nimport _ "x.org/m/internal/db"\n',
    },
    'internal/ui/**',
  ],
  [
    'Rust',
    {
      'Cargo.toml': '[package]\nname = "a"\n',
      'src/lib.rs': 'mod db;\nmod ui;\n',
      'src/db/mod.rs': 'pub struct Row;\n',
      'src/ui.rs': 'mod page;\n',
      'src/ui/page.rs': 'use crate::db::Row;\n',
    },
    'src/ui.rs',
  ],
  [
    'Java',
    {
      'src/main/java/shop/db/Row.java': 'package shop.db;\npublic class Row {}\n',
      'src/main/java/shop/ui/Page.java': 'package shop.ui;\nimport shop.db.Row;\nclass Page {}\n',
    },
    'src/main/java/shop/ui/**',
  ],
])('lets init propose layers that the imports of %s follow', (_, files, glob) => {
  const repo = new TestRepo(files)
  expect(repo.jidoka(['init', '--layers', '--yes']).stdout).toContain('Against this order: 0 of 1 import')
  const { layers } = JSON.parse(readFileSync(join(repo.top, 'jidoka.json'), 'utf8'))
  const [ui, db] = ['ui', 'db'].map((name) => layers.findIndex((layer) => layer.name.endsWith(name)))
  expect(layers[ui].files).toContain(glob)
  expect(ui).toBeLessThan(db)
  expect(repo.jidoka(['check', '--all', '--rule', 'layers/']).stdout).toContain('No findings')
})
