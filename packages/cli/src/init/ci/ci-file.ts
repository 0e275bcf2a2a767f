import { shellWord } from '@jidoka/core'
import type { Project } from '../project.js'
import type { Pin } from './pin.js'

export const NODE_VERSION = 22
export const JUDGE = 'jidoka ci --install'
/** The report that the job with the tests leaves for the job that comments. */
export const PROOF_REPORT = 'jidoka-proof.json'

export const commentCommandFor = ({ root }: Project): string =>
  `jidoka comment ${root === '' ? '' : `${shellWord(`--project=${root}`)} `}${PROOF_REPORT}`

/** The file in which a CI system gets jidoka's job. A job that a person has edited is theirs, and is left as it is. */
export interface CiFile {
  pathOf(project: Project): string
  /** Adds the job, or brings it up to date. */
  withJob(text: string, project: Project, pin: Pin): string
  /** '' deletes the file. */
  withoutJob(text: string, project: Project): string
  /** What a person should know about the job in this text. */
  noteOn?(text: string, project: Project): string | undefined
}
