import { TestRepo } from '@jidoka/testkit'
import { expect, test } from 'vitest'
import plugin from '../../src/index.js'

type Files = Readonly<Record<string, string>>

/** A text to find in one of the files, and what to put in its place. */
type Replacement = readonly [from: string, to: string]

/** The rules that block, separated by spaces, then a warning's rule after a question mark if one is required. */
export type Case = readonly [title: string, verdict: string, ...edits: Replacement[]]

function edited(files: Files, edits: readonly Replacement[]): Files {
  const result = { ...files }
  for (const [from, to] of edits) {
    const [path, text] = Object.entries(result).find(([, content]) => content.includes(from)) ?? []
    if (path === undefined || text === undefined) throw new Error(`no file holds ${from}`)
    result[path] = text.replace(from, () => to)
  }
  return result
}

/** Judges each edit of the files. They share one repository, since making one costs more than the check. */
export function judgesEdits(files: Files, cases: readonly Case[]): void {
  test(`${cases.length} edits get their verdicts`, { timeout: 300_000 }, () => {
    const repo = new TestRepo(files)
    for (const [title, verdict, ...edits] of cases) {
      const { findings } = repo.write(edited(files, edits)).check(plugin)
      const shown = findings.filter(({ severity }) => severity === 'error' || verdict.includes('?'))
      const rules = shown.map(({ severity, rule }) => `${severity === 'error' ? '' : '?'}${rule.replace('tests/', '')}`)
      const report = [title, ...findings.map(({ message }) => message)].join(' | ')
      expect.soft([...new Set(rules)].sort().join(' '), report).toBe(verdict)
    }
  })
}
