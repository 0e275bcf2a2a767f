import { TestRepo } from '@jidoka/testkit'
import { remark } from 'remark'
import { describe, expect, it } from 'vitest'
import plugin from '../src/index.js'
import preset from '../src/remark.js'
import { fence } from './helpers.js'

const DOC = [
  '[a](gone.md)',
  '`src/old.ts`',
  '`npm run nothing`',
  fence('ts', "import { missing } from 'shop'"),
  fence('ts source=src/a.ts', 'export const a = 2'),
  '<!-- covers: src/a.ts v1:000000000000 -->\n',
].join('\n\n')

const NEED_A_CHANGE = ['drift/flag', 'drift/setting', 'drift/default']

function project(doc) {
  const files = { 'package.json': { name: 'shop' }, 'src/a.ts': 'export const a = 1\n', 'src/old.ts': '', 'a.md': doc }
  const repo = new TestRepo().commit(files).commit({ 'src/old.ts': null })
  return { repo, lint: () => remark().use(preset).process({ cwd: repo.top, path: 'a.md', value: doc }) }
}

describe('through remark', () => {
  it('every rule reports what --all does', async () => {
    const { repo, lint } = project(DOC)
    const { findings } = repo.check(plugin, { all: true })
    expect(findings.map(({ rule }) => rule)).toEqual(
      plugin.rules.map(({ id }) => id).filter((id) => !NEED_A_CHANGE.includes(id)),
    )
    const { messages } = await lint()
    expect(messages.map(({ ruleId, line, column, fatal, reason }) => [ruleId, line, column, fatal, reason])).toEqual(
      findings.map(({ rule, line, column, severity, message, fix }) => [
        rule,
        line,
        column,
        severity === 'error',
        `${message} ${fix}`,
      ]),
    )
  })
})
