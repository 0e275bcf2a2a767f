import { test } from 'node:test'
import { ruleTester } from 'jidoka/testing'
import plugin from './migrations.js'

const frozen = ruleTester(plugin, 'migrations/frozen')

test('its example holds', () => frozen.example())

test('reports a deleted migration, in the configured folder only', () => {
  frozen.run({
    options: { files: ['db/**'] },
    base: { 'db/1.sql': 'create table a (id int);\n', 'seeds/1.sql': 'insert into a values (1);\n' },
    change: { 'db/1.sql': null, 'seeds/1.sql': null },
    findings: [{ file: 'db/1.sql', severity: 'error', message: 'was changed' }],
  })
})
