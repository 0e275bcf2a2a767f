const PAGE_SIZE = 100
const TIMEOUT_MS = 30_000

export class ApiError extends Error {
  constructor(
    readonly status: number,
    path: string,
  ) {
    super(`the API answered ${status} for ${path}`)
  }
}

/** A forge's REST API. GitHub and GitLab page their lists alike. */
export class Api {
  constructor(
    private readonly root: string,
    private readonly headers: Readonly<Record<string, string>>,
  ) {}

  /** With a body it is a POST, as GraphQL takes it. */
  async get(path: string, body?: object): Promise<unknown> {
    const post = body && { method: 'POST', body: JSON.stringify(body) }
    const signal = AbortSignal.timeout(TIMEOUT_MS)
    const response = await fetch(this.root + path, { headers: this.headers, signal, ...post })
    if (!response.ok) throw new ApiError(response.status, path)
    return response.json()
  }

  async list(path: string): Promise<unknown[]> {
    const items: unknown[] = []
    for (let page = 1; items.length === (page - 1) * PAGE_SIZE; page += 1)
      items.push(...((await this.get(`${path}?per_page=${PAGE_SIZE}&page=${page}`)) as unknown[]))
    return items
  }
}
