import { messageOf } from '@jidoka/core/engine'
import { listAt, textAt, valueAt } from '../../payload.js'
import { Api } from '../api.js'
import { mergeRequestOf } from '../merge-request.js'
import {
  type Approval,
  type Attempt,
  BY_AUTHOR,
  CHANGES_REQUESTED,
  decide,
  isLabelFor,
  type Request,
} from './approval.js'

const PIPELINE = 'labelled pipeline'
/** The user behind a project's or group's access token, such as the one that writes the digest. */
const TOKEN_USER = /^(?:project|group)_\d+_bot/
/** The system notes that GitLab writes for a reviewer's verdict. */
const NOTES = {
  approved: 'approved this merge request',
  unapproved: 'unapproved this merge request',
  changes: 'requested changes',
}

/** Who has approved on the pipeline's merge request. */
export async function approvalOnGitLab(
  { digest, takesPlainReview }: Request,
  env: NodeJS.ProcessEnv,
): Promise<Approval> {
  const isLabelled = env.CI_MERGE_REQUEST_LABELS?.split(',').some((label) => isLabelFor(digest, label)) ?? false
  const path = mergeRequestOf(env)
  if (path === undefined) return { isGiven: isLabelled, notes: [] }

  const { GITLAB_TOKEN: token, CI_JOB_TOKEN: jobToken = '' } = env
  const api = new Api(`${env.CI_API_V4_URL}${path}`, token ? { 'private-token': token } : { 'job-token': jobToken })
  try {
    const [request, notes] = await Promise.all([api.get(''), api.list('/notes')])
    const verdicts = notes.filter((note) => valueAt(note, 'system') === true)
    const attemptOf = (form: string, by: string | undefined, at: number): Attempt => {
      const hasSince = (body: string): boolean =>
        verdicts.some((note) => textAt(note, 'body') === body && authorOf(note) === by && !(timeOf(note) < at))
      const faultOf = (): string | undefined => {
        if (by === undefined || by === authorOf(request))
          return form === PIPELINE ? `${BY_AUTHOR}, so a reviewer must start the pipeline` : BY_AUTHOR
        if (TOKEN_USER.test(by)) return 'a bot cannot approve'
        if (hasSince(NOTES.changes)) return CHANGES_REQUESTED
        return form === 'review' && hasSince(NOTES.unapproved) ? 'they have since taken it back' : undefined
      }
      return { by: by ?? 'someone', form, faultOf }
    }
    const started = Date.parse(env.CI_PIPELINE_CREATED_AT ?? '')
    // An approval that is newer than the pipeline is one of its commit, or of a later one that has its own pipeline.
    const reviews = verdicts.filter(
      (note) => takesPlainReview && textAt(note, 'body') === NOTES.approved && timeOf(note) >= started,
    )
    const attempts = reviews.map((note) => attemptOf('review', authorOf(note), timeOf(note)))
    if (!listAt(request, 'labels').some((label) => isLabelFor(digest, String(label)))) return await decide(attempts)
    // A job's own token cannot read who added a label. Whoever starts the pipeline then vouches for it.
    if (!token) return await decide([...attempts, attemptOf(PIPELINE, env.GITLAB_USER_LOGIN, started)])
    const labelling = (await api.list('/resource_label_events')).findLast((item) =>
      isLabelFor(digest, textAt(item, 'label.name')),
    )
    return await decide([...attempts, attemptOf('label', textAt(labelling, 'user.username'), timeOf(labelling))])
  } catch (error) {
    const cure = 'Set the CI variable GITLAB_TOKEN to a token with the scope read_api.'
    return { isGiven: false, notes: [`Approvals could not be read: ${messageOf(error)}. ${cure}`] }
  }
}

const authorOf = (item: unknown): string | undefined => textAt(item, 'author.username')
const timeOf = (item: unknown): number => Date.parse(textAt(item, 'created_at') ?? '')
