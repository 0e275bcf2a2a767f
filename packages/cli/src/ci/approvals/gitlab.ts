import { messageOf } from '@jidoka/core/engine'
import { listAt, textAt, valueAt } from '../../payload.js'
import { Api } from './api.js'
import { type Approval, type Attempt, BY_AUTHOR, CHANGES_REQUESTED, decide, isLabelFor } from './approval.js'

/** The system note that GitLab writes for such a review. */
const REQUESTED_CHANGES = 'requested changes'

/** Who has approved a digest on the pipeline's merge request, by label. */
export async function approvalOnGitLab(digest: string, env: NodeJS.ProcessEnv): Promise<Approval> {
  const isLabelled = env.CI_MERGE_REQUEST_LABELS?.split(',').some((label) => isLabelFor(digest, label)) ?? false
  // A branch pipeline knows its merge request only as "group/project!12".
  const [, openIn, open] = /^([^,]+)!(\d+)(?:,|$)/.exec(env.CI_OPEN_MERGE_REQUESTS ?? '') ?? []
  const [project, number] = env.CI_MERGE_REQUEST_IID
    ? [env.CI_MERGE_REQUEST_PROJECT_ID, env.CI_MERGE_REQUEST_IID]
    : [openIn, open]
  if (!env.CI_API_V4_URL || project === undefined) return { isGiven: isLabelled, notes: [] }

  const { GITLAB_TOKEN: token, CI_JOB_TOKEN: jobToken = '' } = env
  const api = new Api(
    `${env.CI_API_V4_URL}/projects/${encodeURIComponent(project)}/merge_requests/${number}`,
    token ? { 'private-token': token } : { 'job-token': jobToken },
  )
  try {
    return await decide(await attemptsIn(api, digest, env))
  } catch (error) {
    const cure = 'Set the CI variable GITLAB_TOKEN to a token with the scope read_api.'
    return { isGiven: false, notes: [`Approvals could not be read: ${messageOf(error)}. ${cure}`] }
  }
}

async function attemptsIn(api: Api, digest: string, env: NodeJS.ProcessEnv): Promise<Attempt[]> {
  const request = await api.get('')
  if (!listAt(request, 'labels').some((label) => isLabelFor(digest, String(label)))) return []
  // A job's own token cannot read who added a label. Whoever starts the pipeline then vouches for it.
  const labelling = env.GITLAB_TOKEN
    ? (await api.list('/resource_label_events')).findLast((item) => isLabelFor(digest, textAt(item, 'label.name')))
    : { user: { username: env.GITLAB_USER_LOGIN }, created_at: env.CI_PIPELINE_CREATED_AT }
  const by = textAt(labelling, 'user.username')
  const timeOf = (item: unknown): number => Date.parse(textAt(item, 'created_at') ?? '')
  const isObjection = (note: unknown): boolean =>
    valueAt(note, 'system') === true &&
    textAt(note, 'body') === REQUESTED_CHANGES &&
    textAt(note, 'author.username') === by &&
    !(timeOf(note) < timeOf(labelling))
  const faultOf = async (): Promise<string | undefined> => {
    if (by === undefined || by === textAt(request, 'author.username'))
      return env.GITLAB_TOKEN ? BY_AUTHOR : `${BY_AUTHOR}, so a reviewer must start the pipeline`
    return (await api.list('/notes')).some(isObjection) ? CHANGES_REQUESTED : undefined
  }
  return [{ by: by ?? 'someone', form: env.GITLAB_TOKEN ? 'label' : 'labelled pipeline', faultOf }]
}
