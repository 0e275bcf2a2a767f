const DIGEST = /(?<![\da-f])[\da-f]{20}(?![\da-f])/gi
/** Whoever pastes jidoka's own request, as an agent does to report a red run, approves nothing by it. */
const PASTED_REQUEST = /To approve exactly these|a review or comment that quotes|await a person's approval/
const COUNTING_REVIEWS = new Set(['APPROVED', 'COMMENTED'])
const PAGE_SIZE = 100
const TIMEOUT_MS = 30_000

/**
 * A review, or a comment on a pull request or on one of its lines, as GitHub's API gives it.
 * @typedef {object} Remark
 * @property {number} id
 * @property {{ login: string, type: string } | null} user
 * @property {string | null} [body]
 * @property {string} [state]
 * @property {number} [pull_request_review_id]
 * @property {object | null} [performed_via_github_app]
 */

class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} path
   */
  constructor(status, path) {
    super(`GitHub answered ${status} for ${path}`)
    this.status = status
  }
}

/**
 * The digests that people with write access have quoted on a pull request, each with one such person's login.
 * @param {{ apiUrl: string, repository: string, number: number, token: string }} pullRequest
 * @returns {Promise<Map<string, string>>}
 */
export async function quotedDigests({ apiUrl, repository, number, token }) {
  /** @param {string} path */
  async function get(path) {
    const headers = { accept: 'application/vnd.github+json', authorization: `Bearer ${token}` }
    const url = `${apiUrl}/repos/${repository}/${path}`
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) })
    if (response.ok) return response.json()
    throw new ApiError(response.status, path)
  }

  /** @param {string} path */
  async function list(path) {
    /** @type {Remark[]} */
    const items = []
    for (let page = 1; items.length === (page - 1) * PAGE_SIZE; page += 1)
      items.push(.../** @type {Remark[]} */ (await get(`${path}?per_page=${PAGE_SIZE}&page=${page}`)))
    return items
  }

  /** @param {string} login */
  async function canWrite(login) {
    try {
      // The field gives "write" for maintainers and for custom roles built on write access.
      const path = `collaborators/${encodeURIComponent(login)}/permission`
      const { permission } = /** @type {{ permission?: string }} */ (await get(path))
      return permission === 'write' || permission === 'admin'
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) return false
      throw error
    }
  }

  const [reviews = [], ...comments] = await Promise.all(
    [`pulls/${number}/reviews`, `issues/${number}/comments`, `pulls/${number}/comments`].map(list),
  )
  const counting = reviews.filter(({ state = '' }) => COUNTING_REVIEWS.has(state))
  const refused = new Set(reviews.filter((review) => !counting.includes(review)).map(({ id }) => id))
  const remarks = [
    ...counting,
    ...comments.flat().filter((comment) => !refused.has(comment.pull_request_review_id ?? -1)),
  ]

  /** @type {Map<string, boolean>} */
  const writers = new Map()
  /** @type {Map<string, string>} */
  const approvers = new Map()
  for (const { user, body, performed_via_github_app: app } of remarks) {
    if (user?.type !== 'User' || app) continue
    const digests = digestsIn(body ?? '')
    if (digests.length === 0) continue
    if (!writers.has(user.login)) writers.set(user.login, await canWrite(user.login))
    if (writers.get(user.login)) for (const digest of digests) approvers.set(digest.toLowerCase(), user.login)
  }
  return approvers
}

/**
 * A quote reply repeats what someone else wrote, and an HTML comment is not seen by whoever sends it.
 * @param {string} body
 */
function digestsIn(body) {
  const visible = body.replace(/<!--[^]*?(?:-->|$)/g, '')
  const lines = visible.split('\n').filter((line) => !line.trimStart().startsWith('>') && !PASTED_REQUEST.test(line))
  return lines.join('\n').match(DIGEST) ?? []
}
