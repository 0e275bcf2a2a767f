import { isRecord, isUnreadable, joinPath, type Snapshot } from '@jidoka/core'
import { valueAt } from '../init/edit/json.js'
import { readYaml } from '../init/edit/yaml.js'
import { CALL, CallFinder, type Fault } from './call-finder.js'

/** A place where CI runs `jidoka ci`. */
export interface CiCall {
  file: string
  /** Why a finding would not fail the pipeline. */
  fault?: string
  /** Only the command was read, not the conditions under which this CI system runs it. */
  isUnverified?: boolean
}

const WORKFLOW = /^\.(?:github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/
const GITLAB = /(?:^|\/)[^/]*\.gitlab-ci\.ya?ml$|^\.gitlab\/.+\.ya?ml$/
const OTHER =
  /^(?:\.(?:ci|circleci|buildkite|woodpecker)\/|Jenkinsfile|(?:\.travis|\.drone|\.woodpecker|azure-pipelines|bitbucket-pipelines)\.ya?ml$)/
const ACTION = /^[\w.-]+\/jidoka@/
const TRIGGERS = ['pull_request', 'pull_request_target', 'merge_group', 'push', 'workflow_call']

/** Every call for the project in `root`, in the CI files of a snapshot. */
export function ciCallsIn(snapshot: Snapshot, root: string): CiCall[] {
  const files = snapshot.files.filter((file) => [WORKFLOW, GITLAB, OTHER].some((kind) => kind.test(file)))
  snapshot.preload(files)
  const finder = new CallFinder(snapshot, root)
  return files.flatMap((file) => {
    const text = snapshot.peek(file) ?? ''
    if (OTHER.test(file)) return finder.in(`set -e\n${text}`).map((fault) => ({ file, fault, isUnverified: true }))
    try {
      const faults = WORKFLOW.test(file) ? onGitHub(readYaml(text), finder) : onGitLab(readYaml(text), finder)
      return faults.map((fault) => ({ file, fault }))
    } catch (error) {
      if (!isUnreadable(error)) throw error
      return CALL.test(text) ? [{ file, fault: `it is ${error.message}` }] : []
    }
  })
}

function onGitHub(workflow: unknown, finder: CallFinder): Fault[] {
  const on = valueAt(workflow, ['on'])
  const events = isRecord(on) ? Object.keys(on) : [on].flat()
  const untriggered = TRIGGERS.some((event) => events.includes(event)) ? undefined : 'no pull request or push starts it'
  return valuesOf(valueAt(workflow, ['jobs'])).flatMap((job) =>
    valuesOf(valueAt(job, ['steps'])).flatMap((step) => {
      const setting = (key: string): unknown =>
        valueAt(step, [key]) ?? valueAt(job, ['defaults', 'run', key]) ?? valueAt(workflow, ['defaults', 'run', key])
      const folder = joinPath('', String(setting('working-directory') ?? '')) ?? ''
      // GitHub turns pipefail on where the shell is named.
      const script = `set -e${setting('shell') === 'bash' ? 'o pipefail' : ''}\n${valueAt(step, ['run']) ?? ''}`
      const faults = ACTION.test(String(valueAt(step, ['uses']))) ? [undefined] : finder.in(script, folder)
      return faults.map((fault) => untriggered ?? switchedOff(job) ?? switchedOff(step) ?? fault)
    }),
  )
}

function switchedOff(unit: unknown): Fault {
  const settingOf = (key: string): string =>
    String(valueAt(unit, [key]) ?? '')
      .replace(/\$\{\{|\}\}/g, '')
      .trim()
  if (!['', 'false'].includes(settingOf('continue-on-error'))) return 'it has continue-on-error'
  return /^(?:false|0)(?:$| *&&)|&& *false$/.test(settingOf('if')) ? 'its "if" is never true' : undefined
}

function onGitLab(pipeline: unknown, finder: CallFinder): Fault[] {
  const jobs = Object.entries(isRecord(pipeline) ? pipeline : {}).filter(([name]) => !name.startsWith('.'))
  return jobs.flatMap(([, job]) => {
    const parents = [valueAt(job, ['extends']) ?? []].flat().map((name) => valueAt(pipeline, [String(name)]))
    const setting = (key: string): unknown =>
      [...parents, job].map((unit) => valueAt(unit, [key])).findLast((value) => value !== undefined)
    const script = ['set -eo pipefail', setting('before_script') ?? [], setting('script') ?? []]
      .flat(Infinity)
      .join('\n')
    const isIdle = (when: unknown): boolean => when === 'manual' || when === 'never'
    const rules = valuesOf(setting('rules') ?? [{}])
    const running = rules.filter((rule) => !isIdle(valueAt(rule, ['when']) ?? setting('when')))
    const mayFail = running.every((rule) => valueAt(rule, ['allow_failure']) ?? setting('allow_failure'))
    const fault = running.length === 0 ? 'it never starts by itself' : mayFail ? 'it has allow_failure' : undefined
    return finder.in(script).map((inScript) => fault ?? inScript)
  })
}

function valuesOf(collection: unknown): unknown[] {
  return typeof collection === 'object' && collection !== null ? Object.values(collection) : []
}
