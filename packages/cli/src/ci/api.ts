import { setTimeout } from 'node:timers/promises'

const PAGE_SIZE = 100
const TIMEOUT_MS = 30_000
const MAX_RETRIES = 2
/** A job does not wait for a limit that lasts longer. It is also the wait where the forge names none. */
const MAX_WAIT_SECONDS = 60

export class ApiError extends Error {
  constructor(
    readonly status: number,
    path: string,
    readonly isRateLimit = false,
  ) {
    super(`the API answered ${status} for ${path}${isRateLimit ? ', since its rate limit is used up' : ''}`)
  }
}

/** A forge's REST API. GitHub and GitLab page their lists and limit their rates alike. */
export class Api {
  constructor(
    private readonly root: string,
    private readonly headers: Readonly<Record<string, string>>,
  ) {}

  /** With a body it is a POST, as GraphQL takes it. */
  async get(path: string, body?: object): Promise<unknown> {
    return (await this.send(body ? 'POST' : 'GET', path, body)).json()
  }

  async list(path: string): Promise<unknown[]> {
    const items: unknown[] = []
    for (let page = 1; ; page += 1) {
      const response = await this.send('GET', `${path}?per_page=${PAGE_SIZE}&page=${page}`)
      const found = (await response.json()) as unknown[]
      items.push(...found)
      // A page may be short and not the last, where the forge leaves out what the token may not see.
      if (found.length < PAGE_SIZE && !response.headers.get('link')?.includes('rel="next"')) return items
    }
  }

  async send(method: string, path: string, body?: object): Promise<Response> {
    const headers = { ...this.headers, ...(body && { 'content-type': 'application/json' }) }
    for (let retries = 0; ; retries += 1) {
      const signal = AbortSignal.timeout(TIMEOUT_MS)
      const response = await fetch(this.root + path, { method, headers, body: body && JSON.stringify(body), signal })
      if (response.ok) return response
      const seconds = await secondsToWait(response)
      if (seconds === undefined || seconds > MAX_WAIT_SECONDS || retries === MAX_RETRIES)
        throw new ApiError(response.status, path, seconds !== undefined)
      await setTimeout(seconds * 1000)
    }
  }
}

/** Undefined if the refusal is not that of a rate limit. */
async function secondsToWait(response: Response): Promise<number | undefined> {
  const { status, headers } = response
  const text = await response.text()
  if (status !== 403 && status !== 429) return undefined
  const asked = headers.get('retry-after') ?? ''
  if (/^\d+$/.test(asked)) return Number(asked)
  if (headers.get('x-ratelimit-remaining') === '0')
    return Math.max(0, Number(headers.get('x-ratelimit-reset')) - Date.now() / 1000)
  // GitHub tells a secondary limit from a missing permission only by its message.
  return status === 429 || /rate limit/i.test(text) ? MAX_WAIT_SECONDS : undefined
}
