import type { Plugin } from '@jidoka/core'
import type { Finding } from '@jidoka/core/engine'
import { TestRepo, type Tree } from './repo.js'

export { CHECKOUT, type Run, scratchFolder, TestRepo, type Tree } from './repo.js'

/** What a plugin reports when `head` is written over a commit of `base`. */
export function findingsOfChange(plugin: Plugin, base: Tree, head: Tree): Finding[] {
  return new TestRepo(base).write(head).check(plugin).findings
}

/** What a plugin reports under `--all`. */
export function findingsOfTree(plugin: Plugin, files: Tree): Finding[] {
  return new TestRepo().write(files).check(plugin, { all: true }).findings
}

/** Findings as "error budget/words docs/a.md:1", for exact comparison. */
export function brief(findings: readonly Pick<Finding, 'severity' | 'rule' | 'file' | 'line'>[]): string[] {
  return findings.map(({ severity, rule, file, line }) => `${severity} ${rule} ${file}:${line}`)
}
