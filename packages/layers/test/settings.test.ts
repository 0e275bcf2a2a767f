import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import plugin from '../src/index.js'
import { config, layer, SHOP, STACK, standing } from './support.js'

const [ui, service, db] = STACK
const STRICT = [{ ...ui, mayImport: ['service'], deny: ['pg'] }, service, { ...db, entry: ['src/db/index.ts'] }]
const inDomain = (more = {}) => [{ name: 'part', files: ['src/<domain>/**'], ...more }]

function looseningsOf(before, after) {
  const repo = new TestRepo({ ...SHOP, 'src/db/index.ts': '', ...config(before) }).write(config(after))
  return /judged it: (.*)\.$/.exec(repo.check(plugin).notes.join())?.[1]
}

it.each([
  ['layers lets ui import db', STRICT, STRICT.with(0, { ...STRICT[0], mayImport: ['service', 'db'] })],
  ['layers lets db import service', STACK, [ui, db, service]],
  ['layers lets service import ui', STACK, [{ name: 'top', files: ['src/{ui,service}/**'] }, db]],
  ['layers no longer holds src/ui/view.ts in ui', STACK, [service, db]],
  ['layers no longer denies pg to ui', STRICT, STRICT.with(0, { ...STRICT[0], deny: ['mysql'] })],
  ['layers opens src/db/rows.ts of db to imports from outside', STRICT, STRICT.with(2, db)],
  ['layers lets part import part of other domains', inDomain(), inDomain({ acrossDomains: ['part'] })],
])('says: %s', (expected, before, after) => expect(looseningsOf(before, after)).toBe(expected))

it.each([
  ['tightening', STACK, STRICT],
  ['a new name, hint or spelling of a glob', STACK, [{ name: 'views', files: ['src/ui'], hint: 'Thin.' }, service, db]],
  ['a wider deny', [{ ...ui, deny: ['@aws/s3'] }], [{ ...ui, deny: ['@aws/*'] }]],
  ['a further layer', [ui, db], STACK],
])('is silent on %s', (_, before, after) => expect(looseningsOf(before, after)).toBeUndefined())

it.each([
  [[layer('ui', { mayImport: ['servise'] }), service], /names "servise", which is no layer. Did you mean "service"/],
  [[ui, ui], /two layers are named "ui"/],
  [[layer('ui', { mayImports: [] })], /Did you mean "mayImport"/],
  [[{ name: 'ui' }], /files/],
])('refuses a faulty config', (layers, fault) => expect(() => standing(config(layers))).toThrow(fault))
