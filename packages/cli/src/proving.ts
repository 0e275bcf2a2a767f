import { count, printable } from '@jidoka/core'
import type { CheckResult, Repository, RunSummary } from '@jidoka/core/engine'
import { type EvidenceFor, type ProveOptions, rememberedEvidence } from '@jidoka/prove/run'
import { type Flags, wholeNumber } from './command.js'
import { showProgress } from './progress.js'
import { printToStderr } from './terminal.js'
import { BUILD } from './version.js'

export const SECONDS_FLAG = {
  seconds: { type: 'string', value: 'N', description: "The time budget of the test runs, in place of the config's" },
} as const satisfies Flags

export const LISTENERS: ProveOptions = {
  onProgress: showProgress,
  onRun: (account) => process.env.JIDOKA_DEBUG && printToStderr(`${printable(account)}\n`),
}

export const secondsOf = (flag: string | undefined): number | undefined =>
  flag === undefined ? undefined : wholeNumber('--seconds', flag, 1)

/** A result with what a reader should know of the test runs. */
export function withRuns(result: CheckResult, { runs, seconds, files, gaps }: RunSummary): CheckResult {
  const spent = runs > 0 ? [`Ran the tests ${count(runs, 'time')} in ${seconds.toFixed(1)} s.`] : []
  return { ...result, proof: { runs, seconds, files, gaps }, notes: [...result.notes, ...gaps, ...spent] }
}

/** Only for finding what a person has named. It never decides a check. */
export const lastProof = (repository: Repository): EvidenceFor => rememberedEvidence(repository, BUILD)
