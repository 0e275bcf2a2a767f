import { isRecord, isUnreadable, joinPath, type Snapshot } from '@jidoka/core'
import { decide } from '@jidoka/syntax/settings'
import { valueAt } from '../init/edit/json.js'
import { readYaml } from '../init/edit/yaml.js'
import { type Call, CallFinder, type Fault, valuesOf } from './call-finder.js'
import { callsOnGitLab } from './gitlab-calls.js'

/** A place where CI runs `jidoka ci`. */
export interface CiCall extends Call {
  file: string
  /** Only the command was read, not the conditions under which this CI system runs it. */
  isUnverified?: boolean
}

const WORKFLOW = /^\.(?:github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/
const GITLAB = /(?:^|\/)[^/]*\.gitlab-ci\.ya?ml$|^\.gitlab\/.+\.ya?ml$/
const OTHER =
  /^(?:\.(?:ci|circleci|buildkite|woodpecker)\/|Jenkinsfile|(?:\.travis|\.drone|\.woodpecker|azure-pipelines|bitbucket-pipelines)\.ya?ml$)/
const CALL = /\bjidoka\S{0,80} +ci(?![\w-]|.{0,200} --prove\b)/
/** What stands before a command in a CI file of any kind, such as `- run: ` or `sh '`. */
const BEFORE_COMMAND = /^[\s-]*(?:\w[\w-]*: +|sh +\(?)?/
const ACTION = /^[\w.-]+\/jidoka@/
const TRIGGERS = ['pull_request', 'pull_request_target', 'merge_group', 'push', 'workflow_call']

/** Every call for the project in `root`, in the CI files of a snapshot. */
export function ciCallsIn(snapshot: Snapshot, root: string): CiCall[] {
  const files = snapshot.files.filter((file) => [WORKFLOW, GITLAB, OTHER].some((kind) => kind.test(file)))
  snapshot.preload(files)
  const finder = new CallFinder(snapshot, root)
  return files.flatMap((file) => {
    const text = snapshot.peek(file) ?? ''
    if (OTHER.test(file)) {
      const commands = text.split('\n').map((line) =>
        line
          .trim()
          .replace(BEFORE_COMMAND, '')
          .replace(/^(['"])(.*)\1\)?$/, '$2'),
      )
      return commands.flatMap((command) => finder.in(command)).map((call) => ({ ...call, file, isUnverified: true }))
    }
    try {
      const calls = WORKFLOW.test(file) ? onGitHub(readYaml(text), finder) : callsOnGitLab(file, snapshot, finder)
      return calls.map((call) => ({ ...call, file }))
    } catch (error) {
      if (!isUnreadable(error)) throw error
      return CALL.test(text) ? [{ file, fault: `it is ${error.message}`, isReplaceable: false }] : []
    }
  })
}

function onGitHub(workflow: unknown, finder: CallFinder): Call[] {
  const on = valueAt(workflow, ['on'])
  const events = isRecord(on) ? Object.keys(on) : [on].flat()
  const untriggered = TRIGGERS.some((event) => events.includes(event)) ? undefined : 'no pull request or push starts it'
  return valuesOf(valueAt(workflow, ['jobs'])).flatMap((job) =>
    valuesOf(valueAt(job, ['steps'])).flatMap((step) => {
      const setting = (key: string): unknown =>
        valueAt(step, [key]) ?? valueAt(job, ['defaults', 'run', key]) ?? valueAt(workflow, ['defaults', 'run', key])
      const folder = joinPath('', String(setting('working-directory') ?? '')) ?? ''
      // GitHub turns pipefail on where the shell is named.
      const script = `set -e${setting('shell') === 'bash' ? 'o pipefail' : ''}\n${String(valueAt(step, ['run']) ?? '').replace(/\$\{\{.{0,500}?\}\}/g, '$$VALUE')}`
      const ofAction: Call = { isReplaceable: String(valueAt(step, ['with', 'use-installed'])) === 'true' }
      const calls = ACTION.test(String(valueAt(step, ['uses']))) ? [ofAction] : finder.in(script, folder)
      return calls.map((call) => ({
        ...call,
        fault: untriggered ?? switchedOff(job) ?? switchedOff(step) ?? call.fault,
      }))
    }),
  )
}

function switchedOff(unit: unknown): Fault {
  const settingOf = (key: string): string =>
    String(valueAt(unit, [key]) ?? '')
      .replace(/\$\{\{|\}\}/g, '')
      .trim()
  if (!['', 'false'].includes(settingOf('continue-on-error'))) return 'it has continue-on-error'
  return decide(settingOf('if') || 'true', () => undefined) === false ? 'its "if" is never true' : undefined
}
