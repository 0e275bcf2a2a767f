import { APPROVAL_LABEL_PREFIX } from '../../report/approval.js'
import { COMMENT_MARKER } from '../comment/comment.js'

/**
 * Whether a review or comment gives a digest in its writer's own visible words. A quote reply repeats someone else, and
 * an HTML comment is not seen. A text with both the label and the flag is our own request, pasted to report a red run.
 */
export function quotesDigest(body: string, digest: string): boolean {
  // With a person's token, our own comment is in their name.
  if (body.startsWith(COMMENT_MARKER)) return false
  const lines = body.replace(/<!--[^]*?(?:-->|$)/g, '').split('\n')
  const own = lines
    .filter((line) => !line.trimStart().startsWith('>'))
    .join('\n')
    .toLowerCase()
  if (own.includes(APPROVAL_LABEL_PREFIX + digest) && own.includes(`--approve ${digest}`)) return false
  return own.match(/[\da-f]+/g)?.includes(digest) ?? false
}
