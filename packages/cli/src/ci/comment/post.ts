import { printToStderr } from '../../terminal.js'
import { isOnGitHub, readEvent } from '../github.js'
import { type Part, PART_BYTES, updateComment } from './comment.js'
import { threadOnGitHub } from './github.js'
import { threadOnGitLab } from './gitlab.js'

/** Updates the comment of this run's pull or merge request, if it has one. */
export async function postDigest(root: string, part: Part, render: (maxBytes: number) => string): Promise<void> {
  const { env } = process
  const thread = isOnGitHub(env) ? threadOnGitHub(readEvent(env.GITHUB_EVENT_PATH), env) : threadOnGitLab(env)
  const note = thread && (await updateComment(thread, root, part, render(PART_BYTES[part])))
  if (note) printToStderr(`${note}\n`)
}
