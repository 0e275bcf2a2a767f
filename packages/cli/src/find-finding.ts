import { excerpt, Refusal } from '@jidoka/core'
import { check, type CheckResult, type Finding, findCommit, type Repository, type Scope } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { lastProof } from './proving.js'

const OLDEST_BASE = 20

/** A fingerprint, or at least its first six digits. */
export const isFingerprint = (text: string): boolean => /^[\da-f]{6,16}$/.test(text)

/** The findings with these fingerprints. With no scope given, it tries each that a check of this branch may have had. */
export function findByFingerprint(repository: Repository, scope: Scope, prefixes: readonly string[]): Finding[] {
  const malformed = prefixes.find((prefix) => !isFingerprint(prefix))
  if (malformed !== undefined)
    throw new Refusal(`"${excerpt(malformed)}" is not a fingerprint. For a file's findings, use --file.`)

  const found = new Map<string, Finding>()
  for (const result of resultsOf(repository, scope)) {
    for (const prefix of prefixes.filter((wanted) => !found.has(wanted))) {
      const [match, rival] = [...result.findings, ...result.waived].filter(({ fingerprint }) =>
        fingerprint.startsWith(prefix),
      )
      if (rival) throw new Refusal(`${prefix} is the start of several fingerprints. Give all of it.`)
      if (match) found.set(prefix, match)
    }
    if (prefixes.every((prefix) => found.has(prefix)))
      return [...new Map([...found.values()].map((finding) => [finding.fingerprint, finding])).values()]
  }
  const missing = prefixes.find((prefix) => !found.has(prefix))
  throw new Refusal(
    `No finding has the fingerprint ${missing}. Run the check again, and pass its --base or --staged here too. For a proof/ rule, run \`jidoka prove\` first.`,
  )
}

export function isScopeGiven(scope: Scope): boolean {
  return Object.values(scope).some((value) => value !== undefined)
}

function* resultsOf(repository: Repository, scope: Scope): Generator<CheckResult> {
  const evidenceFor = repository.location && lastProof(repository)
  const judge = (chosen: Scope): CheckResult => check(repository, { ...chosen, plugins, evidenceFor })
  if (isScopeGiven(scope) || !repository.location) return yield judge(isScopeGiven(scope) ? scope : { all: true })
  yield judge({})
  if (repository.location.git.text(['ls-files', '--unmerged']) === '') yield judge({ staged: true })
  yield judge({ all: true })
  for (let age = 0, base; age <= OLDEST_BASE && (base = findCommit(repository.location, `HEAD~${age}`)); age += 1)
    yield judge({ base })
}
