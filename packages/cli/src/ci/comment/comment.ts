// The one comment on a pull request. The gate writes its first part, and a job after the test runs its second.
import { excerpt } from '@jidoka/core'
import { messageOf } from '@jidoka/core/engine'
import { textAt, valueAt } from '../../payload.js'
import { type Api, ApiError } from '../api.js'

export const COMMENT_MARKER = '<!-- jidoka digest'
/** Together they stay under GitHub's 65,536 characters. GitLab takes a million. */
export const PART_BYTES = { gate: 48_000, proof: 16_000 }

export type Part = keyof typeof PART_BYTES

const PARTS = Object.keys(PART_BYTES) as Part[]

/** The comments of one pull or merge request. */
export interface Thread {
  /** Undefined without a token that may write. */
  api: Api | undefined
  /** The commit that this run is about, and the request's last commit by now. */
  head: string
  latestHead(api: Api): Promise<string | undefined>
  /** Asks who the token is, to tell our own comments. */
  ownership(api: Api): Promise<(comment: unknown) => boolean>
  listPath: string
  pathOf(id: number): string
  editMethod: 'PATCH' | 'PUT'
  /** How to give the job the right to comment. */
  cure: string
}

/** Puts `text` in its part of the project's comment. Returns a note if it could not, which never changes the verdict. */
export async function updateComment(
  thread: Thread,
  root: string,
  part: Part,
  text: string,
): Promise<string | undefined> {
  const { api, head, listPath, pathOf, cure } = thread
  if (api === undefined) return text === '' ? undefined : `The digest was not posted. ${cure}`
  try {
    const marker = `${COMMENT_MARKER} /${encodeURIComponent(root).replaceAll('-', '%2D')} -->`
    const marked = (await api.list(listPath)).filter((comment) => textAt(comment, 'body')?.startsWith(marker))
    if (marked.length === 0 && text === '') return undefined
    if ((await thread.latestHead(api)) !== head)
      return 'The digest was not posted, since a newer commit has been pushed.'

    const idOf = (comment: unknown): number => Number(valueAt(comment, 'id'))
    const own = marked.length > 0 ? marked.filter(await thread.ownership(api)).sort((a, b) => idOf(a) - idOf(b)) : []
    const bodies = own.map((comment) => textAt(comment, 'body') ?? '')
    const parts = PARTS.flatMap((name) => {
      const opening = `<!-- ${name} ${head} -->`
      const content = name === part ? text.trim() : bodies.map((body) => partOf(body, opening)).find(Boolean)
      return content ? [opening, content] : []
    })
    const body = [marker, ...parts].join('\n\n')

    const kept = parts.length > 0 ? own[0] : undefined
    if (parts.length > 0 && kept === undefined) await api.send('POST', listPath, { body })
    if (kept !== undefined && bodies[0] !== body) await api.send(thread.editMethod, pathOf(idOf(kept)), { body })
    // Two runs at one moment may each have made a comment.
    for (const comment of own.filter((other) => other !== kept)) await api.send('DELETE', pathOf(idOf(comment)))
    return undefined
  } catch (error) {
    const isRefused = error instanceof ApiError && !error.isRateLimit && [401, 403, 404].includes(error.status)
    return `The digest was not posted: ${excerpt(messageOf(error), 300)}.${isRefused ? ` ${cure}` : ''}`
  }
}

/** What is about an earlier commit has another opening, and so is dropped. */
function partOf(body: string, opening: string): string | undefined {
  return body.split(opening)[1]?.split('<!--')[0]?.trim()
}
