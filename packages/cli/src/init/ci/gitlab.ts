import { isRecord, shellWord } from '@jidoka/core'
import { appendBlock, hashMarkers, removeBlock } from '../edit/block.js'
import { valueAt } from '../edit/json.js'
import { readYaml, writeYaml } from '../edit/yaml.js'
import type { Project } from '../project.js'
import { type CiFile, JUDGE, NODE_VERSION } from './ci-file.js'
import { installCommands, type Pin } from './pin.js'
import { aroundUntouchedJob, sealedJob } from './seal.js'

const REPORT = 'gl-code-quality-report.json'
const SETTINGS = new Set(
  'default stages variables workflow image services cache before_script after_script spec'.split(' '),
)

export const gitlabPipeline: CiFile = {
  pathOf: () => '.gitlab-ci.yml',

  withJob(text, project, pin) {
    const { label } = project
    const job = sealedJob(writeYaml({ [label]: jobOf(project, pin, readYaml(text)) }))
    if (valueAt(readYaml(text), [label]) === undefined) return appendBlock(text, hashMarkers(label), job.trimEnd())
    return aroundUntouchedJob(text, label)?.join(job) ?? text
  },

  withoutJob(text, { label }) {
    const markers = hashMarkers(label)
    const [before = '', after = ''] = aroundUntouchedJob(text, label) ?? []
    if (!before.endsWith(`${markers.begin}\n`)) return text
    if (after.startsWith(markers.end)) return removeBlock(text, markers)
    return before.slice(0, -markers.begin.length - 1) + after.replace(`${markers.end}\n`, '')
  },

  noteOn: (text, { label }) =>
    valueAt(readYaml(text), [label, 'stage']) === '.post'
      ? 'The job joins each branch and merge request pipeline that your other jobs make, and never makes one alone.'
      : undefined,
}

function jobOf({ root, label }: Project, pin: Pin, pipeline: unknown): object {
  const names = Object.keys(isRecord(pipeline) ? pipeline : {})
  const isAlone = names.every((name) => name === label || name.startsWith('.') || SETTINGS.has(name))
  return {
    ...(isAlone ? startingPipelines(pipeline) : JOINING_PIPELINES),
    image: `node:${NODE_VERSION}`,
    needs: [],
    variables: { GIT_DEPTH: 0 },
    // Set so that the pipeline's defaults, which may restore or run the change's code, do not apply.
    cache: [],
    before_script: installCommands(pin),
    script: [
      ...(root === '' ? [] : [`cd ${shellWord(`./${root}`)}`]),
      `${JUDGE} --report "gitlab=$CI_PROJECT_DIR/${REPORT}"`,
    ],
    after_script: [],
    artifacts: { when: 'always', reports: { codequality: REPORT } },
  }
}

/**
 * Which pipeline decides on merging may hang on includes that cannot be read here. But `.post` always exists, and GitLab
 * makes no pipeline for it alone. So the job is in the deciding pipeline, and never takes that role from the project's tests.
 */
const JOINING_PIPELINES = { stage: '.post', rules: [{ if: '$CI_MERGE_REQUEST_IID || $CI_COMMIT_BRANCH' }] }

function startingPipelines(pipeline: unknown): object {
  const stages = valueAt(pipeline, ['stages'])
  return {
    stage: Array.isArray(stages) && !stages.includes('test') ? stages.find((stage) => stage !== '.pre') : 'test',
    rules: [{ if: '$CI_PIPELINE_SOURCE == "merge_request_event"' }, { if: '$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH' }],
  }
}
