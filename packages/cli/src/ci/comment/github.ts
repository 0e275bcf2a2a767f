import { listAt, textAt, valueAt } from '../../payload.js'
import { Api } from '../api.js'
import { commitId } from '../run.js'
import type { Thread } from './comment.js'

/** The pull request of an event, or of the finished run that the event is about. */
export function threadOnGitHub(event: unknown, env: NodeJS.ProcessEnv): Thread | undefined {
  const isHere = (request: unknown): boolean => valueAt(request, 'base.repo.id') === valueAt(event, 'repository.id')
  const request = valueAt(event, 'pull_request') ?? listAt(event, 'workflow_run.pull_requests').find(isHere)
  const number = valueAt(request, 'number')
  const head = commitId(textAt(event, 'pull_request.head.sha', 'workflow_run.head_sha'))
  if (typeof number !== 'number' || head === undefined) return undefined

  const headers = { accept: 'application/vnd.github+json', authorization: `Bearer ${env.GITHUB_TOKEN}` }
  const isFromFork = valueAt(request, 'head.repo.id') !== valueAt(request, 'base.repo.id')
  return {
    api: env.GITHUB_TOKEN ? new Api(`${env.GITHUB_API_URL}/repos/${env.GITHUB_REPOSITORY}/`, headers) : undefined,
    head,
    latestHead: async (api) => textAt(await api.get(`pulls/${number}`), 'head.sha'),
    async ownership() {
      // REST does not tell a job's token who it is.
      const answer = await new Api(env.GITHUB_GRAPHQL_URL ?? '', headers).get('', { query: '{ viewer { login } }' })
      const login = textAt(answer, 'data.viewer.login')
      if (login === undefined) throw new Error('the API did not say whose token this is')
      return (comment) => textAt(comment, 'user.login') === login
    },
    listPath: `issues/${number}/comments`,
    pathOf: (id) => `issues/comments/${id}`,
    editMethod: 'PATCH',
    cure: isFromFork
      ? "A fork's pull request has no right to comment. The job summary has the same text."
      : 'Give the step `GITHUB_TOKEN`, and the job the permission `pull-requests: write`.',
  }
}
