/** The API's path of a pipeline's merge request. A branch pipeline knows it only as "group/project!12". */
export function mergeRequestOf(env: NodeJS.ProcessEnv): string | undefined {
  const [, openIn, open] = /^([^,]+)!(\d+)(?:,|$)/.exec(env.CI_OPEN_MERGE_REQUESTS ?? '') ?? []
  const [project, number] = env.CI_MERGE_REQUEST_IID
    ? [env.CI_MERGE_REQUEST_PROJECT_ID, env.CI_MERGE_REQUEST_IID]
    : [openIn, open]
  if (!env.CI_API_V4_URL || project === undefined) return undefined
  return `/projects/${encodeURIComponent(project)}/merge_requests/${number}`
}
