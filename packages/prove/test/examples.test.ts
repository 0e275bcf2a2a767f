import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { edit, reportOf } from './shop.js'

const block = (...lines) => `\`\`\`ts\n${["import { total } from 'shop'", ...lines].join('\n')}\n\`\`\`\n\n`
const USE = block('const sum: number = await total([1])')

const project = (more) =>
  new TestRepo({
    'package.json': { name: 'shop', type: 'module', exports: './dist/index.js' },
    'tsconfig.json': {
      compilerOptions: { strict: true, noUnusedLocals: true, rootDir: 'src', outDir: 'dist', lib: ['es2022'] },
    },
    'src/index.ts': 'export const total = async (prices: number[]) => prices.length\n',
    ...more,
  })
const breakTotal = (repo) => edit(repo, 'src/index.ts', 'prices.length', 'String(prices.length)')

describe('proof/example', () => {
  it('reports the block that the change breaks, among fragments and history', () => {
    const repo = project({
      'README.md': USE + block('total([1], ...') + block('total(unknown)') + block('await total([])'),
      'CHANGELOG.md': USE,
      'notes/old.md': USE,
      'jidoka.json': { drift: { historical: ['notes/**'] } },
    })
    const { findings, status } = reportOf(breakTotal(repo))
    expect(findings).toMatchObject([{ rule: 'proof/example', severity: 'error', file: 'README.md', line: 3 }])
    expect(findings[0].message).toContain("TS2322: Type 'string' is not assignable to type 'number'")
    expect(status).toBe(1)
    expect(reportOf(repo, ['check']).findings).toEqual([])
  })

  it('says so when the compiler checks nothing', () => {
    const repo = project({ 'README.md': USE, 'src/index.ts': 'export const total = (prices) => prices.length +\n' })
    const { findings, proof } = reportOf(breakTotal(repo))
    expect(findings).toEqual([])
    expect(proof.gaps.join()).toContain('tsc stopped early: src/index.ts')
  })

  it('runs no compiler for a change that bears on no types', () => {
    const repo = project({ 'README.md': USE }).write({ 'README.md': `# Shop\n\n${USE}` })
    expect(reportOf(repo).proof.runs).toBe(0)
  })
})
