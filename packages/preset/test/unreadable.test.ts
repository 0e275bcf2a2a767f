import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { plugins } from '../src/index.js'

it('does not blame a change for a file that never parsed, whichever rule looks at it first', () => {
  const flow = 'export opaque type Id = {| id: string |}\n'
  const repo = new TestRepo({ 'id.js': flow }).write({ 'id.js': `// NEW: an id\n${flow}` })
  for (const order of [plugins, plugins.toReversed()]) {
    expect(repo.check(order)).toMatchObject({ findings: [], skipped: [{ file: 'id.js' }] })
  }
})
