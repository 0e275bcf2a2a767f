import { globMatcher, isRecord, type Snapshot } from '@jidoka/core'
import { valueAt } from '../init/edit/json.js'
import { readYaml } from '../init/edit/yaml.js'
import { type Call, type CallFinder, type Fault, valuesOf } from './call-finder.js'

const MAIN_FILE = '.gitlab-ci.yml'

/** The calls in the jobs of one file. */
export function callsOnGitLab(file: string, snapshot: Snapshot, finder: CallFinder): Call[] {
  const own = readYaml(snapshot.peek(file) ?? '')
  const pipeline = { ...withLocalIncludes(MAIN_FILE, snapshot, new Set()), ...(isRecord(own) && own) }
  const settingOf = (job: unknown, key: string): unknown =>
    [...[valueAt(job, ['extends']) ?? []].flat().map((name) => pipeline[String(name)]), job]
      .map((unit) => valueAt(unit, [key]))
      .findLast((value) => value !== undefined)
  const isIdle = (when: unknown): boolean => when === 'manual' || when === 'never'
  const runningRules = (job: unknown): unknown[] =>
    valuesOf(settingOf(job, 'rules') ?? [{}]).filter(
      (rule) => !isIdle(valueAt(rule, ['when']) ?? settingOf(job, 'when')),
    )
  const asksForRequests = (job: unknown): boolean =>
    /merge_request/i.test(JSON.stringify([runningRules(job), settingOf(job, 'only')]).replace(/!= *\S+/g, ''))
  // Without rules of its own or for the workflow, a job is left out of merge request pipelines, and those decide.
  const missesRequests = (job: unknown): boolean =>
    valueAt(pipeline, ['workflow', 'rules']) === undefined &&
    settingOf(job, 'rules') === undefined &&
    !asksForRequests(job) &&
    jobsIn(pipeline).some(asksForRequests)

  const faultOf = (job: unknown): Fault => {
    const [running, stage] = [runningRules(job), settingOf(job, 'stage') ?? 'test']
    if (running.length === 0) return 'it never starts by itself'
    if (running.every((rule) => valueAt(rule, ['allow_failure']) ?? settingOf(job, 'allow_failure')))
      return 'it has allow_failure'
    if (Array.isArray(pipeline.stages) && ![...pipeline.stages, '.pre', '.post'].includes(stage))
      return `its stage "${stage}" does not exist`
    return missesRequests(job) ? 'it has no rules, so merge request pipelines leave it out' : undefined
  }
  return jobsIn(own).flatMap((job) => {
    const script = ['set -eo pipefail', settingOf(job, 'before_script') ?? [], settingOf(job, 'script') ?? []]
    return finder.in(script.flat(Infinity).join('\n')).map((call) => ({ ...call, fault: faultOf(job) ?? call.fault }))
  })
}

function jobsIn(pipeline: unknown): unknown[] {
  const entries = Object.entries(isRecord(pipeline) ? pipeline : {})
  return entries.filter(([name]) => !name.startsWith('.') && name !== 'workflow').map(([, job]) => job)
}

function withLocalIncludes(file: string, snapshot: Snapshot, seen: Set<string>): Record<string, unknown> {
  if (seen.has(file)) return {}
  seen.add(file)
  const content = readYaml(snapshot.peek(file) ?? '')
  const locals = [valueAt(content, ['include']) ?? []].flat().map((entry) => valueAt(entry, ['local']) ?? entry)
  const globs = locals.flatMap((path) =>
    typeof path === 'string' ? path.replace(/^\//, '').replace('**.', '**/*.') : [],
  )
  const included = globs.length === 0 ? [] : snapshot.files.filter(globMatcher(globs, ''))
  return Object.assign({}, ...included.map((path) => withLocalIncludes(path, snapshot, seen)), content)
}
