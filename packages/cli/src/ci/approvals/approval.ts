import { APPROVAL_LABEL_PREFIX } from '../../report/approval.js'

/** What awaits approval. */
export interface Request {
  digest: string
  /** It holds no waiver, so a plain approving review of the head is enough. */
  takesPlainReview: boolean
}

/** What a forge knows about one request. */
export interface Approval {
  isGiven: boolean
  /** For people: who gave it, or why an attempt does not count. */
  notes: string[]
}

/** Someone's attempt to approve a digest. */
export interface Attempt {
  by: string
  /** For people: "label", "review", "comment". */
  form: string
  /** Why it does not count; undefined if it does. */
  faultOf(): Promise<string | undefined> | string | undefined
}

export const BY_AUTHOR = 'an author cannot approve their own change'
export const CHANGES_REQUESTED = 'they have since requested changes'

export function isLabelFor(digest: string, label: string | undefined): boolean {
  const name = label?.trim().toLowerCase() ?? ''
  return name.startsWith(APPROVAL_LABEL_PREFIX) && name.includes(digest)
}

/** One attempt that counts is enough. */
export async function decide(attempts: readonly Attempt[]): Promise<Approval> {
  const notes = new Set<string>()
  for (const { by, form, faultOf } of attempts) {
    const fault = await faultOf()
    if (fault === undefined) return { isGiven: true, notes: [`Approved by ${by}, with a ${form}.`] }
    notes.add(`The ${form} by ${by} approves nothing: ${fault}.`)
  }
  return { isGiven: false, notes: [...notes] }
}
