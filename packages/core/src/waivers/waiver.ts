import { createHash } from 'node:crypto'
import { validate } from '../config/validate.js'
import { isUnreadable, Refusal } from '../errors.js'
import type { JsonSchema } from '../rule/option.js'
import type { Snapshot } from '../snapshot/snapshot.js'
import { isRecord, parseJsonc } from '../text/jsonc.js'
import { childOf, pathsBelow } from '../text/paths.js'

export const WAIVER_FOLDER = '.jidoka/waivers'

export interface WaivedSubject {
  rule: string
  file: string
  fingerprint: string
  message: string
  /** It waives one change, such as the loss of a test, and is spent once that is merged. */
  once: boolean
  /** The largest measure that it waives. */
  upTo?: number
}

/** A waiver as it is stored. Every later release must read this form. */
export interface WaiverRecord {
  version: 1
  finding: WaivedSubject | 'everything'
  reason: string
  by: string
  /** ISO 8601, as is `expires`. */
  at: string
  expires?: string
}

export interface Waiver extends WaiverRecord {
  path: string
  /** A hash of the content, so that renaming or reformatting the file makes no new waiver. */
  id: string
}

const TEXT: JsonSchema = { type: 'string', pattern: '\\S' }
const MOMENT: JsonSchema = { type: 'string', anyOf: [{ format: 'date-time' }, { format: 'date' }] }
const SUBJECT: JsonSchema = {
  type: 'object',
  properties: {
    rule: TEXT,
    file: { type: 'string' },
    fingerprint: TEXT,
    message: TEXT,
    once: { type: 'boolean' },
    upTo: { type: 'number' },
  },
  required: ['rule', 'file', 'fingerprint', 'message', 'once'],
  additionalProperties: false,
}
const RECORD: JsonSchema = {
  type: 'object',
  properties: {
    version: { const: 1 },
    finding: { if: { type: 'string' }, then: { const: 'everything' }, else: SUBJECT },
    reason: TEXT,
    by: TEXT,
    at: MOMENT,
    expires: MOMENT,
  },
  required: ['version', 'finding', 'reason', 'by', 'at'],
  additionalProperties: false,
  if: { properties: { finding: { const: 'everything' } } },
  then: { required: ['expires'] },
}

export function waiverFiles(snapshot: Snapshot, root: string): string[] {
  const folder = childOf(root, WAIVER_FOLDER)
  if (snapshot.kindOf(folder) !== 'folder') return []
  const paths = pathsBelow(folder, snapshot.files).filter((path) => path.endsWith('.json'))
  snapshot.preload(paths)
  return paths
}

/** Refuses a file that is no valid waiver. */
export function readWaiver(snapshot: Snapshot, path: string): Waiver {
  let content: unknown
  try {
    content = parseJsonc(snapshot.peek(path) ?? '')
  } catch (error) {
    throw isUnreadable(error) ? new Refusal(`The waiver ${path} is ${error.message}. Restore or delete it.`) : error
  }
  if (isRecord(content) && typeof content.version === 'number' && content.version > 1) {
    throw new Refusal(`The waiver ${path} has format version ${content.version}. Upgrade jidoka to read it.`)
  }
  validate(content, RECORD, `The waiver ${path}`)
  const record = content as WaiverRecord
  return { ...record, path, id: idOf(record) }
}

export function readWaivers(snapshot: Snapshot, root: string): Waiver[] {
  return waiverFiles(snapshot, root).map((path) => readWaiver(snapshot, path))
}

/** The name holds a hash of the content, so that two branches never write different waivers to one file. */
export function waiverPath(record: WaiverRecord, root: string): string {
  const topic = record.finding === 'everything' ? record.finding : record.finding.rule.replace(/[^\w-]/g, '-')
  return childOf(root, `${WAIVER_FOLDER}/${topic}-${idOf(record).slice(0, 12)}.json`)
}

export function isExpired({ expires }: WaiverRecord, now: Date): boolean {
  return expires !== undefined && !(Date.parse(expires) > now.getTime())
}

/** What a reviewer quotes to approve exactly the waivers and findings with these ids and fingerprints. */
export function digestOf(ids: readonly string[]): string {
  return sha256([...new Set(ids)].sort()).slice(0, 20)
}

function idOf({ finding, reason, by, at, expires }: WaiverRecord): string {
  const subject =
    finding === 'everything'
      ? []
      : [finding.rule, finding.file, finding.fingerprint, finding.message, finding.once, finding.upTo]
  return sha256([subject, reason, by, at, expires])
}

function sha256(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex')
}
