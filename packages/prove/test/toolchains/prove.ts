import type { TestRepo } from '@jidoka/testkit'
import { expect } from 'vitest'

export interface Proved {
  readonly status: number | null
  /** Each finding as one line: its rule, its review or severity, its place and its message. */
  readonly findings: readonly string[]
  /** What was run and what was not. */
  readonly notes: string
}

interface Finding {
  readonly rule: string
  readonly severity: string
  readonly review?: string
  readonly message: string
  readonly file: string
  readonly line: number
}

/** Also checks that the user's tree is left as it was, ignored files included. */
export function prove(repo: TestRepo, env: NodeJS.ProcessEnv): Proved {
  const state = (): string => repo.git('status', '--porcelain', '--ignored') + repo.git('diff')
  const before = state()
  const { status, stdout, stderr } = repo.jidoka(['prove', '--format', 'json'], { env })
  expect(state()).toBe(before)
  const { findings = [], notes = [] } = JSON.parse(stdout || '{}') as { findings?: Finding[]; notes?: string[] }
  return {
    status,
    findings: findings.map(
      ({ rule, severity, review, file, line, message }) => `${rule} ${review ?? severity} ${file}:${line} ${message}`,
    ),
    notes: [...notes, stderr].join('\n'),
  }
}

export const matching = (...patterns: RegExp[]): unknown[] => patterns.map((one): unknown => expect.stringMatching(one))

export const workflow = (command: string): Record<string, string> => ({
  '.github/workflows/ci.yml': `on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: ${command}\n`,
})

/** A PATH on which there is only git. */
export function withoutToolchains(repo: TestRepo): NodeJS.ProcessEnv {
  repo.run('sh', ['-c', 'mkdir ../bin && ln -s "$(command -v git)" ../bin/git'])
  return { PATH: `${repo.home}/bin` }
}
