// The shell scripts with which a project may run its tests: package scripts, and steps in GitHub Actions and GitLab CI.
import { createRequire } from 'node:module'
import { folderOf, isRecord, isTestData, isVendored, joinPath, nameOf, oncePer, type Snapshot } from '@jidoka/core'
import type * as Yaml from 'yaml'
import { manifestAt } from '../runners/javascript.js'

const require = createRequire(import.meta.url)

export interface Step {
  readonly file: string
  /** The script's or the job's name in its file. Steps of one job fail it together. */
  readonly job: string
  readonly isCi: boolean
  readonly cwd: string
  readonly script: string
  /** Without the values that only CI knows. */
  readonly env: Readonly<Record<string, string>>
  /** The shell and its flags, up to the script. */
  readonly shell: readonly string[]
}

const MAIN_SCRIPTS = ['test', 'test:unit', 'unit', 'test:run', 'test:ci']
const STRICT_BASH = ['bash', '-eo', 'pipefail', '-c']
const GITHUB_SHELLS: Readonly<Record<string, readonly string[]>> = {
  '': ['bash', '-e', '-c'],
  bash: STRICT_BASH,
  sh: ['sh', '-e', '-c'],
}

export function scriptsAt(snapshot: Snapshot, folder: string): Readonly<Record<string, string>> {
  return stringsOf(manifestAt(snapshot)(folder)?.scripts)
}

/** A package's usual test scripts, likeliest first. */
export function packageStepsAt(snapshot: Snapshot, folder: string): Step[] {
  const scripts = scriptsAt(snapshot, folder)
  const file = joinPath(folder, 'package.json') ?? ''
  return MAIN_SCRIPTS.flatMap((job) => {
    const script = scripts[job]
    return script === undefined ? [] : { file, job, isCi: false, cwd: folder, script, env: {}, shell: ['sh', '-c'] }
  })
}

export function packageStepsOf(snapshot: Snapshot): Step[] {
  const manifests = snapshot.files.filter(
    (path) => nameOf(path) === 'package.json' && !isVendored(path) && !isTestData(path),
  )
  snapshot.preload(manifests)
  return manifests.flatMap((path) => packageStepsAt(snapshot, folderOf(path)))
}

export const isCiFile = (path: string): boolean => /^\.github\/workflows\/[^/]+\.ya?ml$|^\.gitlab-ci\.yml$/.test(path)

export const ciStepsOf = oncePer((snapshot: Snapshot): Step[] =>
  snapshot.files.filter(isCiFile).flatMap((file) => {
    const document = (require('yaml') as typeof Yaml).parseDocument(snapshot.peek(file) ?? '', { merge: true })
    const content = recordOf(document.errors.length === 0 && document.toJS({ maxAliasCount: -1 }))
    return file.startsWith('.github/') ? githubSteps(file, content) : gitlabSteps(file, content)
  }),
)

function githubSteps(file: string, workflow: Record<string, unknown>): Step[] {
  return Object.entries(recordOf(workflow.jobs)).flatMap(([job, value]) => {
    const { steps, ...settings } = recordOf(value)
    return (Array.isArray(steps) ? steps : []).map(recordOf).flatMap((step): Step | [] => {
      const defaults = [workflow, settings].map((level) => recordOf(level.defaults).run)
      const { run, shell = '', 'working-directory': folder = '' } = stringsOf(...defaults, step)
      const [cwd, words] = [joinPath('', folder), GITHUB_SHELLS[shell] ?? ownShell(shell)]
      if (run === undefined || cwd === undefined || words === undefined) return []
      return {
        file,
        job,
        isCi: true,
        cwd,
        script: run,
        env: knownOf(workflow.env, settings.env, step.env),
        shell: words,
      }
    })
  })
}

/** Such as `bash {0}`, which leaves out the `-e`. */
const ownShell = (shell: string): string[] | undefined =>
  /^(?:ba)?sh [\w +-]*\{0\}$/.test(shell) ? [...shell.split(/ +/).slice(0, -1), '-c'] : undefined

function gitlabSteps(file: string, pipeline: Record<string, unknown>): Step[] {
  return Object.entries(pipeline).flatMap(([job, value]): Step | [] => {
    const { before_script: before, script, variables } = recordOf(value)
    const lines = [before, script].flat(3).filter((line) => typeof line === 'string')
    if (script === undefined) return []
    const env = knownOf(pipeline.variables, variables)
    return { file, job, isCi: true, cwd: '', script: lines.join('\n'), env, shell: STRICT_BASH }
  })
}

const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {})

/** The scalars of some objects, as text. Later ones win. */
function stringsOf(...values: unknown[]): Record<string, string> {
  const entries = values.flatMap((value) => Object.entries(recordOf(value)))
  return Object.fromEntries(
    entries.flatMap(([name, value]) => (typeof value === 'object' ? [] : [[name, String(value)]])),
  )
}

const knownOf = (...values: unknown[]): Record<string, string> =>
  Object.fromEntries(Object.entries(stringsOf(...values)).filter(([, value]) => !value.includes('$')))
