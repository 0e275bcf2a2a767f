import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

const FORGES = {
  github: {
    me: { user: { login: 'github-actions[bot]' } },
    request: '/repos/org/repo/pulls/7',
    list: '/repos/org/repo/issues/7/comments',
    item: '/repos/org/repo/issues/comments/',
    edit: 'PATCH',
    maxLength: 65_536,
    pageSize: 30,
  },
  gitlab: {
    me: { author: { id: 99 } },
    request: '/projects/5/merge_requests/7',
    list: '/projects/5/merge_requests/7/notes',
    item: '/projects/5/merge_requests/7/notes/',
    edit: 'PUT',
    maxLength: 1_000_000,
    pageSize: 20,
  },
}

/**
 * The comments of one request, on loopback, as the forge's API documents them. The token "write" may write and "read"
 * may read. `refusals` answer the next calls, and a comment with `isHidden` is left out of its page.
 */
export async function mockForge(name, head) {
  const { me, request: requestPath, list, item, edit, maxLength, pageSize } = FORGES[name]
  const forge = { head, me, comments: [], writes: [], refusals: [], url: '' }
  let lastId = 1000

  function answer({ method, headers }, { pathname, searchParams }, body) {
    if (forge.refusals.length > 0) return forge.refusals.shift()
    const token = name === 'github' ? headers.authorization?.replace('Bearer ', '') : headers['private-token']
    if (!['read', 'write'].includes(token)) return [401]
    if (pathname === '/graphql') return [200, { data: { viewer: me.user } }]
    if (pathname === '/user') return name === 'gitlab' ? [200, me.author] : [403]
    if (pathname === requestPath) return [200, name === 'github' ? { head: { sha: forge.head } } : { sha: forge.head }]
    if (method === 'GET' && pathname === list) {
      const size = Math.min(100, Number(searchParams.get('per_page') ?? pageSize))
      const end = size * Number(searchParams.get('page') ?? 1)
      const all = name === 'gitlab' ? forge.comments.toReversed() : forge.comments
      const link = end < all.length ? { link: `<${forge.url}${list}?page=${end / size + 1}>; rel="next"` } : {}
      return [200, all.slice(end - size, end).filter(({ isHidden }) => !isHidden), link]
    }
    if (method === 'GET') return [200, []]
    if (token !== 'write') return [403, { message: 'Resource not accessible by integration' }]
    const content = headers['content-type'] === 'application/json' ? JSON.parse(body).body : undefined
    if (method !== 'DELETE' && !(content?.length <= maxLength)) return [name === 'github' ? 422 : 400]
    forge.writes.push(method === edit ? 'EDIT' : method)
    if (method === 'POST' && pathname === list)
      return [201, forge.comments.push({ ...me, id: ++lastId, body: content })]
    const found = forge.comments.find(({ id }) => pathname === item + id)
    if (!found || ![edit, 'DELETE'].includes(method)) return [404]
    if (method === edit) return [200, Object.assign(found, { body: content })]
    forge.comments.splice(forge.comments.indexOf(found), 1)
    return [204]
  }

  const server = createServer(async (request, response) => {
    const [status, body = {}, headers = {}] = answer(request, new URL(request.url, forge.url), await text(request))
    response.writeHead(status, headers).end(JSON.stringify(body))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  forge.url = `http://127.0.0.1:${server.address().port}`
  return forge
}

/** The variables of a job on that request, less those of its event. */
export function forgeEnv(name, { url, head }, token = 'write') {
  if (name === 'github')
    return {
      GITHUB_API_URL: url,
      GITHUB_GRAPHQL_URL: `${url}/graphql`,
      GITHUB_REPOSITORY: 'org/repo',
      GITHUB_TOKEN: token,
    }
  return {
    GITLAB_CI: 'true',
    CI_API_V4_URL: url,
    CI_MERGE_REQUEST_IID: '7',
    CI_MERGE_REQUEST_PROJECT_ID: '5',
    CI_COMMIT_SHA: head,
    JIDOKA_COMMENT_TOKEN: token,
  }
}
