import { textAt, valueAt } from '../../payload.js'
import { Api } from '../api.js'
import { mergeRequestOf } from '../merge-request.js'
import { commitId } from '../run.js'
import type { Thread } from './comment.js'

/** A job's own token cannot write notes. */
export const COMMENT_TOKEN = 'JIDOKA_COMMENT_TOKEN'
/** The environment of the jobs that may see that token. */
export const COMMENT_ENVIRONMENT = 'jidoka-digest'

export function threadOnGitLab(env: NodeJS.ProcessEnv): Thread | undefined {
  const request = mergeRequestOf(env)
  const head = commitId(env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA) ?? commitId(env.CI_COMMIT_SHA)
  if (request === undefined || head === undefined) return undefined
  const token = env[COMMENT_TOKEN]
  return {
    api: token ? new Api(env.CI_API_V4_URL ?? '', { 'private-token': token }) : undefined,
    head,
    latestHead: async (api) => textAt(await api.get(request), 'sha'),
    async ownership(api) {
      const id = valueAt(await api.get('/user'), 'id')
      return (note) => valueAt(note, 'author.id') === id
    },
    listPath: `${request}/notes`,
    pathOf: (id) => `${request}/notes/${id}`,
    editMethod: 'PUT',
    cure: `Set the CI variable ${COMMENT_TOKEN}, for the environment ${COMMENT_ENVIRONMENT}, to a Reporter's token with the scope api.`,
  }
}
