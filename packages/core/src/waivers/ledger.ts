import type { Finding } from '../engine/finding.js'
import { isRefusal } from '../errors.js'
import { groupBy } from '../memo.js'
import type { Snapshot } from '../snapshot/snapshot.js'
import { isExpired, readWaiver, readWaivers, type Waiver, waiverFiles } from './waiver.js'

export interface WaivedFinding extends Finding {
  waiver: Waiver
}

export interface AfterWaivers {
  findings: Finding[]
  waived: WaivedFinding[]
}

export interface LedgerOptions {
  /** The state in which a waiver counts as merged. Called only if there are waivers. */
  merged?: () => Snapshot | undefined
  /** Whether a waiver that is not merged yet counts. All do by default. */
  honours?: (waiver: Waiver) => boolean
  now?: Date
}

/** The waivers of a snapshot, and which of them count. */
export class Ledger {
  /** Those that are not merged yet. */
  readonly added: Waiver[]
  readonly expired: Waiver[]
  readonly #byFingerprint: Map<string, Waiver[]>
  readonly #isAdded: Set<Waiver>

  constructor(head: Snapshot, root: string, { merged, honours = () => true, now = new Date() }: LedgerOptions = {}) {
    const all = readWaivers(head, root)
    const base = all.length > 0 ? merged?.() : undefined
    const mergedIds = base ? waiverIdsIn(base, root) : new Set()
    const live = all.filter((waiver) => !isExpired(waiver, now))
    this.expired = all.filter((waiver) => isExpired(waiver, now))
    this.added = live.filter(({ id }) => !mergedIds.has(id))
    this.#isAdded = new Set(this.added)
    const counting = live.filter((waiver) => !this.#isAdded.has(waiver) || honours(waiver))
    this.#byFingerprint = groupBy(counting, ({ finding }) => (finding === 'everything' ? finding : finding.fingerprint))
  }

  apply(all: readonly Finding[]): AfterWaivers {
    const afterWaivers: AfterWaivers = { findings: [], waived: [] }
    for (const finding of all) {
      const waiver = this.#waiverFor(finding)
      if (waiver) afterWaivers.waived.push({ ...finding, waiver })
      else afterWaivers.findings.push(finding)
    }
    return afterWaivers
  }

  #waiverFor({ rule, file, fingerprint, fromChange, problem }: Finding): Waiver | undefined {
    const candidates = [
      ...(this.#byFingerprint.get(fingerprint) ?? []),
      ...(this.#byFingerprint.get('everything') ?? []),
    ]
    return candidates.find((waiver) => {
      const { finding } = waiver
      // A merged waiver for a loss is spent: it must not waive the same loss a second time.
      if ((fromChange || finding === 'everything') && !this.#isAdded.has(waiver)) return false
      // A reviewer approves what the file says, so the fingerprint alone is not enough.
      return (
        finding === 'everything' ||
        (finding.rule === rule && finding.file === file && (problem.measure ?? 0) <= (finding.upTo ?? 0))
      )
    })
  }
}

/** A broken waiver in an old state is passed over, so that a change can delete it. */
export function waiverIdsIn(snapshot: Snapshot, root: string): Set<string> {
  return new Set(
    waiverFiles(snapshot, root).flatMap((path) => {
      try {
        return readWaiver(snapshot, path).id
      } catch (error) {
        if (isRefusal(error)) return []
        throw error
      }
    }),
  )
}
