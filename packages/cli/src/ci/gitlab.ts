import { approvalOnGitLab } from './approvals/gitlab.js'
import { type CiRun, commitId } from './run.js'

export function gitlabRun(env: NodeJS.ProcessEnv): CiRun | undefined {
  if (!env.GITLAB_CI) return undefined
  const runsIn = env.CI_PROJECT_ID ?? env.CI_MERGE_REQUEST_SOURCE_PROJECT_ID ?? env.CI_MERGE_REQUEST_PROJECT_ID
  return {
    trigger: triggerOf(env),
    approvalOf: (request) => approvalOnGitLab(request, env),
    isInFork: Boolean(env.CI_MERGE_REQUEST_PROJECT_ID) && env.CI_MERGE_REQUEST_PROJECT_ID !== runsIn,
    cure: "Set `GIT_DEPTH: 0` in the job's variables.",
  }
}

function triggerOf(env: NodeJS.ProcessEnv): CiRun['trigger'] {
  // The target's tip is known only where the pipeline runs on the merged result.
  const base = commitId(env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA) ?? commitId(env.CI_MERGE_REQUEST_DIFF_BASE_SHA)
  const target = env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME || env.CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME || undefined
  if (base !== undefined || target !== undefined) {
    const head = commitId(env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA)
    return { kind: 'proposal', target, base, head, isQueued: env.CI_MERGE_REQUEST_EVENT_TYPE === 'merge_train' }
  }
  return {
    kind: 'push',
    branch: env.CI_COMMIT_BRANCH || undefined,
    defaultBranch: env.CI_DEFAULT_BRANCH || undefined,
    before: commitId(env.CI_COMMIT_BEFORE_SHA),
  }
}
