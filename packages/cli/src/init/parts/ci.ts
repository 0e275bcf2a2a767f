import { isRecord, relativePath, shellWord } from '@jidoka/core'
import { findDefaultBranch } from '@jidoka/core/engine'
import { ciCallsIn } from '../../drill/ci-calls.js'
import { appendBlock, hashMarkers, removeBlock } from '../edit/block.js'
import { valueAt } from '../edit/json.js'
import { readYaml, writeYaml } from '../edit/yaml.js'
import { type Install, installFromVariable, installOf, PACKAGE_VARIABLE } from '../install-commands.js'
import type { Plan } from '../plan.js'
import type { Project } from '../project.js'

export const CI_CHOICES = ['github', 'gitlab', 'none'] as const

export type CiChoice = (typeof CI_CHOICES)[number]

const GITLAB_FILE = '.gitlab-ci.yml'
const HEADER = '# Written by `jidoka init`. Make this job a required check of the default branch.\n'
const PURPOSE = 'the gate in CI'
const NODE_VERSION = 22
const REPORT = 'gl-code-quality-report.json'

const workflowPathOf = ({ label }: Project): string => `.github/workflows/${label}.yml`

/** A workflow or job that is there already is left as it is, since people tune them. */
export function addCi(plan: Plan, choice: CiChoice | undefined): void {
  const { project } = plan
  if (choice === 'none' || (choice === undefined && ciCallsIn(project.workingTree(), project.root).length > 0)) return
  const own = installOf(plan)
  const install = own ?? installFromVariable()
  const planned = plan.steps.length
  if ((choice ?? hostOf(project)) === 'github') {
    plan.revise(
      workflowPathOf(project),
      PURPOSE,
      (text) => text || HEADER + writeYaml(workflow(project, install, !own)),
    )
  } else {
    plan.revise(GITLAB_FILE, PURPOSE, (text) => {
      const pipeline = readYaml(text)
      if (valueAt(pipeline, [project.label]) !== undefined) return text
      const job = writeYaml({ [project.label]: gitlabJob(project, install, pipeline) })
      return appendBlock(text, hashMarkers(project.label), job.trimEnd())
    })
  }
  if (!own && plan.steps.length > planned) {
    plan.notes.add(
      `No package.json here depends on jidoka, so the CI job installs what the CI variable ${PACKAGE_VARIABLE} names. Set it to jidoka's git or tarball URL.`,
    )
  }
}

export function removeCi(plan: Plan): void {
  const path = workflowPathOf(plan.project)
  plan.revise(path, PURPOSE, (text) => {
    if (text.startsWith(HEADER)) return ''
    if (text !== '') plan.notes.add(`${path} was not written by init, so it stays.`)
    return text
  })
  plan.revise(GITLAB_FILE, PURPOSE, (text) => removeBlock(text, hashMarkers(plan.project.label)))
}

function hostOf(project: Project): 'github' | 'gitlab' {
  const origin = project.location.git.attempt(['config', 'remote.origin.url']) ?? ''
  const host = /^(?:[\w+]+:\/\/)?(?:[^@/]*@)?([^:/]*)/.exec(origin)?.[1] ?? ''
  if (host.includes('github') && project.has('.github/workflows')) return 'github'
  return host.includes('gitlab') || project.has(GITLAB_FILE) ? 'gitlab' : 'github'
}

function workflow(
  { root, label, location }: Project,
  { folder, commands, bin }: Install,
  usesVariable: boolean,
): object {
  const trunk = findDefaultBranch(location) ?? location.git.attempt(['branch', '--show-current']) ?? ''
  // A name in the repository must not become an expression or a pattern.
  const within = (path: string): object =>
    path === '' ? {} : { 'working-directory': path.replaceAll('${{', () => "${{ '${{' }}") }
  const env = usesVariable && { env: { [PACKAGE_VARIABLE]: `\${{ vars.${PACKAGE_VARIABLE} }}` } }
  return {
    name: label,
    on: {
      // A label approves waivers.
      pull_request: { types: ['opened', 'synchronize', 'reopened', 'labeled', 'unlabeled'] },
      merge_group: {},
      push: { branches: [trunk.replace(/[+!]/g, '\\$&') || 'main'] },
    },
    permissions: { contents: 'read' },
    jobs: {
      [label]: {
        'runs-on': 'ubuntu-latest',
        'timeout-minutes': 15,
        steps: [
          { uses: 'actions/checkout@v5', with: { 'fetch-depth': 0, 'persist-credentials': false } },
          { uses: 'actions/setup-node@v5', with: { 'node-version': NODE_VERSION, 'package-manager-cache': false } },
          ...commands.map((run) => ({ run, ...within(folder), ...env })),
          { run: `${bin} ci`, ...within(root) },
        ],
      },
    },
  }
}

function gitlabJob({ root }: Project, { folder, commands, bin }: Install, pipeline: unknown): object {
  const stages = valueAt(pipeline, ['stages'])
  const enter = (path: string): string[] => (path === '' || path === '.' ? [] : [`cd ${shellWord(`./${path}`)}`])
  // In a project that runs branch pipelines, a merge request pipeline of this job alone would decide on merging.
  const isAlone = isRecord(pipeline) && Object.keys(pipeline).length === 0
  const hasRequestPipelines = isAlone || /merge_request|MERGE_REQUEST/.test(JSON.stringify(pipeline))
  const rules = [
    { if: '$CI_PIPELINE_SOURCE == "merge_request_event"' },
    { if: '$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH' },
  ]
  return {
    stage: Array.isArray(stages) && !stages.includes('test') ? stages.find((stage) => stage !== '.pre') : 'test',
    image: `node:${NODE_VERSION}`,
    needs: [],
    variables: { GIT_DEPTH: 0 },
    // Without rules, a job runs in whatever pipelines the project has.
    ...(hasRequestPipelines && { rules }),
    before_script: [...enter(folder), ...commands],
    script: [...enter(relativePath(folder, root)), `${bin} ci --report "gitlab=$CI_PROJECT_DIR/${REPORT}"`],
    artifacts: { when: 'always', reports: { codequality: REPORT } },
  }
}
