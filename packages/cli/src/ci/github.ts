import { readFileSync } from 'node:fs'
import { Refusal } from '@jidoka/core'
import { decodeText, messageOf } from '@jidoka/core/engine'
import { listAt, textAt, valueAt } from '../payload.js'
import { approvalOnGitHub } from './approvals/github.js'
import { type CiRun, commitId } from './run.js'

export function isOnGitHub(env: NodeJS.ProcessEnv): boolean {
  return env.GITHUB_ACTIONS === 'true'
}

export function githubRun(env: NodeJS.ProcessEnv): CiRun | undefined {
  if (!isOnGitHub(env)) return undefined
  const event = readEvent(env.GITHUB_EVENT_PATH)
  return {
    trigger: triggerOf(event, env),
    approvalOf: (request) => approvalOnGitHub(request, event, env),
    cure: 'Set `fetch-depth: 0` on actions/checkout.',
  }
}

function triggerOf(event: unknown, env: NodeJS.ProcessEnv): CiRun['trigger'] {
  const commitAt = (path: string): string | undefined => commitId(valueAt(event, path))
  const branchOf = (ref?: string): string | undefined => ref && /^refs\/heads\/(.+)/.exec(ref)?.[1]
  if (valueAt(event, 'merge_group')) return { kind: 'proposal', base: commitAt('merge_group.base_sha'), isQueued: true }
  if (valueAt(event, 'pull_request') || env.GITHUB_BASE_REF) {
    return {
      kind: 'proposal',
      target: textAt(event, 'pull_request.base.ref') ?? env.GITHUB_BASE_REF,
      base: commitAt('pull_request.base.sha'),
      head: commitAt('pull_request.head.sha'),
      merge: /^refs\/pull\/\d+\/merge$/.test(env.GITHUB_REF ?? '') ? commitId(env.GITHUB_SHA) : undefined,
      isRetargeted: valueAt(event, 'changes.base') !== undefined,
      runsOnTarget: env.GITHUB_EVENT_NAME === 'pull_request_target',
    }
  }
  return {
    kind: 'push',
    branch: branchOf(env.GITHUB_REF || textAt(event, 'ref')),
    defaultBranch: textAt(event, 'repository.default_branch'),
    before: commitAt('before'),
    first: commitId(valueAt(listAt(event, 'commits')[0], 'id')),
  }
}

export function readEvent(file: string | undefined): unknown {
  try {
    return file ? JSON.parse(decodeText(readFileSync(file))) : {}
  } catch (error) {
    throw new Refusal(
      `Could not read the event in GITHUB_EVENT_PATH: ${messageOf(error)}. In a container, mount that file.`,
    )
  }
}
