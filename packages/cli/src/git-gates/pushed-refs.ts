import { excerpt, Refusal } from '@jidoka/core'

export interface PushedRef {
  /** The full name on the remote. */
  ref: string
  /** What is being pushed. */
  local: string
  /** What the remote has now; undefined for a new ref. */
  remote?: string
}

// The local side is whatever the person typed, and may hold spaces: `main@{1 day ago}`.
const LINE = / ([\da-f]{40,64}) (\S+) ([\da-f]{40,64})$/
const isZero = (id: string): boolean => /^0+$/.test(id)

/** The refs that git names on a pre-push hook's input, less deletions and notes. */
export function parsePushedRefs(input: string): PushedRef[] {
  const lines = input.split(/\r?\n/).filter((line) => line.trim() !== '')
  return lines.flatMap((line) => {
    const [, local, ref, remote] = LINE.exec(line) ?? []
    if (local === undefined || ref === undefined || remote === undefined)
      throw new Refusal(
        `Expected "LOCAL_REF LOCAL_ID REMOTE_REF REMOTE_ID", as git gives it, and got "${excerpt(line)}".`,
      )
    return isZero(local) || ref.startsWith('refs/notes/')
      ? []
      : { ref, local, remote: isZero(remote) ? undefined : remote }
  })
}

/** The pre-commit framework keeps the hook's input to itself, and names the first ref in the environment. */
export function refFromPreCommit(env: NodeJS.ProcessEnv): PushedRef[] {
  const { PRE_COMMIT_REMOTE_BRANCH: ref, PRE_COMMIT_FROM_REF: remote } = env
  const local = env.PRE_COMMIT_TO_REF ?? env.PRE_COMMIT_LOCAL_BRANCH
  return ref && local ? [{ ref, local, remote }] : []
}
