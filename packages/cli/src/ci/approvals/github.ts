import { memoize } from '@jidoka/core'
import { messageOf } from '@jidoka/core/engine'
import { listAt, textAt, valueAt } from '../../payload.js'
import { Api, ApiError } from '../api.js'
import {
  type Approval,
  type Attempt,
  BY_AUTHOR,
  CHANGES_REQUESTED,
  decide,
  isLabelFor,
  type Request,
} from './approval.js'
import { quotesDigest } from './quotes.js'

const GIVE_TOKEN = 'Give the step `GITHUB_TOKEN`, and the job the permission `pull-requests: read`.'
const EDITOR_QUERY = 'query($id: ID!) { node(id: $id) { ... on Comment { editor { login } } } }'

/** Who has approved a digest on the pull request of an event: by label, review or comment. */
export async function approvalOnGitHub(request: Request, event: unknown, env: NodeJS.ProcessEnv): Promise<Approval> {
  const { digest } = request
  if (!env.GITHUB_TOKEN || valueAt(event, 'pull_request.number') === undefined) return decide(inEvent(digest, event))
  try {
    return await decide(await inApi(request, event, env))
  } catch (error) {
    const { isGiven, notes } = await decide(inEvent(digest, event))
    return { isGiven, notes: [`Approvals could not be read: ${messageOf(error)}. ${GIVE_TOKEN}`, ...notes] }
  }
}

/** An event names who added a label only in the run that this started. */
function inEvent(digest: string, event: unknown): Attempt[] {
  const isOurs = (label: unknown): boolean => isLabelFor(digest, textAt(label, 'name'))
  if (!listAt(event, 'pull_request.labels').some(isOurs)) return []
  const label = valueAt(event, 'label')
  const isJustAdded = textAt(event, 'action') === 'labeled' && (label === undefined || isOurs(label))
  const by = isJustAdded ? textAt(event, 'sender.login') : undefined
  const faultOf = (): string | undefined => {
    if (by !== undefined) return personFault(valueAt(event, 'sender'), event)
    if (authorOf(event) === undefined) return undefined
    return 'it may be the author. Give the step `GITHUB_TOKEN`, or have a reviewer add the label again'
  }
  return [{ by: by ?? 'someone', form: 'label', faultOf }]
}

async function inApi(
  { digest, takesPlainReview }: Request,
  event: unknown,
  env: NodeJS.ProcessEnv,
): Promise<Attempt[]> {
  const headers = { accept: 'application/vnd.github+json', authorization: `Bearer ${env.GITHUB_TOKEN}` }
  const api = new Api(`${env.GITHUB_API_URL}/repos/${env.GITHUB_REPOSITORY}/`, headers)
  const number = Number(valueAt(event, 'pull_request.number'))
  const lists = [`pulls/${number}/reviews`, `issues/${number}/comments`, `pulls/${number}/comments`]
  const [reviews = [], ...comments] = await Promise.all(lists.map((path) => api.list(path)))
  const history = await api.list(`issues/${number}/events`).catch(whenMissing([]))

  const canWrite = memoize(async (login) => {
    // The field gives "write" for maintainers and for custom roles built on write access.
    const role = await api.get(`collaborators/${encodeURIComponent(login)}/permission`).catch(whenMissing({}))
    return ['write', 'admin'].includes(textAt(role, 'permission') ?? '')
  })
  /** Anyone with write access can edit another's comment, and only GraphQL tells who did. */
  const editorOf = async (remark: unknown): Promise<string | undefined> => {
    const [id, url] = [textAt(remark, 'node_id'), env.GITHUB_GRAPHQL_URL]
    if (id === undefined || !url) return undefined
    const answer = await new Api(url, headers).get('', { query: EDITOR_QUERY, variables: { id } })
    if (!valueAt(answer, 'data.node')) throw new Error('the API did not say whether a comment was edited')
    return textAt(answer, 'data.node.editor.login')
  }
  // Dismissing a request for changes does not bring back the approval that it ended.
  const dismissed = history.filter((item) => textAt(item, 'dismissed_review.state') === 'changes_requested')
  const objections = reviews.filter(
    (review) =>
      textAt(review, 'state') === 'CHANGES_REQUESTED' ||
      dismissed.some((item) => valueAt(item, 'dismissed_review.review_id') === valueAt(review, 'id')),
  )
  const attemptOf = (form: string, item: unknown): Attempt => {
    const user = valueAt(item, form === 'label' ? 'actor' : 'user')
    const by = textAt(user, 'login') ?? 'a deleted user'
    const faultOf = async (): Promise<string | undefined> => {
      const fault = personFault(valueAt(item, 'performed_via_github_app') ? undefined : user, event)
      if (fault !== undefined) return fault
      if (objections.some((review) => textAt(review, 'user.login') === by && !(timeOf(review) < timeOf(item))))
        return CHANGES_REQUESTED
      if (!(await canWrite(by))) return 'they have no write access'
      return form === 'label' || ((await editorOf(item)) ?? by) === by ? undefined : 'someone else has edited it'
    }
    return { by, form, faultOf }
  }

  const labelling = history.findLast((item) => isLabelFor(digest, textAt(item, 'label.name')))
  const standing = reviews.filter((review) => ['APPROVED', 'COMMENTED'].includes(textAt(review, 'state') ?? ''))
  const withdrawn = new Set(
    reviews.filter((review) => !standing.includes(review)).map((review) => valueAt(review, 'id')),
  )
  const isInWithdrawn = (comment: unknown): boolean => withdrawn.has(valueAt(comment, 'pull_request_review_id') ?? -1)
  const quoting = (remarks: readonly unknown[]): unknown[] =>
    remarks.filter((remark) => quotesDigest(textAt(remark, 'body') ?? '', digest))
  const approvesHead = (review: unknown): boolean =>
    textAt(review, 'state') === 'APPROVED' &&
    textAt(review, 'commit_id') === (textAt(event, 'pull_request.head.sha') ?? '')
  return [
    ...(labelling === undefined ? inEvent(digest, event) : []),
    ...(textAt(labelling, 'event') === 'labeled' ? [attemptOf('label', labelling)] : []),
    ...quoting(standing).map((review) => attemptOf('review', review)),
    ...(takesPlainReview ? reviews.filter(approvesHead) : []).map((review) => attemptOf('review', review)),
    ...quoting(comments.flat().filter((item) => !isInWithdrawn(item))).map((item) => attemptOf('comment', item)),
  ]
}

const authorOf = (event: unknown): string | undefined => textAt(event, 'pull_request.user.login')?.toLowerCase()

const timeOf = (item: unknown): number => Date.parse(textAt(item, 'submitted_at', 'created_at') ?? '')

function personFault(user: unknown, event: unknown): string | undefined {
  const login = textAt(user, 'login')
  if (login === undefined || textAt(user, 'type') === 'Bot') return 'a bot or an app cannot approve'
  return login.toLowerCase() === authorOf(event) ? BY_AUTHOR : undefined
}

function whenMissing<Value>(fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof ApiError && error.status === 404) return fallback
    throw error
  }
}
