import { isRecord, shellWord } from '@jidoka/core'
import { COMMENT_ENVIRONMENT, COMMENT_TOKEN } from '../../ci/comment/gitlab.js'
import { appendBlock, hashMarkers, removeBlock } from '../edit/block.js'
import { valueAt } from '../edit/json.js'
import { readYaml, writeYaml } from '../edit/yaml.js'
import type { Project } from '../project.js'
import { type CiFile, commentCommandFor, JUDGE, NODE_VERSION, PROOF_REPORT } from './ci-file.js'
import { installCommands, type Pin } from './pin.js'
import { aroundUntouchedJob, sealedJob } from './seal.js'
import { testSetupOf } from './test-setup.js'

const REPORT = 'gl-code-quality-report.json'
const SETTINGS = new Set(
  'default stages variables workflow image services cache before_script after_script spec'.split(' '),
)

/** Only a job in this environment gets a variable that is scoped to it. The action makes no deployment. */
const MAY_COMMENT = { name: COMMENT_ENVIRONMENT, action: 'verify' }

/** One job in the pipeline's file. */
function pipelineJob(suffix: string, jobOf: (project: Project, pin: Pin, pipeline: unknown) => object): CiFile {
  return {
    pathOf: () => '.gitlab-ci.yml',

    withJob(text, project, pin) {
      const name = project.label + suffix
      const job = sealedJob(writeYaml({ [name]: jobOf(project, pin, readYaml(text)) }))
      if (valueAt(readYaml(text), [name]) === undefined) return appendBlock(text, hashMarkers(name), job.trimEnd())
      return aroundUntouchedJob(text, name)?.join(job) ?? text
    },

    withoutJob(text, { label }) {
      const markers = hashMarkers(label + suffix)
      const [before = '', after = ''] = aroundUntouchedJob(text, label + suffix) ?? []
      if (!before.endsWith(`${markers.begin}\n`)) return text
      if (after.startsWith(markers.end)) return removeBlock(text, markers)
      return before.slice(0, -markers.begin.length - 1) + after.replace(`${markers.end}\n`, '')
    },
  }
}

export const gitlabPipeline: CiFile = {
  ...pipelineJob('', (project, pin, pipeline) => ({ ...gateJob(project, pin, pipeline), environment: MAY_COMMENT })),
  noteOn: (text, { label }) =>
    valueAt(readYaml(text), [label, 'stage']) === '.post'
      ? 'The job joins each branch and merge request pipeline that your other jobs make, and never makes one alone.'
      : undefined,
}

export const gitlabProofJob = pipelineJob('-prove', proofJob)

export const gitlabDigestJob = pipelineJob('-digest', digestJob)

function digestJob(project: Project, pin: Pin, pipeline: unknown): object {
  const { stage, rules } = placeIn(project, pipeline)
  return {
    stage,
    // It joins the pipelines that the tests ran in, also after they have failed.
    rules: rules.map((rule) => ({ ...rule, when: 'always' })),
    image: `node:${NODE_VERSION}`,
    needs: [{ job: `${project.label}-prove`, optional: true }],
    environment: MAY_COMMENT,
    allow_failure: true,
    variables: pin.kind === 'blob' ? { GIT_DEPTH: 0 } : { GIT_STRATEGY: 'none' },
    cache: [],
    before_script: [
      `if [ -z "$${COMMENT_TOKEN}" ] || [ ! -f ${PROOF_REPORT} ]; then exit 0; fi`,
      ...installCommands(pin),
    ],
    script: [commentCommandFor(project)],
    after_script: [],
  }
}

function proofJob(project: Project, pin: Pin, pipeline: unknown): object {
  const { commands, hasPython, hasRust, goModule } = testSetupOf(project)
  const programs = [hasPython && 'python3-venv pipx', goModule && 'golang-go', hasRust && 'cargo'].filter(Boolean)
  return {
    ...gateJob(project, pin, pipeline),
    // This Debian's Go can fetch the version that a module asks for.
    image: `node:${NODE_VERSION}-trixie`,
    script: [
      // In case the variable is not scoped to its environment.
      `unset ${COMMENT_TOKEN}`,
      ...(programs.length > 0 ? [`apt-get update && apt-get install --yes ${programs.join(' ')}`] : []),
      ...enter(project),
      ...commands,
      `${JUDGE} --prove --report "gitlab=$CI_PROJECT_DIR/${REPORT}" --report "json=$CI_PROJECT_DIR/${PROOF_REPORT}"`,
    ],
    artifacts: { when: 'always', paths: [PROOF_REPORT], reports: { codequality: REPORT } },
  }
}

const enter = ({ root }: Project): string[] => (root === '' ? [] : [`cd ${shellWord(`./${root}`)}`])

/** A job's stage, and the pipelines that it runs in. */
interface Place {
  stage: unknown
  rules: { if: string }[]
}

function placeIn({ label }: Project, pipeline: unknown): Place {
  const ours = [label, `${label}-prove`, `${label}-digest`]
  const names = Object.keys(isRecord(pipeline) ? pipeline : {})
  const isAlone = names.every((name) => ours.includes(name) || name.startsWith('.') || SETTINGS.has(name))
  return isAlone ? startingPipelines(pipeline) : JOINING_PIPELINES
}

function gateJob(project: Project, pin: Pin, pipeline: unknown): object {
  return {
    ...placeIn(project, pipeline),
    image: `node:${NODE_VERSION}`,
    needs: [],
    variables: { GIT_DEPTH: 0 },
    // Set so that the pipeline's defaults, which may restore or run the change's code, do not apply.
    cache: [],
    before_script: installCommands(pin),
    script: [...enter(project), `${JUDGE} --comment --report "gitlab=$CI_PROJECT_DIR/${REPORT}"`],
    after_script: [],
    artifacts: { when: 'always', reports: { codequality: REPORT } },
  }
}

/**
 * Which pipeline decides on merging may hang on includes that cannot be read here. But `.post` always exists, and GitLab
 * makes no pipeline for it alone. So the job is in the deciding pipeline, and never takes that role from the project's tests.
 */
const JOINING_PIPELINES = { stage: '.post', rules: [{ if: '$CI_MERGE_REQUEST_IID || $CI_COMMIT_BRANCH' }] }

function startingPipelines(pipeline: unknown): Place {
  const stages = valueAt(pipeline, ['stages'])
  return {
    stage: Array.isArray(stages) && !stages.includes('test') ? stages.find((stage) => stage !== '.pre') : 'test',
    rules: [{ if: '$CI_PIPELINE_SOURCE == "merge_request_event"' }, { if: '$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH' }],
  }
}
