import { once } from '@jidoka/core'
import {
  branchPointOf,
  check,
  isExpired,
  loadConfig,
  readWaivers,
  type Repository,
  type Scope,
  setupOf,
  type Waiver,
  waiverIdsIn,
} from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'

/** `new`: not merged yet. `spent`: merged, with nothing left to waive. */
export type Standing = 'new' | 'active' | 'spent' | 'expired'

/** The working tree's waivers, oldest first. */
export function auditWaivers(repository: Repository, scope: Scope): { waiver: Waiver; standing: Standing }[] {
  const tree = repository.workingTree()
  const { root } = loadConfig(tree, setupOf(repository, plugins))
  const merged = once(() =>
    waiverIdsIn(repository.location ? repository.commit(branchPointOf(repository, scope).commit) : tree, root),
  )
  const stillFound = once(() => {
    const { findings, waived } = check(repository, { all: true, plugins })
    return new Set([...findings, ...waived].map(({ fingerprint }) => fingerprint))
  })

  function standingOf(waiver: Waiver): Standing {
    if (isExpired(waiver, new Date())) return 'expired'
    if (!merged().has(waiver.id)) return 'new'
    return waiver.finding !== 'everything' && stillFound().has(waiver.finding.fingerprint) ? 'active' : 'spent'
  }
  const oldestFirst = readWaivers(tree, root).sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
  return oldestFirst.map((waiver) => ({ waiver, standing: standingOf(waiver) }))
}
