import { excerpt } from '@jidoka/core'
import { judgeChange, loadConfig, messageOf, type Repository } from '@jidoka/core/engine'
import { proofSettings } from '@jidoka/prove'
import { type EvidenceFor, prove } from '@jidoka/prove/run'
import { cacheKeyFor } from '../open-repository.js'
import type { Session } from './session/store.js'
import { sidesOfWork } from './session/work.js'
import { beforeDeadline } from './time-limit.js'

/** What the hook keeps of its time, to judge and answer after the runs. */
const RESERVE_MS = 25_000

export interface StopProof {
  /** Undefined if the tests could not be run. */
  evidenceFor?: EvidenceFor
  /** For the person. */
  gaps: readonly string[]
}

/**
 * Runs the tests of an agent's work, if the config at its start says so. That is never the default, since a hook runs
 * outside the agent's sandbox.
 */
export async function proveWork(
  repository: Repository,
  session: Session,
  deadline: number,
): Promise<StopProof | undefined> {
  let isWanted = false
  try {
    repository.freeze()
    const { base, tree, setup } = beforeDeadline(deadline, () => sidesOfWork(repository, session))
    const settings = loadConfig(base, setup).settings(proofSettings)
    isWanted = settings.atStop
    if (!isWanted) return undefined
    const seconds = Math.min(settings.seconds, (deadline - RESERVE_MS - Date.now()) / 1000)
    const judge = (evidenceFor: EvidenceFor): ReturnType<typeof judgeChange> =>
      beforeDeadline(deadline, () => judgeChange(base, tree, { ...setup, evidenceFor }))
    return await prove(repository, judge, { seconds, cacheKey: cacheKeyFor(true) })
  } catch (error) {
    // The stop's own judgement meets a fault of git or the config again, and reports it.
    return isWanted ? { gaps: [`The tests could not be run: ${excerpt(messageOf(error), 600)}`] } : undefined
  }
}
